"""`suggest`: the least change that meets some needs. `suggest.py` is the way in."""
