"""Measure the speed and size of the product."""
