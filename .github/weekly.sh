#!/usr/bin/env bash
# Refresh the evidence, and move to the newest Codex if it agrees. Exits with 0 if the result may
# be published. What needs a maintainer goes into $RUNNER_TEMP/problems.md.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
pin=generator/codex_guide/model/release/releases.toml
report="$RUNNER_TEMP/report.md"

# `part TITLE COMMAND…` runs a command that prints Markdown, and reports it as a problem if it fails.
part() {
  local title=$1 status=0
  shift
  printf '# %s\n\n' "$title" >"$report"
  "$@" | tee --append "$report" || status=$?
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  if ((status)); then
    printf '\nThis part exited with %d.\n\n' "$status" | cat "$report" - >>"$RUNNER_TEMP/problems.md"
  fi
  return "$status"
}

# The whole output goes to the job's log, and its end to the report.
check() {
  local status=0
  { python -m maintainer_tools.recipes lab && .ci/full; } 2>&1 | tee "$RUNNER_TEMP/check.log" >&2 ||
    status=$?
  printf '~~~~text\n%s\n~~~~\n' "$(tail --lines 40 "$RUNNER_TEMP/check.log")"
  return "$status"
}

# A failure in these three does not stop the run, since the check decides what may be published.
part "The pinned release" codex-guide verify --all --every-release --prune
part "Dating changes" python -m maintainer_tools.releases date
git add docs/evidence "$pin"
part "The newest release" python -m maintainer_tools.releases move

if ! git diff --quiet -- "$pin"; then
  part "The checks, with the new pin" check && exit
  # The pin goes back, with the evidence that the move deleted. The new release's evidence stays.
  git restore docs/evidence "$pin"
fi
part "The checks" check
