name: Weekly

on:
  schedule:
    - cron: "23 2 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: weekly

defaults:
  run:
    # Naming the shell turns on pipefail, so that `tee` does not hide a failure.
    shell: bash

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: ./.github/actions/lab
      - run: pip install --constraint .ci/constraints.txt --editable '.[site,lab]'
      - name: Run every claim, and move to the newest Codex if it agrees
        run: .github/weekly.sh | tee "$GITHUB_STEP_SUMMARY" "$RUNNER_TEMP/report.md"
      - name: Try the recipes together
        run: python -m maintainer_tools.recipes lab
      - name: Propose the refreshed evidence
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add docs/evidence generator/codex_guide/model/release/releases.toml
          git diff --cached --quiet && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create refresh-evidence
          git commit --message "Refresh the evidence"
          gh auth setup-git
          git push --force origin refresh-evidence
          if [ -z "$(gh pr list --head refresh-evidence --json number --jq '.[].number')" ]; then
            gh pr create --head refresh-evidence --title "Refresh the evidence" \
              --body-file "$RUNNER_TEMP/report.md"
          else
            gh pr edit refresh-evidence --body-file "$RUNNER_TEMP/report.md"
          fi
