#!/bin/sh
# Run every claim on the newest Codex and on the pinned one, and record both. Prints Markdown.
set -u
cd "$(dirname "$0")/.." || exit

# A change in the newest release must not hide the rest of the report.
status=0
codex-guide verify --all --release latest || status=$?
codex-guide verify --all --prune || status=$?
mkdocs build --strict >&2 || status=$?
exit "$status"
