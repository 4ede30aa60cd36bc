"""Find the config files that apply, and stack them in Codex's order.

Follows config/src/loader/mod.rs.
"""

import re
from functools import partial
from typing import NamedTuple

from codex_guide.model.config.environment import check_dotenv
from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layer, Layers, Setting, dotted
from codex_guide.model.config.trust import active_trust, marked_root, repository_root, trust_level
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors, child, is_within, parent
from codex_guide.model.mistakes import Report, reporting, stop
from codex_guide.model.release.features import FEATURE_TABLES, FEATURES
from codex_guide.model.release.schema import CONFIG, IGNORED_IN_PROJECTS
from codex_guide.model.syntax.recovery import parse_past_mistakes, toml_line
from codex_guide.model.syntax.toml_file import parse_toml
from codex_guide.model.verdict import InvalidError, Location


class Stack(NamedTuple):
    config: Layers
    trust: Setting
    # The folders whose `rules/` load, lowest first.
    rule_folders: list[str]
    # The project's `.codex` folders that do not load, for want of trust.
    skipped_folders: list[str]
    # Those that do, lowest first.
    project_folders: list[str]


def read_layer(machine: Machine, kind: str, path: str, report: Report = stop) -> list[Layer]:
    """Return the file as a layer, or nothing if it is absent."""
    text = None
    with reporting(report):
        _require_file(machine, path)
        text = machine.read(path)
    if text is None:
        return []
    file = machine.show(path)
    table = parse_past_mistakes(partial(parse_toml, file=file), text, toml_line, report)
    if table is None:
        return []
    if kind == "project":
        table = {key: value for key, value in table.items() if key not in IGNORED_IN_PROJECTS}
    return [Layer(kind, file, parent(path), table, text)]


def _require_file(machine: Machine, path: str) -> None:
    if machine.disk.kind(path) == "folder":
        raise InvalidError("config.not-a-file", Location(machine.show(path)))


def load_stack(machine: Machine, flags: Flags, report: Report = stop) -> Stack:
    """Read and merge the layers. `validated_config` says whether Codex accepts the result."""
    with reporting(report):
        check_dotenv(machine)
    system, home = machine.system_folder, machine.codex_home
    if machine.env.get("CODEX_HOME") and machine.disk.kind(home) != "folder":
        raise InvalidError("flag.no-folder", Location("CODEX_HOME"), path=machine.show(home))
    below = read_layer(machine, "system", child(system, "config.toml"), report)
    if not flags.has("--ignore-user-config"):
        below += _user_layers(machine, flags.value("--profile"), report)
    above = []
    with reporting(report):
        above = [Layer("flags", flag, machine.cwd, table) for flag, table in flags.overrides()]
    if machine.platform != "windows":
        above += read_layer(machine, "managed", machine.managed_config, report)

    # A project has no say in whether its own files load.
    repository = repository_root(machine)
    trusted, skipped = _project_folders(machine, flags, Layers(below + above), repository)
    for folder in skipped:
        with reporting(report):
            _require_file(machine, child(folder, "config.toml"))
    for folder in trusted:
        below += read_layer(machine, "project", child(folder, "config.toml"), report)
    config = Layers(below + above)
    return Stack(
        config,
        _or_flag(active_trust(machine, config, (machine.cwd, repository)), flags),
        [system] if flags.has("--ignore-rules") else [system, home, *trusted],
        skipped,
        trusted,
    )


def validated_config(config: Layers, flags: Flags, report: Report) -> Layers:
    config = config.validated(CONFIG, report, strict=flags.has("--strict-config"))
    if config.get("profile") is not None:
        report(InvalidError("config.legacy-profile", config.locate("profile")))
    if config.get("approval_policy") == "untrusted":
        report(InvalidError("config.retired-untrusted", config.locate("approval_policy")))
    return config


def check_strictly(config: Layers, report: Report) -> None:
    """Check what `--strict-config` adds: each file must pass alone, and features must exist."""
    for layer in config.layers:
        for error in Layers([layer]).errors(CONFIG, strict=True):
            if error.reason.code == "config.unknown-key":
                report(error)
    for name in config.get("features", default=()):
        if name not in FEATURES and name not in FEATURE_TABLES:
            key = dotted(("features", name))
            report(InvalidError("config.unknown-key", config.locate("features", name), key=key))


def _user_layers(machine: Machine, profile: str | None, report: Report) -> list[Layer]:
    layers = read_layer(machine, "user", child(machine.codex_home, "config.toml"), report)
    if profile is None:
        return layers
    if not re.fullmatch(r"[A-Za-z0-9_-]+", profile):
        report(InvalidError("flag.malformed", Location("--profile"), flag="--profile"))
        return layers
    if place := Layers(layers).setting("profiles", profile).location:
        report(InvalidError("config.legacy-table", place, name=profile))
    path = machine.path(f"{profile}.config.toml", machine.codex_home)
    return layers + read_layer(machine, "profile", path, report)


def _project_folders(
    machine: Machine, flags: Flags, config: Layers, repository: str | None
) -> tuple[list[str], list[str]]:
    """Return the `.codex` folders from the project root down: those that load, and the rest."""
    markers = config.get("project_root_markers")
    markers = list(map(str, markers)) if isinstance(markers, list) else [".git"]
    root = marked_root(machine, markers) or machine.cwd
    trusted: list[str] = []
    skipped: list[str] = []
    for folder in ancestors(machine.cwd):
        if not is_within(folder, root):
            break
        dot_codex = child(folder, ".codex")
        if dot_codex != machine.codex_home and machine.disk.kind(dot_codex) == "folder":
            trust = _or_flag(trust_level(machine, config, (folder, root, repository)), flags)
            (trusted if trust.value == "trusted" else skipped).insert(0, dot_codex)
    return trusted, skipped


def _or_flag(trust: Setting, flags: Flags) -> Setting:
    if trust.value is None and flags.has("--trust"):
        return Setting("trusted", Location("--trust"))
    return trust
