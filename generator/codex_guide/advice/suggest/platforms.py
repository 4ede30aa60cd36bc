"""One config for several platforms: each in turn adds what its needs still lack."""

from collections.abc import Iterable, Sequence

from codex_guide.advice.editing import diff_of
from codex_guide.advice.needs.judge import PlatformNeeds, judge_all
from codex_guide.advice.suggest.suggest import FileChange, Suggestion, suggest
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import is_within
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.workspace.workspace import Workspace


def suggest_for_all(parts: Sequence[PlatformNeeds], user_only: bool, prunes: bool) -> Suggestion:
    """The files, the folders and the workspace after the change are those of the first platform."""
    first, *others = parts
    whole = _placed(suggest(first.needs, first.workspace, user_only, prunes), first)
    if not others or whole.after is None:
        return whole
    source, files = first.workspace.machine, {file.path: file for file in whole.files}
    folders: list[list[str]] = [[*whole.folders], *([] for _ in others)]
    # A later platform's lines may undo an earlier one's need, so the earlier ones get another turn.
    for index in (*range(1, len(parts)), *range(len(others))):
        part = parts[index]
        workspace = _with_files(part.workspace, source, files.values(), folders[index])
        found = _placed(suggest(part.needs, workspace, user_only), part)
        if found.after is None:
            return found
        for file in found.files:
            path = _same_file(file.path, workspace.machine, source)
            files[path] = _joined(files[path], file) if path in files else file._replace(path=path)
        folders[index] += found.folders
        whole = whole._replace(
            costs=[*whole.costs, *(c for c in found.costs if c not in whole.costs)]
        )
    after = [
        _with_files(p.workspace, source, files.values(), own)
        for p, own in zip(parts, folders, strict=True)
    ]
    results = [
        part.placed(result)
        for part, workspace in zip(parts, after, strict=True)
        for result in judge_all(part.needs, workspace)
    ]
    return whole._replace(
        files=[*files.values()], folders=folders[0], results=results, after=after[0]
    )


def _placed(found: Suggestion, part: PlatformNeeds) -> Suggestion:
    return found._replace(
        results=[*map(part.placed, found.results)],
        conflicts=[each._replace(failure=part.placed(each.failure)) for each in found.conflicts],
        stop=found.stop and found.stop.placed(part.workspace.located),
    )


def _with_files(
    workspace: Workspace, source: Machine, files: Iterable[FileChange], folders: list[str]
) -> Workspace:
    texts = {
        _same_file(file.path, source, workspace.machine): file.old_text
        if file.text is None
        else file.text
        for file in files
    }
    return workspace.with_files(texts, folders)


def _same_file(path: str, source: Machine, target: Machine) -> str:
    for start, other in ((source.codex_home, target.codex_home), (source.project, target.project)):
        if is_within(path, start):
            return target.path("." + path.removeprefix(start), other)
    return path


def _joined(earlier: FileChange, later: FileChange) -> FileChange:
    edit = earlier.edit.then(later.edit)
    diff = (
        diff_of(edit, parse_toml(earlier.old_text, ""))
        if edit.settings
        else earlier.diff + later.diff
    )
    text = None if earlier.text is None else later.text
    return earlier._replace(text=text, diff=diff, edit=edit)
