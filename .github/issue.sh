#!/usr/bin/env bash
# Keep one open issue with the weekly run's problems, and close it when there are none.
set -euo pipefail
problems="$RUNNER_TEMP/problems.md"
body="$RUNNER_TEMP/issue.md"

gh label create weekly-run --force --description "Opened and closed by the weekly run"
number=$(gh issue list --label weekly-run --state open --json number --jq '.[0].number // empty')
if [[ $JOB_STATUS == success && ! -s $problems ]]; then
  [[ -z $number ]] || gh issue close "$number" --comment "All agrees again: $RUN_URL"
  exit
fi

touch "$problems"
{
  if [[ $JOB_STATUS == success ]]; then
    echo "The refreshed dates were sent to be published, but this needs a maintainer."
  else
    echo "**Nothing was published,** so the guide's dates are ageing."
  fi
  printf '\nThe whole report and the log: %s\n\n' "$RUN_URL"
  # An issue holds 65,536 characters. Each section is cut, so that the claims leave room for keys.
  awk '
    /^#+ / { size = 0; is_routine = /^### (Cannot be run|Records that no claim uses)/; is_cut = 0 }
    { size += length + 1 }
    is_routine { next }
    size <= 12000 || /^(```|~~~)/ { print; next }
    !is_cut { print "\n(The rest is in the whole report.)\n"; is_cut = 1 }
  ' "$problems"
} >"$body"
truncate --size '<65000' "$body"

if [[ $number ]]; then
  gh issue edit "$number" --body-file "$body"
else
  gh issue create --label weekly-run --title "The weekly run needs a maintainer" --body-file "$body"
fi
