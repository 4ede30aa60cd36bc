"""A scenario written for Linux, as a reader on macOS or Windows would have it."""

import re
from functools import lru_cache

from codex_guide.model.policy.windows import ELEVATED_CONFIG
from codex_guide.model.programs.places import CACHES
from codex_guide.model.scenario import (
    HOME,
    WINDOWS_HOME,
    WINDOWS_VARIABLES,
    Action,
    Scenario,
    Setup,
)

OTHER_PLATFORMS = ("macos", "windows")
# The guide's answers for Windows are those after this set-up, which its pages put first.
_WINDOWS_SANDBOX_FLAG = ("-c", "windows.sandbox=elevated")
# The first that holds a path gives its place on Windows.
_WINDOWS_PLACES = {
    "/etc/codex/managed_config.toml": rf"{WINDOWS_HOME}\.codex\managed_config.toml",
    "/etc/codex": r"C:\ProgramData\OpenAI\Codex",
    HOME: WINDOWS_HOME,
    "/tmp": WINDOWS_VARIABLES["TEMP"],
    "/srv": r"C:\srv",
}
# Programs that Windows has under another name, in commands and in rules alike.
_WINDOWS_PROGRAMS = {"touch": "New-Item", "python3": "python"}
_PROGRAM = re.compile(rf"(?<![\w/.-])({'|'.join(_WINDOWS_PROGRAMS)})(?![\w/.-])")
_ABSOLUTE_PATH = re.compile(r"(?<![\w:/*~.$}\]-])/[\w./*-]+")
_CACHE = re.compile(rf"(?:{'|'.join(map(re.escape, CACHES))})(?![\w.-])")
_QUOTED_PATH = re.compile(r'"(/[^"\'\n]*)"')


class _NoCounterpartError(Exception):
    """Windows has no such path or variable."""


def scenario_on(platform: str, scenario: Scenario) -> Scenario | None:
    """Return None if the scenario is about something that the platform does not have."""
    setup = setup_on(platform, scenario.setup)
    action, *first = (action_on(platform, each) for each in (scenario.action, *scenario.first))
    if not (setup and action and all(first)):
        return None
    return scenario._replace(setup=setup, action=action, first=tuple(filter(None, first)))


def setup_on(platform: str, setup: Setup) -> Setup | None:
    if platform == "linux":
        return setup
    files = {_caches(path, platform): _caches(text, platform) for path, text in setup.files.items()}
    setup = setup._replace(files=files, before="", platform=platform)
    try:
        return _with_windows_sandbox(_with_windows_paths(setup)) if platform == "windows" else setup
    except _NoCounterpartError:
        return None


def action_on(platform: str, action: Action) -> Action | None:
    action = action._replace(path=_caches(action.path, platform))
    try:
        return _action(action) if platform == "windows" else action
    except _NoCounterpartError:
        return None


@lru_cache(maxsize=4096)
def spelling_on(platform: str, text: str) -> str:
    """Respell, for a platform, a heading that quotes a command, a path or a setting."""
    text = _caches(text, platform)
    try:
        return _command(_toml(text)) if platform == "windows" else text
    except _NoCounterpartError:
        return text


def _caches(text: str, platform: str) -> str:
    return _CACHE.sub(lambda found: CACHES[found[0]].get(platform, found[0]), text)


def _with_windows_paths(setup: Setup) -> Setup:
    if "TMPDIR" in setup.env:
        raise _NoCounterpartError
    return setup._replace(
        files={_path(path): _file_text(path, text) for path, text in setup.files.items()},
        cwd=_path(setup.cwd),
        links={_path(link): _path(target) for link, target in setup.links.items()},
        env={name: _words(value) for name, value in setup.env.items()},
        args=tuple(_words(_toml(word)) for word in setup.args),
    )


def _with_windows_sandbox(setup: Setup) -> Setup:
    if "--ignore-user-config" in setup.args:
        return setup._replace(args=(*setup.args, *_WINDOWS_SANDBOX_FLAG))
    home = setup.env.get("CODEX_HOME")
    path = rf"{home}\config.toml" if home else "~/.codex/config.toml"
    before = setup.files.get(path, "").rstrip("\n")
    config = f"{before}\n\n{ELEVATED_CONFIG}" if before else ELEVATED_CONFIG
    return setup._replace(files={**setup.files, path: config})


def _action(action: Action) -> Action:
    return action._replace(
        path=_path(action.path),
        to=_path(action.to),
        command=_command(action.command),
        writes=tuple(map(_path, action.writes)),
    )


def _path(path: str) -> str:
    if not path.startswith("/"):
        return path
    for folder, counterpart in _WINDOWS_PLACES.items():
        if f"{path}/".startswith(f"{folder}/"):
            return counterpart + path.removeprefix(folder).replace("/", "\\")
    raise _NoCounterpartError


def _words(text: str) -> str:
    return _ABSOLUTE_PATH.sub(lambda path: _path(path[0]), text)


def _command(text: str) -> str:
    # In Windows PowerShell, plain `curl` is another command.
    return re.sub(r"^curl ", "curl.exe ", _programs(_words(text)))


def _programs(text: str) -> str:
    return _PROGRAM.sub(lambda name: _WINDOWS_PROGRAMS[name[0]], text)


def _toml(text: str) -> str:
    """In single quotes, a backslash is not an escape."""
    return _QUOTED_PATH.sub(lambda path: f"'{_path(path[1])}'", text)


@lru_cache(maxsize=1024)
def _file_text(path: str, text: str) -> str:
    if path.endswith(".toml"):
        return _programs(_toml(text))
    if path.endswith(".rules"):
        text = _programs(text)
    # Rules and Git's own files take forward slashes, which need no escaping.
    return _ABSOLUTE_PATH.sub(lambda found: _path(found[0]).replace("\\", "/"), text)
