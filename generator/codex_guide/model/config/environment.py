"""The variables that commands get. `TMPDIR` among them is a writable root.

Codex applies `shell_environment_policy` (protocol/src/shell_environment.rs), and the Linux sandbox
then reads `TMPDIR` from the result. The patch tool keeps Codex's own variables.
"""

import re
from fnmatch import fnmatchcase

from codex_guide.model.config.layers import Layers, Setting
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.release.schema import ENVIRONMENT
from codex_guide.model.verdict import Location, UnknownError

_MOVES_A_ROOT = r"(?m)^[\ufeff \t]*(?:export[ \t]+)?(TMPDIR|TEMP|TMP|HOME)[ \t]*="
_CORE = (
    *("PATH", "SHELL", "TMPDIR", "TEMP", "TMP", "HOME"),
    *("LANG", "LC_ALL", "LC_CTYPE", "LOGNAME", "USER"),
)
_SECRET_NAMES = ["*KEY*", "*SECRET*", "*TOKEN*"]


def command_variable(config: Layers, name: str, inherited: str | None) -> Setting:
    """Return the value that a command sees. Windows has other core variables than these."""
    if config.get(ENVIRONMENT) is None:
        return Setting(inherited)
    kept = _patterns(config, "include_only", "include")
    if kept and not _matches(name, kept):
        return Setting(None, config.locate(ENVIRONMENT))
    if config.get(ENVIRONMENT, "set", name) is not None:
        return config.setting(ENVIRONMENT, "set", name)
    excluded = _patterns(config, "exclude", "exclude")
    if not config.get(ENVIRONMENT, "ignore_default_excludes", default=True):
        excluded += _SECRET_NAMES
    inherit = config.get(ENVIRONMENT, "inherit", default="all")
    is_inherited = inherit == "all" or (inherit == "core" and name.upper() in _CORE)
    if _matches(name, excluded) or not is_inherited:
        return Setting(None, config.locate(ENVIRONMENT))
    return Setting(inherited)


def as_commands_see_it(machine: Machine, config: Layers) -> Machine:
    """Return the same machine, if the policy leaves `TMPDIR` as it is."""
    if machine.platform != "linux":
        # Whose variables count there has not been observed.
        for name in config.get(ENVIRONMENT, "set", default=()):
            if name.upper() in ("TMPDIR", "TEMP", "TMP"):
                place = config.locate(ENVIRONMENT, "set", name)
                raise UnknownError("unmodelled.setting", place, key=f"{ENVIRONMENT}.set.{name}")
        return machine
    own = machine.env.get("TMPDIR")
    tmpdir = command_variable(config, "TMPDIR", own).value
    if tmpdir == own:
        return machine
    env = {name: value for name, value in machine.env.items() if name != "TMPDIR"}
    return machine._replace(env=env if tmpdir is None else env | {"TMPDIR": tmpdir})


def require_programs(machine: Machine, config: Layers) -> None:
    """A command may not be found if `PATH` lacks the system's folders. A login shell adds them."""
    path, place = command_variable(config, "PATH", "/usr/bin")
    has_programs = {"/usr/bin", "/bin"}.intersection((path or "").split(":"))
    if not (has_programs or machine.login_shell or machine.platform == "windows"):
        raise UnknownError("unmodelled.setting", place, key=f"{ENVIRONMENT}: PATH")


def check_dotenv(machine: Machine) -> None:
    """Codex loads `.env` from its own folder before all else (arg0/src/lib.rs)."""
    path = child(machine.codex_home, ".env")
    text = machine.read(path)
    if text and (found := re.search(_MOVES_A_ROOT, text)):
        line = text.count("\n", 0, found.start(1)) + 1
        raise UnknownError("unmodelled.setting", Location(machine.show(path), line), key=found[1])


def _patterns(config: Layers, old_key: str, effect: str) -> list[str]:
    filters = config.get(ENVIRONMENT, "filters", default={})
    listed = [pattern for pattern, chosen in filters.items() if chosen == effect]
    return [*listed, *config.get(ENVIRONMENT, old_key, default=())]


def _matches(name: str, patterns: list[str]) -> bool:
    """Only `*` and `?` are wildcards, and letter case makes no difference."""
    return any(fnmatchcase(name.upper(), each.upper().replace("[", "[[]")) for each in patterns)
