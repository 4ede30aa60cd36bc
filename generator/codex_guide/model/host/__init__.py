"""The machine that Codex starts on: its disk, its paths and its variables."""
