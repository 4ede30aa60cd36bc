"""Measure the search of a built site, with the code that it publishes."""
