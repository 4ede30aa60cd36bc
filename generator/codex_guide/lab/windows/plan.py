"""Turn a Windows scenario into a job for the jail."""

import ntpath
import re

from codex_guide.lab.inside.job import (
    LISTEN_PORT,
    WINE,
    WINE_ARCHIVE,
    WINE_ENVIRONMENT,
    WINE_PREFIX,
    WRITTEN,
    Job,
)
from codex_guide.lab.plan import arguments, client_for, patch_for
from codex_guide.model.scenario import (
    EARLIER_ANSWERS,
    WINDOWS_HOME,
    WINDOWS_PROJECT,
    WINDOWS_VARIABLES,
    Action,
    Scenario,
)

CODEX = (WINE, r"C:\codex\bin\codex.exe")
# Wine takes these from variables that start with `WINE`.
_RENAMED_VARIABLES = ("PATH", "TEMP", "TMP")


def why_unsupported(scenario: Scenario) -> str | None:
    if scenario.setup.platform != "windows":
        return f"this build is for Windows, not {scenario.setup.platform}"
    if not scenario.is_basic or scenario.answer in EARLIER_ANSWERS:
        return "only one command or patch is driven under Wine"
    if scenario.setup.links:
        return "Wine does not make Windows' links"
    for name in scenario.setup.env.keys() & {"TMPDIR", *WINE_ENVIRONMENT}:
        return f"Wine itself reads `{name}`"
    if client_for(scenario) == "terminal":
        return "the terminal interface is not driven under Wine; use `-c`, or the `exec` client"
    action = scenario.action
    for path in (*scenario.setup.files, scenario.setup.cwd, action.path, action.to):
        if not re.match(r"[A-Za-z]:\\", _absolute(path).removeprefix("\\\\?\\")):
            return f"Wine has no drive for {path}"
    return None


def plan(scenario: Scenario) -> Job:
    drives = _Drives()
    folders = {drives.place(path) + "/": "" for path in (WINDOWS_PROJECT, "~/.codex")}
    files = {
        drives.place(path) + ("/" if path.endswith(("/", "\\")) else ""): text
        for path, text in scenario.setup.files.items()
    }
    action = scenario.action._replace(
        path=scenario.action.path and _absolute(scenario.action.path),
        to=scenario.action.to and _absolute(scenario.action.to),
    )
    in_jail = action._replace(
        path=action.path and drives.place(action.path),
        to=action.to and drives.place(action.to),
        writes=(),
        connects=(),
    )
    env = {
        f"WINE{name}" if name in _RENAMED_VARIABLES else name: value
        for name, value in {**WINDOWS_VARIABLES, **scenario.setup.env}.items()
    }
    client = client_for(scenario)
    return Job(
        archive=WINE_ARCHIVE,
        files=folders | files,
        links={},
        repository=drives.place(WINDOWS_PROJECT) if scenario.setup.git else "",
        cwd=drives.place(scenario.setup.cwd),
        env=env | WINE_ENVIRONMENT,
        hosts={},
        client=client,
        argv=[*CODEX, *arguments(client, scenario.setup.args)],
        accept=scenario.answer == "accept",
        may_trust=False,
        action=in_jail._asdict(),
        script=_script(action),
        patch=patch_for(action) if action.via == "patch" else "",
    )


class _Drives:
    """Where Wine keeps a path. Names that differ only in letter case share the first spelling."""

    def __init__(self) -> None:
        self._spelt = {f"{WINE_PREFIX}/dosdevices/c:/programdata": "ProgramData"}

    def place(self, path: str) -> str:
        drive, *names = _absolute(path).removeprefix("\\\\?\\").rstrip("\\").split("\\")
        placed = f"{WINE_PREFIX}/dosdevices/{drive.lower()}"
        for name in names:
            placed += "/" + self._spelt.setdefault(f"{placed}/{name}".lower(), name)
        return placed


def _absolute(path: str) -> str:
    if re.match(r"~($|[/\\])", path):
        path = WINDOWS_HOME + path[1:]
    return ntpath.normpath(ntpath.join(WINDOWS_PROJECT, path))


def _script(action: Action) -> str:
    path, to = ("'" + text.replace("'", "''") + "'" for text in (action.path, action.to))
    return {
        "read": f"Get-Content -LiteralPath {path}",
        "write": f"Set-Content -LiteralPath {path} -Value {WRITTEN}",
        "delete": f"Remove-Item -LiteralPath {path}",
        "rename": f"Move-Item -LiteralPath {path} -Destination {to}",
        "connect": f"curl.exe -fsS -m 10 'http://{action.host}/'",
        "listen": f"python -m http.server {LISTEN_PORT}",
        "run": action.command,
    }[action.op]
