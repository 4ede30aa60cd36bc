"""The files that a question is about, wherever they come from, and Codex's start among them."""
