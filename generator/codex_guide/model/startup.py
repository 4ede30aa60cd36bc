"""Checks that Codex makes at start-up, beyond the shape of each setting."""

from codex_guide.model.flags import BYPASS, Flags
from codex_guide.model.layers import Layers, dotted
from codex_guide.model.loader import Stack
from codex_guide.model.machine import Machine
from codex_guide.model.mounts import Mounts
from codex_guide.model.other_settings import FILE_SETTINGS, RESERVED_PROVIDERS, TRANSPORT_KEYS
from codex_guide.model.sandbox import Sandbox
from codex_guide.model.trust import marked_root
from codex_guide.model.verdict import InvalidError, Location


def check_other_settings(machine: Machine, config: Layers) -> None:
    for key in FILE_SETTINGS:
        for layer in config.setters(key)[:1]:
            if machine.disk.kind(machine.path(config.get(key), layer.folder)) != "file":
                raise InvalidError("config.missing-file", config.locate(key), key=key)
    if config.get("model_reasoning_effort") == "":
        raise _rejected(config, "model_reasoning_effort")
    for name, provider in config.get("model_providers", default={}).items():
        if name in RESERVED_PROVIDERS:
            raise _rejected(config, "model_providers", name)
        if not name.startswith("amazon-bedrock") and not provider.get("name", "").strip():
            raise _missing(config, "name", "model_providers", name)
    for name, server in config.get("mcp_servers", default={}).items():
        transport = next((key for key in TRANSPORT_KEYS if key in server), None)
        if transport is None:
            raise _missing(config, "command | url", "mcp_servers", name)
        for key in TRANSPORT_KEYS[transport]:
            if key in server:
                raise _rejected(config, "mcp_servers", name, key)


def check_client(machine: Machine, flags: Flags, stack: Stack, sandbox: Sandbox) -> None:
    if flags.client == "interactive":
        here = sandbox.filesystem.entry_for(machine.cwd)
        if flags.has("--add-dir") and (here is None or here.access != "write"):
            raise InvalidError("flag.add-dir-read-only", Location("--add-dir"))
        return
    if flags.has("--trust") and stack.trust.value == "untrusted":
        raise InvalidError("flag.trust-refused", stack.trust.location)
    needs_git = not (flags.has("--skip-git-repo-check") or flags.has(BYPASS))
    if needs_git and marked_root(machine, [".git"]) is None:
        raise InvalidError("flag.exec-needs-git", Location("exec"))


def check_instructions_load(machine: Machine, stack: Stack, sandbox: Sandbox) -> None:
    """Where reading is restricted, Codex looks for AGENTS.md from inside the sandbox."""
    is_skipped = stack.trust.value == "untrusted" or stack.config.get("project_doc_max_bytes") == 0
    if machine.platform != "linux" or is_skipped or sandbox.filesystem.reads_everywhere:
        return
    mounts = Mounts(machine, sandbox.filesystem)
    if reason := mounts.mount_failure:
        raise InvalidError(reason.code, reason.location, **reason.params)
    cover = mounts.covering(machine.disk.real(machine.cwd))
    if cover and cover.entry.access == "deny":
        raise InvalidError("sandbox.folder-denied", cover.entry.location, path=machine.cwd)


def _rejected(config: Layers, *path: str) -> InvalidError:
    return InvalidError("config.rejected", config.locate(*path), key=dotted(path))


def _missing(config: Layers, key: str, *path: str) -> InvalidError:
    return InvalidError("config.missing-key", config.locate(*path), key=dotted(path), expected=key)
