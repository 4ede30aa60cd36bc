"""The `codex-guide` command."""


class CommandError(Exception):
    """The command cannot do its job. The message is shown without a traceback."""
