"""Differential testing: generate scenarios, and compare the model with the real Codex on them."""
