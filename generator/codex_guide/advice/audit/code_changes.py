"""Changed files that a project's hook, MCP server or sub-agent runs or reads."""

import posixpath
import re
from collections.abc import Iterator

from codex_guide.advice.audit.snapshot import Snapshot
from codex_guide.advice.audit.ways import Way, link, way
from codex_guide.model.policy.policy import Policy
from codex_guide.model.policy.started import started_programs
from codex_guide.model.verdict import Location

# Each costs a call of Git.
MAX_FOLLOWED = 200


def changed_code(old: Snapshot, new: Snapshot, policy: Policy, folder: str) -> Iterator[Way]:
    """Follow each file that the settings name, and the neighbours that it names in turn.

    Codex starts in `folder`, which is a path from the top of the repository.
    """
    followed = sorted(_named_paths(policy, folder))
    seen, count = set(followed), 0
    for path in followed:
        content = new.content(path)
        count += content is not None
        if content != old.content(path):
            yield way("not-checked", link("program-changed", Location(path)))
        elif count > MAX_FOLLOWED:
            yield way("not-checked", link("much-code", Location(path), limit=MAX_FOLLOWED))
            return
        elif content:
            neighbours = {*_mentioned(old, path, content), *_mentioned(new, path, content)} - seen
            followed += sorted(neighbours)
            seen |= neighbours


def _named_paths(policy: Policy, folder: str) -> set[str]:
    """Return every path that a word of a hook, a server or a role may mean."""
    machine, config = policy.machine, policy.stack.config
    named = [(word, each.folder) for each in started_programs(policy) for word in each.words]
    for name in config.get("agents", default=()):
        for layer in config.setters("agents", name, "config_file")[:1]:
            named.append((config.get("agents", name, "config_file"), layer.folder))
    paths = set()
    for word, start in named:
        # What follows a variable or `$(git rev-parse --show-toplevel)` starts at the top.
        plain = re.sub(r"\$[\w:]+|%\w+%", " ", word.replace("\\", "/"))
        starts = ("", folder, posixpath.relpath(start, machine.project))
        for part in (plain, *re.findall(r"[\w./@+-]+", plain)):
            paths |= {posixpath.normpath(posixpath.join(s, part.lstrip("/"))) for s in starts}
    return paths


def _mentioned(snapshot: Snapshot, script: str, content: bytes) -> Iterator[str]:
    """Yield the files beside or below a script whose names are among its words, as in an import."""
    words = set(re.findall(r"[\w-]+", content.decode(errors="replace")))
    words |= {"__init__", "index"}
    folder = posixpath.dirname(snapshot.real(script))
    for path in snapshot.below(folder):
        names = posixpath.splitext(path)[0].removeprefix(f"{folder}/").split("/")
        if words.issuperset(names) and not path.endswith(".md"):
            yield path
