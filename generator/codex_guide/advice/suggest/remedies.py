"""The narrowest changes that could meet one need. The search keeps only those that do."""

import re
import shlex
from collections.abc import Iterator, Sequence

from codex_guide.advice.needs.instances import ANY_BUT_ONE, ANY_OTHER_HOST, split_pattern
from codex_guide.advice.needs.judge import NeedResult
from codex_guide.advice.needs.need import EXPECTATIONS
from codex_guide.advice.needs.prefixes import widest_prefix
from codex_guide.advice.suggest.changes import Change
from codex_guide.model.decide.fixes import folder_to_open
from codex_guide.model.decide.segments import find_segments
from codex_guide.model.decide.works import script_needs
from codex_guide.model.host.paths import child, is_within, parent
from codex_guide.model.policy.policy import Policy
from codex_guide.model.programs.context import CommandNeed as Use
from codex_guide.model.programs.places import usual_folder
from codex_guide.model.release.schema import ENVIRONMENT, OWN_UV_CACHE, UV_CACHE_VARIABLE
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.model.syntax.wildcards import glob_matches, has_glob, split_glob
from codex_guide.model.verdict import UnknownError
from codex_guide.workspace.examples import UNNAMED

_READING = ("look", "list", "read", "walk", "scan", "search", "index")
_WRITING = (
    *("write", "make", "link", "move", "remove", "discard"),
    *("alter", "change", "cache", "prime", "scratch"),
)
# Not `approval.untrusted`: to end that would end it in every project that the reader distrusts.
_BY_APPROVALS = {"approval.never", "approval.granular-off"}
_BY_LOCAL_LIMITS = {"domain.resolves-local", "network.listen-blocked"}


class Remedies:
    def __init__(
        self, result: NeedResult, policy: Policy, in_project: bool, is_shared: bool
    ) -> None:
        """`in_project`: the file to change is the project's. `is_shared`: see `Workspace`."""
        self._result, self._action, self._policy = result, result.action, policy
        self._machine, self._in_project, self._is_shared = policy.machine, in_project, is_shared

    def changes(self, by_rule: bool, others: Sequence[NeedResult]) -> Iterator[Change]:
        """With `by_rule`, a command is let out of the sandbox instead of being served in it.

        A new restriction spares the commands that `others` want to go more freely.
        """
        need, windows = self._result.need, self._policy.windows
        if windows and windows.name == "none":
            # Without a sandbox everything asks, which hides what else is wanting.
            yield Change("windows")
            return
        if "sandbox.no-runtime" in self._result.codes:
            yield Change("runtime")
            return
        yield from self._for_prompts()
        if by_rule:
            yield from (Change("rule", command, "allow") for command in self._commands())
        elif need.expect != "allow" and self._action.op == "run":
            yield from self._restricting(others)
        elif need.expect != "allow":
            yield from self._closing()
        elif need.works is not False:
            if "rule.leaves-sandbox" in self._result.codes:
                # A saved rule takes the command out of the sandbox, where no setting reaches it.
                yield from (Change("unruled", command) for command in self._commands())
            yield from self._opening()

    def _for_prompts(self) -> Iterator[Change]:
        result = self._result
        if result.need.expect != "deny" and result.codes & _BY_APPROVALS:
            yield Change("approval", value="ask")
        if result.verdict.reviewer == "auto_review" and result.need.is_for_a_person:
            yield Change("reviewer")
        leaves_sandbox = self._action.escalate or self._action.via == "patch"
        # In an untrusted project everything asks, and no denial is worth ending that.
        is_its_prompt = result.verdict.outcome == "ask" and "approval.untrusted" not in result.codes
        is_refusable = leaves_sandbox and is_its_prompt and self._action.op != "run"
        if result.need.expect == "deny" and is_refusable:
            yield Change("approval", value="refuse")

    def _commands(self) -> list[str]:
        """No rule matches a script that Codex does not split."""
        try:
            found = find_segments(self._policy, self._action)
        except UnknownError:
            return []
        return [] if found.obstacle else [shlex.join(each.words) for each in found.segments]

    def _opening(self) -> Iterator[Change]:
        if self._result.codes & _BY_LOCAL_LIMITS:
            yield Change("local")
        for verb, target, _ in self._uses():
            if verb == "cache" and self._can_have_own_cache(target):
                yield Change("variable", UV_CACHE_VARIABLE, OWN_UV_CACHE)
            elif verb in _WRITING:
                yield from self._writable(Use(verb, target))
            elif verb in _READING and self._policy.sandbox.filesystem.entry_for(target) is None:
                yield from self._path(target, "read")
            elif verb in ("connect", "ping") and target == ANY_OTHER_HOST:
                yield Change("network", value="open")
            elif verb in ("connect", "ping") and target:
                yield Change("host", normalize_host(target), "allow")
            elif verb == "listen" and self._machine.platform == "macos":
                yield Change("local")
            elif verb in ("listen", "dial", "socket"):
                yield Change("network", value="open")

    def _can_have_own_cache(self, folder: str) -> bool:
        """Return whether this is uv's usual cache, and the config has not tried to move it."""
        usual = self._place(usual_folder("~/.cache/uv", self._machine.platform))
        chosen = self._policy.stack.config.get(ENVIRONMENT, "set", UV_CACHE_VARIABLE)
        return folder == usual and chosen is None

    def _uses(self) -> list[Use]:
        action = self._action
        if action.op == "run" and not (action.writes or action.connects):
            return script_needs(self._policy, action.command)
        verb = {"read": "read", "view": "read", "write": "write"}.get(action.op, "move")
        uses = [Use(verb, self._place(action.path))] if action.path else []
        uses += (Use("write", self._place(path)) for path in (action.to, *action.writes) if path)
        uses += (Use("connect", host) for host in action.hosts)
        return [Use("listen")] if action.op == "listen" else uses

    def _place(self, text: str) -> str:
        return self._machine.path(text, self._machine.project)

    def _writable(self, use: Use) -> Iterator[Change]:
        machine = self._machine
        is_pattern = "*" in use.target
        folder = split_pattern(use.target)[0] if is_pattern else folder_to_open(machine, use)
        entry = self._policy.sandbox.filesystem.entry_for(use.target)
        if entry and entry.access == "write":
            # A root that is not there opens nothing. Asking for it again has it made.
            if not machine.disk.kind(entry.path):
                yield from self._path(entry.path, "write")
            return
        if use.target.endswith("/.git/config"):
            yield Change("git-config")
        if folder == machine.cwd or use.verb == "scratch":
            yield Change("mode", value="workspace-write")
        elif not is_within(machine.home, folder):
            yield from self._path(folder, "write")

    def _restricting(self, others: Sequence[NeedResult]) -> Iterator[Change]:
        expect, commands = self._result.need.expect, self._commands()
        # Which of several commands the reader minds cannot be told.
        if len(commands) != 1:
            return
        words = shlex.split(commands[0])
        freer = EXPECTATIONS[: EXPECTATIONS.index(expect)]
        # A prompt is no obstacle to a command that is to work once it is approved.
        answers = ("decline",) if expect == "ask" else ("decline", "accept")
        spared = (
            shlex.split(segment.text)
            for other in others
            if other.need.expect in freer and other.need.scenario.answer in answers
            for segment in other.explanation.segments
            if segment.text.startswith(words[0])
        )
        prefix = shlex.join(widest_prefix(words, spared))
        yield Change("rule", prefix, "prompt" if expect == "ask" else "forbidden")

    def _closing(self) -> Iterator[Change]:
        action = self._action
        if self._policy.sandbox.is_off and action.op not in ("read", "view", "connect"):
            yield Change("mode", value="workspace-write")
        elif action.op == "listen" or action.host == ANY_OTHER_HOST:
            yield Change("network", value="listed")
        elif action.host:
            yield Change("host", normalize_host(action.host), "deny")
        elif action.op in ("read", "view"):
            yield from self._hidden()
        elif action.path:
            yield from self._read_only()

    def _path_or_folder(self) -> str:
        """The need's path or pattern; for all that is in a folder, that folder."""
        # The Linux sandbox cannot close a path through a link.
        path = self._machine.disk.real(self._place(self._action.path))
        return parent(path) if path.endswith("/**") else path

    def _hidden(self) -> Iterator[Change]:
        path, found = self._path_or_folder(), self._place(self._result.explanation.action.path)
        if not _covers(path, found):
            # It lies behind a link.
            path = found.removesuffix(f"/{UNNAMED}")
        if re.search(r"[\[\]]", re.sub(ANY_BUT_ONE, "", path)):
            # Codex would read the brackets of `[id]` as a pattern. A pattern hides only files.
            is_whole = self._action.path.endswith("/**")
            is_folder = is_whole or self._machine.disk.kind(path) == "folder"
            path = re.sub(r"[\[\]]", "?", path) + ("/**" if is_folder else "")
        yield from self._path(path, "deny")
        limit = self._policy.sandbox.filesystem.scan_depth
        if limit and has_glob(path):
            depth = found.removeprefix(split_glob(path)[0]).count("/")
            if depth > limit:
                yield Change("depth", str(depth))

    def _read_only(self) -> Iterator[Change]:
        path = self._path_or_folder()
        # Only `deny` takes a pattern, and that would hide the files too. So their folder is closed.
        path = split_glob(path)[0] if has_glob(path) else path
        if path == self._machine.cwd:
            yield Change("mode", value="read-only")
        else:
            yield from self._path(path, "read")

    def _path(self, path: str, access: str) -> Iterator[Change]:
        machine = self._machine
        # A need that starts Codex away from the project is about wherever it starts.
        is_anywhere = access == "deny" and not is_within(machine.cwd, machine.project)
        if is_within(path, machine.cwd) and (self._in_project or is_anywhere):
            yield Change("relative", path.removeprefix(machine.cwd).lstrip("/") or ".", access)
        elif not (self._is_shared and is_within(path, machine.project)):
            yield Change("path", path, access)


def _covers(path_or_pattern: str, path: str) -> bool:
    if "*" not in path_or_pattern:
        return is_within(path, path_or_pattern)
    start, rest = split_pattern(path_or_pattern)
    return is_within(path, start) and glob_matches(rest, path.removeprefix(child(start, "")))
