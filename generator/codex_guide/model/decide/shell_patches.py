"""A patch that the agent sends as a shell command. Codex takes it out and judges it as a patch.

It does so for `apply_patch <<EOF`, alone or after one `cd … &&` (apply-patch/src/invocation.rs).
"""

import re
from collections.abc import Iterator

from codex_guide.model.host.machine import Machine
from codex_guide.model.scenario import Action
from codex_guide.model.verdict import UnknownError

_CALL = r"""(?x)
    \s*(?:cd[ ]+(?P<folder>[\w./-]+|"[^"$`\\\n]+"|'[^'\n]+')[ ]*&&[ ]*)?
    apply_?patch[ ]*<<[ ]*(?P<quote>['"]?)(?P<end>\w+)(?P=quote)[ ]*\n"""
_HEADER = r"(?m)^\*\*\* (Add|Delete|Update) File: (\S.*)\n"
_BEGIN, _END = "*** Begin Patch\n", "*** End Patch"


def patch_in_command(machine: Machine, script: str) -> list[Action] | None:
    """Return the changes that the patch makes, or None if Codex runs the script as a command."""
    if not re.search(r"apply_?patch[ ]*<<|\A\s*\*\*\* Begin Patch", script):
        return None
    call = re.match(_CALL, script)
    if call is None:
        raise UnknownError("unmodelled.patch")
    patch, _, rest = f"{script[call.end() :]}\n".partition(f"\n{call['end']}\n")
    if re.match(r"\s*[\w./]", rest):
        return None
    patch = patch.strip()
    if rest.strip() or not (patch.startswith(_BEGIN) and patch.endswith(f"\n{_END}")):
        raise UnknownError("unmodelled.patch")
    folder = machine.spelling.parse((call["folder"] or ".").strip("'\""), machine.cwd)
    changes = list(_changes(machine, folder, patch.removeprefix(_BEGIN).removesuffix(_END)))
    if not changes or len({change.path for change in changes}) < len(changes):
        raise UnknownError("unmodelled.patch")
    return changes


def _changes(machine: Machine, folder: str, body: str) -> Iterator[Action]:
    """Codex drops a patch that does not apply before it asks, so the text must be right too."""

    def place(name: str) -> str:
        # No shell reads these names, so `~` is a folder like any other.
        return machine.spelling.parse(name.strip(), folder)

    before, *parts = re.split(_HEADER, body)
    for kind, name, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path, lines = place(name), text.splitlines()
        target = path
        if kind == "Update" and text.startswith("*** Move to: "):
            target = place(lines.pop(0).removeprefix("*** Move to: "))
        if before or not _applies(machine, kind, path, lines):
            raise UnknownError("unmodelled.patch")
        if kind == "Update":
            # An update reads its file and writes it again, as a rename onto itself would.
            yield Action("rename", machine.show(path), machine.show(target), via="patch")
        else:
            yield Action("write" if kind == "Add" else "delete", machine.show(path), via="patch")


def _applies(machine: Machine, kind: str, path: str, lines: list[str]) -> bool:
    if kind == "Add":
        return machine.disk.kind(path) != "folder" and all(line[:1] == "+" for line in lines)
    text = machine.read(path)
    if text is None or kind == "Delete":
        return text is not None and not lines
    hunk = lines[1:] if lines[:1] == ["@@"] else lines
    old = "".join(f"{line[1:]}\n" for line in hunk if line[:1] in (" ", "-"))
    is_one_hunk = bool(hunk) and all(line[:1] in (" ", "-", "+") for line in hunk)
    return is_one_hunk and f"\n{old}" in f"\n{text}\n"
