"""Run scenarios against the real Codex. Start at `runner`."""
