"""The old side of `audit --against`: a file, a folder or a Git revision."""

import os
import subprocess
from pathlib import Path

from codex_guide.advice.given_files import GivenFile, file_kind
from codex_guide.cli.named_files import is_codex_file, read_files
from codex_guide.cli.terminal import Terminal
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import is_within


def old_files(
    machine: Machine, old: str, paths: list[str], kind: str | None, terminal: Terminal
) -> list[GivenFile]:
    """Of a revision, those at or below `paths`. Raises `CommandError` if any cannot be read."""
    if not Path(old).exists():
        return _at_revision(machine, old, paths, kind, terminal)
    files, failures = read_files(machine, [old], kind, terminal)
    if failures:
        raise terminal.error("usage.against", old=old)
    return files


def _at_revision(
    machine: Machine, revision: str, paths: list[str], kind: str | None, terminal: Terminal
) -> list[GivenFile]:
    files = []
    try:
        top = machine.path(_git("rev-parse", "--show-toplevel").removesuffix("\n"), machine.cwd)
        listed = _git("ls-tree", "-rz", "--full-tree", "--end-of-options", revision)
        wanted = [machine.disk.real(path) for path in paths]
        for entry in filter(None, listed.split("\0")):
            about, _, name = entry.partition("\t")
            path = machine.path(name, top)
            is_below = any(is_within(path, each) for each in wanted)
            if path in wanted or (is_below and "codex/" in name and is_codex_file(name)):
                text = _git("cat-file", "blob", about.split()[2])
                own_kind = kind or file_kind(machine, path, text)
                files.append(GivenFile(f"{revision}:{name}", path, own_kind, text))
    except (subprocess.CalledProcessError, FileNotFoundError, UnicodeDecodeError):
        raise terminal.error("usage.against", old=revision) from None
    return files


def _git(*words: str) -> str:
    """None of these commands starts a hook or a filter. A partial clone must not fetch."""
    env = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    return subprocess.run(["git", *words], capture_output=True, check=True, env=env).stdout.decode()
