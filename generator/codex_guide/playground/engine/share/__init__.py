"""Share links. `sharing.py` is the way in, and only permission settings get through it."""
