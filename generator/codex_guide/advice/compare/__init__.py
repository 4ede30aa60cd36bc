"""`audit --against` and Compare: what a change newly allows. `comparison.py` is the way in."""
