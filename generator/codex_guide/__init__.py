"""A guide to Codex CLI permissions that checks what it says."""
