# shellcheck shell=bash
# The start of `run` and of `full`: install the pinned tools, lint, and build.
# Needs Debian or Ubuntu, and Python.
set -euo pipefail
cd "$(dirname "$0")/.."
# With this set, a test that lacks the lab, a browser or npm fails instead of skipping.
export CI=true NO_MKDOCS_2_WARNING=1
# Without bytecode, each Python that a step starts would compile the libraries again.
unset PYTHONDONTWRITEBYTECODE

OLDEST_PYTHON=3.11
# Tests often wait, so they get one process more than there are cores.
test_processes=$(($(nproc) + 1))
tools=$(mktemp -d)
trap 'wait; rm -rf "$tools"' EXIT

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# `start NAME` runs that function beside the next steps. `finish NAME` waits, prints and may fail.
declare -A started
start() {
  "$1" >"$tools/$1.log" 2>&1 &
  started[$1]=$!
}
finish() {
  local status=0
  wait "${started[$1]}" || status=$?
  cat "$tools/$1.log"
  return "$status"
}

step "Install"
browsers=(chromium-headless-shell:chromium-headless-shell firefox-esr:firefox-esr)
# Ubuntu has neither package.
grep -qx ID=debian /etc/os-release || browsers=(chromium:chromium firefox:firefox)
[[ ${WITH_FIREFOX:-} ]] || unset 'browsers[1]'
missing=()
for need in bwrap:bubblewrap ip:iproute2 curl:curl git:git /usr/bin/python3:python3 \
  "${browsers[@]}" npm:npm openssl:openssl hyperfine:hyperfine /usr/bin/time:time; do
  command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
for package in fonts-noto-cjk locales wine64 gcc-mingw-w64-x86-64-win32; do
  dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
if ((${#missing[@]})); then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --yes "${missing[@]}" >/dev/null
fi
python3 -m venv "$tools/uv"
"$tools/uv/bin/pip" install --quiet uv==0.14.0
mkdir "$tools/bin"
ln -s "$tools/uv/bin/uv" "$tools/bin/uv"
export PATH="$tools/bin:$PATH"
# uv splits these values at spaces, which the checkout's path may hold.
cp .ci/constraints.txt "$tools"
export UV_CONSTRAINT="$tools/constraints.txt" UV_BUILD_CONSTRAINT="$tools/constraints.txt"

# `uv run` then uses this environment as it is, and leaves the checkout's own alone.
export UV_NO_SYNC=1 UV_PROJECT_ENVIRONMENT="$tools/oldest"
install() {
  uv venv --quiet --python "$1" "$UV_PROJECT_ENVIRONMENT"
  uv pip install --quiet --python "$UV_PROJECT_ENVIRONMENT" --editable '.[site,lab]' --group dev
}
install "$OLDEST_PYTHON"

lab_programs() { uv run python -m codex_guide.lab.world.programs; }
start lab_programs

step "Lint and types"
.ci/lint

step "Build"
uv run mkdocs build --strict --site-dir "$tools/site"
finish lab_programs
