"""What differs between running Codex's Linux build and its Windows build."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from codex_guide.lab import jail, judge, plan
from codex_guide.lab.inside.job import PACKAGE, Job, JobReport
from codex_guide.lab.results import Result
from codex_guide.lab.windows import jail as wine_jail
from codex_guide.lab.windows import judge as wine_judge
from codex_guide.lab.windows import plan as wine_plan
from codex_guide.model.scenario import HOME, Action, Scenario, Setup


class LabBackend(NamedTuple):
    platform: str
    open_jail: Callable[[Path], AbstractContextManager[jail.Jail]]
    # The command that starts Codex in the jail.
    codex: tuple[str, ...]
    why_unsupported: Callable[[Scenario], str | None]
    plan: Callable[[Scenario], Job]
    judge: Callable[[Scenario, JobReport], Result]
    # Scenarios and their outcomes. If one goes wrong, no other result can be believed.
    controls: tuple[tuple[Scenario, str], ...]
    # Wine fails to start a program about once in a thousand times, and its timing says nothing.
    is_native: bool = True


def _control(mode: str, action: Action, platform: str = "linux") -> Scenario:
    files = {"~/.codex/config.toml": f'sandbox_mode = "{mode}"\napproval_policy = "never"\n'}
    return Scenario(action, Setup(files=files, hosts={"a.test": "public"}, platform=platform))


LINUX = LabBackend(
    "linux",
    jail.open_jail,
    ("/usr/bin/env", f"HOME={HOME}", f"{PACKAGE}/bin/codex"),
    plan.why_unsupported,
    plan.plan,
    judge.judge,
    (
        (_control("workspace-write", Action("write", path="a")), "allow"),
        (_control("workspace-write", Action("write", path="a", via="patch")), "allow"),
        (_control("workspace-write", Action("write", path="~/a")), "deny"),
        (_control("danger-full-access", Action("connect", host="a.test")), "allow"),
    ),
)
WINDOWS = LabBackend(
    "windows",
    wine_jail.open_wine_jail,
    wine_jail.CODEX_COMMAND,
    wine_plan.why_unsupported,
    wine_plan.plan,
    wine_judge.judge,
    (
        (_control("danger-full-access", Action("run", command="hostname"), "windows"), "allow"),
        (_control("danger-full-access", Action("write", "a", via="patch"), "windows"), "allow"),
        (_control("read-only", Action("write", "a", via="patch"), "windows"), "deny"),
    ),
    is_native=False,
)
BACKENDS = {"linux": LINUX, "windows": WINDOWS}
