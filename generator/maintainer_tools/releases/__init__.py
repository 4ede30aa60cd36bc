"""Follow Codex's releases: move the guide to a new one, and date what changed."""
