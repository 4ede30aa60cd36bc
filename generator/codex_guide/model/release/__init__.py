"""What the pinned release of Codex accepts, as data: keys, features and flags."""
