"""A reader's own claims, and how their files are held to them."""
