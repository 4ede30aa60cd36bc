"""What stops Codex once its settings have loaded: the client's checks, and the sandbox."""

from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Setting
from codex_guide.model.config.loader import Stack
from codex_guide.model.config.trust import marked_root
from codex_guide.model.host.machine import Machine
from codex_guide.model.policy.filesystem import FileSystem
from codex_guide.model.policy.mounts import Mounts
from codex_guide.model.policy.sandbox import Sandbox
from codex_guide.model.policy.windows import Backend, refusal
from codex_guide.model.release.options import BYPASS
from codex_guide.model.verdict import InvalidError, Location, UnknownError


def check_client(machine: Machine, flags: Flags, stack: Stack, sandbox: Sandbox) -> None:
    if flags.client == "interactive":
        here = sandbox.filesystem.entry_for(machine.cwd)
        if flags.has("--add-dir") and (here is None or here.access != "write"):
            raise InvalidError("flag.add-dir-read-only", Location("--add-dir"))
        return
    has_provider = flags.has("--local-provider") or stack.config.get("oss_provider")
    if flags.has("--oss") and not has_provider:
        raise InvalidError("flag.malformed", Location("--oss"), flag="--local-provider")
    schema = flags.value("--output-schema")
    if schema is not None and not machine.disk.kind(machine.path(schema, machine.cwd)):
        raise UnknownError("unmodelled.setting", Location("--output-schema"), key="--output-schema")
    if flags.has("--trust") and stack.trust.value == "untrusted":
        raise InvalidError("flag.trust-refused", stack.trust.location)
    needs_git = not (flags.has("--skip-git-repo-check") or flags.has(BYPASS))
    if needs_git and marked_root(machine, [".git"]) is None:
        raise InvalidError("flag.exec-needs-git", Location("exec"))


def check_instructions_load(
    machine: Machine,
    stack: Stack,
    filesystem: FileSystem,
    landlock: Setting,
    windows: Backend | None,
) -> None:
    """Where reading is restricted, Codex looks for AGENTS.md from inside the sandbox.

    See core/src/agents_md.rs.
    """
    is_skipped = stack.trust.value == "untrusted" or stack.config.get("project_doc_max_bytes") == 0
    if is_skipped or filesystem.reads_everywhere:
        return
    if windows and (reason := refusal(machine, windows, filesystem)):
        raise InvalidError(reason.code, reason.location, **reason.params)
    if machine.platform != "linux":
        return
    mounts = Mounts(machine, filesystem, landlock)
    if reason := mounts.mount_failure:
        raise InvalidError(reason.code, reason.location, **reason.params)
    cover = mounts.covering(machine.disk.real(machine.cwd))
    if cover and cover.entry.origin == "odd-root":
        raise InvalidError("sandbox.odd-root", cover.entry.location, path=cover.entry.path)
    if cover and cover.entry.access == "deny":
        raise InvalidError("sandbox.folder-denied", cover.entry.location, path=machine.cwd)
