"""`check`: mistakes in config, requirements and rules files. `check.py` is the way in."""
