#!/bin/sh
# Run every claim on the pinned Codex, and move to the newest one if it agrees. Prints Markdown.
set -u
cd "$(dirname "$0")/.." || exit

# One failure must not hide the rest of the report.
status=0
codex-guide verify --all --prune || status=$?
python -m maintainer_tools.releases move || status=$?
mkdocs build --strict >&2 || status=$?
exit "$status"
