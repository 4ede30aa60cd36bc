"""Show claims: their tables, and the card behind each verdict."""
