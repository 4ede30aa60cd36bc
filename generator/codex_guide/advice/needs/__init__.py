"""A reader's own claims: hold their files to them, and find the least change that meets them."""
