"""Tools that measure the product. They run from a checkout, and are not in the wheel."""
