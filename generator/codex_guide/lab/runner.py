"""Run scenarios against the real Codex, each in a jail of its own.

with open_lab(pinned_binary()) as lab:
    for result in lab.run_all(scenarios):
        ...
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock

from codex_guide.lab.inside.job import PACKAGE, Report
from codex_guide.lab.jail import Jail, JailError, open_jail
from codex_guide.lab.judge import SANDBOX_TROUBLE, judge
from codex_guide.lab.plan import plan, why_unsupported
from codex_guide.lab.results import (
    HarnessFailure,
    LabError,
    Loaded,
    Observation,
    Result,
    Unsupported,
)
from codex_guide.lab.timing import may_have_missed_retry, timely_report
from codex_guide.model.scenario import HOME, Action, Scenario

# Codex starts several sandboxes at once. Now and then, one removes a mount point of another's.
ATTEMPTS = 4
CODEX = f"{PACKAGE}/bin/codex"
_FILES_A_JAIL = 100


def _control(mode: str, action: Action) -> Scenario:
    config = f'sandbox_mode = "{mode}"\napproval_policy = "never"\n'
    return Scenario(action, files={"~/.codex/config.toml": config}, hosts={"a.test": "public"})


# If one of these goes wrong, no other result can be believed.
CONTROLS = (
    (_control("workspace-write", Action("write", path="a")), "allow"),
    (_control("workspace-write", Action("write", path="a", via="patch")), "allow"),
    (_control("workspace-write", Action("write", path="~/a")), "deny"),
    (_control("danger-full-access", Action("connect", host="a.test")), "allow"),
)


class Lab:
    def __init__(self, jail: Jail, pool: ThreadPoolExecutor) -> None:
        self._jail = jail
        self._pool = pool
        # No new jail starts while a scenario that needs an idle machine holds this.
        self._quiet = Lock()
        try:
            self.release = jail.call([CODEX, "--version"]).split()[-1]
        except (JailError, IndexError) as error:
            raise LabError(f"Codex does not run in the jail: {error}") from None

    def run_all(self, scenarios: Iterable[Scenario]) -> Iterator[Result]:
        """One result for each scenario, in order. They run in parallel."""
        return self._pool.map(self.run, scenarios)

    def features(self) -> list[str]:
        listing = self._jail.call(["/usr/bin/env", f"HOME={HOME}", CODEX, "features", "list"])
        return [line.split()[0] for line in listing.splitlines() if line.strip()]

    def load_all(self, files: Sequence[tuple[str, str]]) -> list[Loaded]:
        """Whether Codex loads each `(path, text)` as the only file on its machine."""
        chunks = [files[at : at + _FILES_A_JAIL] for at in range(0, len(files), _FILES_A_JAIL)]
        return [loaded for chunk in self._pool.map(self._load, chunks) for loaded in chunk]

    def _load(self, files: Sequence[tuple[str, str]]) -> list[Loaded]:
        command = ["/usr/bin/python3", "-S", "-m", "inside.loading"]
        replies = json.loads(self._jail.call(command, json.dumps(files)))
        return [Loaded(reply.get("message"), reply.get("config", {})) for reply in replies]

    def run(self, scenario: Scenario) -> Result:
        if reason := why_unsupported(scenario):
            return Unsupported(reason)
        results = []
        try:
            for _ in range(ATTEMPTS):
                report = self._report(scenario)
                if flags := _without_required_servers(report):
                    report = self._report(scenario._replace(args=(*scenario.args, *flags)))
                result = judge(scenario, report)
                if not _may_be_a_race(result):
                    return result
                results.append(result)
        except JailError as error:
            return HarnessFailure(str(error))
        # The sandbox broke every time. An attempt in which Codex said why is the one to keep.
        return next((each for each in results if isinstance(each, Observation)), result)

    def _report(self, scenario: Scenario) -> Report:
        with self._quiet:
            run = partial(self._jail.run, plan(scenario))
        report = run()
        if not may_have_missed_retry(scenario, report):
            return report
        with self._quiet:
            return timely_report(scenario, run)


def _may_be_a_race(result: Result) -> bool:
    """A sandbox that the settings make impossible fails in every attempt; a race does not."""
    if isinstance(result, Observation):
        return SANDBOX_TROUBLE.search(result.message) is not None
    return isinstance(result, HarnessFailure)


def _without_required_servers(report: Report) -> list[str]:
    """Flags to start without the MCP servers that the user's machine has and the jail lacks."""
    _, _, failures = report.get("refusal", "").partition("MCP servers failed to initialize")
    names = re.findall(r"(?:^:|;) ([\w-]+): ", failures)
    return [word for name in names for word in ("-c", f"mcp_servers.{name}.required=false")]


@contextmanager
def open_lab(binary: Path, jobs: int | None = None) -> Iterator[Lab]:
    """A lab that has passed its controls. Raises `LabError` if this machine cannot give one."""
    with open_jail(binary) as jail:
        # A scenario spends part of its time waiting.
        pool = ThreadPoolExecutor(jobs or 2 * len(os.sched_getaffinity(0)))
        try:
            lab = Lab(jail, pool)
            _check_controls(lab)
            yield lab
        finally:
            pool.shutdown(cancel_futures=True)


def _check_controls(lab: Lab) -> None:
    results = lab.run_all(scenario for scenario, _ in CONTROLS)
    for (scenario, wanted), result in zip(CONTROLS, results, strict=True):
        if not isinstance(result, Observation) or result.outcome != wanted:
            action = scenario.action
            raise LabError(
                f"Codex {lab.release} does not work in the jail. The control "
                f"`{action.op} {action.path or action.host}` must give {wanted}, and gave: {result}"
            )
