"""The part of the lab that runs inside the jail, once for each scenario.

It reads a job, does it, and reports what it saw; judging is left to the outside. It runs on the
system's Python (3.10 or later) with the standard library and a copy of pyte, and nothing else.
"""
