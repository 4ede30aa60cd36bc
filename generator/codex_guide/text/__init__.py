"""Every generated word: the catalogs, and how an answer is put into them."""
