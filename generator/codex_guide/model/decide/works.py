"""Whether the sandbox withholds something that a command needs."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from codex_guide.model.config.environment import require_programs
from codex_guide.model.config.trust import marked_root
from codex_guide.model.decide.confinement import Confinement, Effect
from codex_guide.model.decide.connections import connect, dial, listen, unix_socket
from codex_guide.model.decide.file_access import SandboxView, explain_entry
from codex_guide.model.decide.fixes import fix_for
from codex_guide.model.decide.segments import read_for
from codex_guide.model.decide.trace import Trace
from codex_guide.model.host.paths import child, is_within
from codex_guide.model.policy.policy import Policy
from codex_guide.model.programs.needs import CODE, Need
from codex_guide.model.programs.scripts import Shell
from codex_guide.model.release.schema import ENVIRONMENT, PROTECTED_NAMES
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.syntax.wildcards import matching_paths, split_glob
from codex_guide.model.verdict import Reason, UnknownError, Verdict, because

_SHOWN_LACKS = 4
_MET = Effect(True, because("works.met"))


def script_needs(policy: Policy, script: str) -> list[Need]:
    """Each once, in order."""
    try:
        require_programs(policy.machine, policy.stack.config)
        return list(dict.fromkeys(follow(policy, script).needs))
    except UnknownError:
        return [CODE]


def follow(policy: Policy, script: str) -> Shell:
    machine = policy.machine
    shell = Shell(
        machine, {**machine.env, **policy.stack.config.get(ENVIRONMENT, "set", default={})}
    )
    if machine.platform != "windows":
        return shell.run_script(script)
    read = read_for(machine, script)
    is_one_command = not read.obstacle and len(read.commands) == 1
    return shell.run_words([*read.commands[0]] if is_one_command else [None])


def with_works(
    started: Verdict, trace: Trace, script: str, confinement: Confinement, view: SandboxView | None
) -> tuple[Verdict, bool]:
    """The verdict on a command that starts, and whether Codex may see that it was blocked."""
    if view is None and not (trace.policy.proxy and confinement is not Confinement.NONE):
        return started._replace(works=True), False
    needs = script_needs(trace.policy, script)
    judge = _Judge(trace, script, confinement, view, needs)
    lacks: list[tuple[Need, Effect]] = []
    is_known = True
    for need in needs:
        try:
            result = judge.result(need)
        except UnknownError:
            is_known = False
            continue
        if isinstance(result, Verdict):
            return result, False
        if not result.succeeds:
            lacks.append((need, result))
    certain = [lack for lack in lacks if lack[0].is_certain]
    if lacks:
        works = False if certain else None
        reasons = [*_explained(trace.policy, certain or lacks)]
    else:
        works = True if is_known else None
        reasons = [_MET.reason if is_known else because("works.not-known")]
    verdict = started._replace(reasons=(*started.reasons, *reasons), works=works)
    return verdict, any(effect.looks_denied for _, effect in lacks)


def _explained(policy: Policy, lacks: list[tuple[Need, Effect]]) -> Iterator[Reason]:
    told: dict[tuple[object, ...], tuple[Reason, ...]] = {}
    for need, effect in lacks:
        fix = fix_for(policy, need, effect.reason)
        reasons = (effect.reason, fix) if fix else (effect.reason,)
        told.setdefault((reasons[-1].code, *reasons[-1].params.values()), reasons)
    yield because("works.lacks") if lacks[0][0].is_certain else because("works.may-lack")
    said = [reason for reasons in list(told.values())[:_SHOWN_LACKS] for reason in reasons]
    yield from (reason for number, reason in enumerate(said) if reason not in said[:number])


class _Judge:
    def __init__(
        self,
        trace: Trace,
        script: str,
        confinement: Confinement,
        view: SandboxView | None,
        needs: list[Need],
    ) -> None:
        policy = trace.policy
        # A name that the machine does not list is an ordinary public one.
        named = (normalize_host(n.target) for n in needs if n.verb in ("connect", "dial", "ping"))
        hosts = dict.fromkeys(named, "public") | policy.machine.known_hosts()
        self._policy = policy._replace(machine=policy.machine._replace(hosts=hosts))
        self._trace, self._script, self._confinement, self._view = trace, script, confinement, view
        self._disk, self._filesystem = policy.machine.disk, policy.sandbox.filesystem

    def result(self, need: Need) -> Effect | Verdict:
        """A verdict if Codex asks about it. Raises `UnknownError` where that is not known."""
        verb, target, _ = need
        if verb == "code":
            raise UnknownError("works.not-known")
        if verb in ("connect", "ping"):
            return self._connect(verb, target)
        if verb == "dial":
            return dial(self._policy, target, self._confinement)
        if self._view is None:
            return _MET
        if verb == "listen":
            return listen(self._policy, self._confinement)
        if verb == "socket":
            # On Linux, `/var/run` is a link.
            paths = (target, target.removeprefix("/var"))
            entries = ((self._filesystem.entry_for(path), path) for path in paths)
            hidden = (explain_entry(self._policy.machine, *each, writing=False) for each in entries)
            return _first_failure([unix_socket(self._policy, target), *hidden])
        if verb in ("install", "roam"):
            # The program, or a file whose name is not known, may be anywhere.
            root = self._filesystem.entries.get("/")
            is_open = (
                root
                and root.access != "deny"
                and (verb == "install" or not self._filesystem.denials)
            )
            return _MET if is_open else self.result(CODE)
        return _first_failure(self._on_files(self._view, verb, target))

    def _connect(self, verb: str, host: str) -> Effect | Verdict:
        if not self._policy.proxy and (verb == "ping" or not host):
            return _MET
        if not host:
            raise UnknownError("works.not-known")
        trace = self._trace.fork(self._policy)
        result = connect(trace, host, self._script, self._confinement)
        if isinstance(result, Verdict) and result.outcome != "ask":
            return Effect(False, result.reasons[-1])
        return result

    def _on_files(self, view: SandboxView, verb: str, path: str) -> Iterator[Effect]:
        kind = self._disk.kind(path)
        if verb == "scratch":
            yield _MET if view.write(self._policy.machine.cwd).succeeds else view.write(path)
        elif verb == "sweep":
            yield from self._sweep(view, path)
        elif verb in ("write", "cache", "change") or (verb == "make" and kind != "folder"):
            yield view.write(path)
        elif verb == "remove" or (verb == "discard" and kind):
            yield view.remove(path)
        elif verb in ("read", "scan", "index") or (verb in ("look", "walk") and kind != "file"):
            yield view.read(path)
        if kind == "folder" and verb in ("remove", "discard", "change"):
            spared = child(path, ".git") if verb == "change" else ""
            inside = (p for p in self._restricted(path) if not (spared and is_within(p, spared)))
            yield from map(view.write, inside)
        elif kind == "folder" and verb in ("scan", "walk", "index"):
            yield from map(view.read, self._visited(verb, path))

    def _visited(self, verb: str, folder: str) -> Iterator[str]:
        root = marked_root(self._policy.machine, (".git",)) or folder
        lines = self._policy.machine.read(child(root, ".gitignore")) if verb == "index" else ""
        ignored = [line.strip().strip("/") for line in (lines or "").splitlines()]
        for path in self._restricted(folder) if self._filesystem.denials else ():
            names = path.removeprefix(root).split("/")
            is_ignored = any(fnmatchcase(name, line) for name in names for line in ignored if line)
            if not is_ignored and (verb != "walk" or self._disk.kind(path) == "folder"):
                yield path

    def _restricted(self, folder: str) -> Iterator[str]:
        """What lies below the folder, and is not simply writable."""
        filesystem = self._filesystem
        for entry in (*filesystem.entries.values(), *filesystem.protected_entries()):
            is_below = entry.path != folder and is_within(entry.path, folder)
            if entry.access != "write" and is_below and self._disk.kind(entry.path):
                yield entry.path
        for glob in filesystem.globs:
            start, pattern = split_glob(glob.path)
            if is_within(start, folder) or is_within(folder, start):
                files = self._disk.files_below(start, filesystem.scan_depth)
                paths = (child(start, name) for name in matching_paths(pattern, files))
                yield from (path for path in paths if is_within(path, folder))

    def _sweep(self, view: SandboxView, folder: str) -> Iterator[Effect]:
        """On Linux the protected names that a root lacks are there as empty folders."""
        entry = self._filesystem.entries.get(folder)
        if self._policy.machine.platform == "linux" and entry and entry.access == "write":
            paths = (child(folder, name) for name in PROTECTED_NAMES)
            yield from (view.remove(path) for path in paths if not self._disk.kind(path))


def _first_failure(effects: Iterator[Effect] | list[Effect]) -> Effect:
    return next((effect for effect in effects if not effect.succeeds), _MET)
