"""Sizes far above real files. Past one of them the answer is `unknown`, at once."""

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 100
# For a command, a path, a host or a wildcard pattern.
MAX_COMMAND_LENGTH = 100_000
MAX_PATH_LENGTH = 4096
MAX_LINK_HOPS = 40
# In a search for the files that a deny pattern matches.
MAX_SEARCHED_PATHS = 500_000
# On top of one step for every two characters of the rules file.
MAX_STARLARK_STEPS = 200_000
# In one file's syntax or rules.
MAX_MISTAKES = 30
