"""Readers of the languages in a reader's files and commands: TOML, shell, Starlark and patterns."""
