"""Changed files that a project's hook, MCP server or sub-agent runs or reads."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from codex_guide.advice.audit.ways import step, way
from codex_guide.advice.compare.snapshot import Snapshot
from codex_guide.advice.finding import Finding
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.started import enabled_servers, started_programs
from codex_guide.model.verdict import Location

# Each file that is followed costs a call of Git.
MAX_FOLLOWED = 200
# What an interpreter adds to the name of a module or a package.
_ENDINGS = ("", ".py", "/__main__.py", "/__init__.py", ".js", ".ts", "/index.js", "/index.ts")
# The file that an import of a folder stands for.
_ENTRY_FILES = {".py": "__init__", ".js": "index", ".mjs": "index", ".ts": "index"}


def changed_code(old: Snapshot, new: Snapshot, policy: Policy, folder: str) -> Iterator[Finding]:
    """Follow each file that the settings name, and the neighbours that it names in turn.

    Codex starts in `folder`, which is a path from the top of the repository.
    """
    named = _named_paths(policy, folder, new)
    followed = sorted(
        {each for path in named for side in (old, new) for each in _meant(side, path)}
    )
    seen, count = set(followed), 0
    for path in followed:
        content = new.content(path)
        count += content is not None
        lost_execute_bit = old.is_executable(old.real(path)) and not new.is_executable(
            new.real(path)
        )
        if content != old.content(path) or lost_execute_bit:
            yield way("not-checked", step("program-changed", Location(path)))
        elif count > MAX_FOLLOWED:
            yield way("not-checked", step("much-code", Location(path), limit=MAX_FOLLOWED))
            return
        elif content:
            neighbours = {*_mentioned(old, path, content), *_mentioned(new, path, content)} - seen
            followed += sorted(neighbours)
            seen |= neighbours


def _named_paths(policy: Policy, folder: str, snapshot: Snapshot) -> set[str]:
    """Return every path that a word of a hook, a server or a role may mean."""
    machine, config = policy.machine, policy.stack.config
    commands = [(each.words, each.folder) for each in started_programs(policy)]
    for server in enabled_servers(policy).values():
        commands.append((tuple(server.get("env", {}).values()), machine.cwd))
    for name in config.get("agents", default=()):
        for layer in config.setters("agents", name, "config_file")[:1]:
            commands.append(((config.get("agents", name, "config_file"),), layer.folder))
    paths: set[str] = set()
    for words, start in commands:
        parts = {part for word in words for part in _parts(word)}
        found = _joined(("", folder, posixpath.relpath(start, machine.project)), parts)
        # A word may name the folder of another, as after `cd`.
        paths |= found | _joined(filter(snapshot.below, found), parts)
    return paths


def _parts(word: str) -> Iterator[str]:
    """Yield each part of a word that may be a path, such as what follows a variable or `$(…)`."""
    plain = re.sub(r"\$[\w:]+|%\w+%", " ", word.replace("\\", "/"))
    quoted = re.split(r"[\"')}]", plain)
    for part in (plain, *quoted, *re.findall(r"[\w./@+-]+", plain)):
        yield part.strip().lstrip("/")
        # `python -m` takes a module.
        yield part.replace(".", "/").lstrip("/")


def _joined(folders: Iterable[str], parts: set[str]) -> set[str]:
    return {posixpath.normpath(posixpath.join(each, part)) for each in folders for part in parts}


def _meant(snapshot: Snapshot, path: str) -> list[str]:
    """Return the files that a path may stand for. Inside a submodule, it stands for itself."""
    files = [path + ending for ending in _ENDINGS if snapshot.has_file(path + ending)]
    return files or [path]


@lru_cache(maxsize=1024)
def _mentioned(snapshot: Snapshot, script: str, content: bytes) -> list[str]:
    """Return the files at or below a script's folder that its words name, as an import does."""
    words = set(re.findall(r"[\w-]+", content.decode(errors="replace")))
    words.add(_ENTRY_FILES.get(posixpath.splitext(script)[1], ""))
    folder = posixpath.dirname(snapshot.real(script))
    return [
        path
        for path in snapshot.below(folder)
        if words.issuperset(posixpath.splitext(path)[0].removeprefix(f"{folder}/").split("/"))
        and not path.endswith(".md")
    ]
