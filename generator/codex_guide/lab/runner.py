"""Run scenarios against the real Codex, each in a jail of its own.

with open_lab(release_binary()) as lab:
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
from itertools import chain
from pathlib import Path
from threading import Lock

from codex_guide.lab.backends import LINUX, WINDOWS, LabBackend
from codex_guide.lab.control import with_control
from codex_guide.lab.inside.job import JobReport
from codex_guide.lab.jail import Jail, JailError
from codex_guide.lab.judge import SANDBOX_TROUBLE
from codex_guide.lab.progress import Journal, with_progress
from codex_guide.lab.results import (
    HarnessFailure,
    LabError,
    Loaded,
    Observation,
    Result,
    Unsupported,
)
from codex_guide.lab.timing import may_have_missed_retry, timely_report
from codex_guide.model.scenario import Scenario

# Codex starts several sandboxes at once. Now and then, one removes a mount point of another's.
ATTEMPTS = 4
_FILES_A_JAIL = 100


class Lab:
    def __init__(self, jail: Jail, pool: ThreadPoolExecutor, backend: LabBackend = LINUX) -> None:
        self.backend = backend
        self._jail = jail
        self._pool = pool
        self.journal = Journal()
        # No new jail starts while a scenario that needs an idle machine holds this.
        self._quiet = Lock()
        try:
            self.release = jail.call([*backend.codex, "--version"]).split()[-1]
        except (JailError, IndexError) as error:
            raise LabError(f"Codex does not run in the jail: {error}") from None
        self.title = f"Codex {self.release}" + ("" if backend.is_native else " under Wine")

    def run_all(self, scenarios: Iterable[Scenario]) -> Iterator[Result]:
        """Yield one result for each scenario, in order. They run in parallel."""
        listed = list(scenarios)
        results = self._pool.map(self._recall_or_run, listed)
        return with_progress(results, len(listed), f"{self.title}, scenarios")

    def _recall_or_run(self, scenario: Scenario) -> Result:
        if kept := self.journal.recall((self.title, scenario)):
            return Observation(*kept)
        result = self.run(scenario)
        if isinstance(result, Observation):
            self.journal.keep((self.title, scenario), result)
        return result

    def features(self) -> list[str]:
        listing = self._jail.call([*self.backend.codex, "features", "list"])
        return [line.split()[0] for line in listing.splitlines() if line.strip()]

    def load_all(self, files: Sequence[tuple[str, str]]) -> list[Loaded]:
        """Return whether Codex loads each `(path, text)` as the only file on its machine."""
        chunks = [files[at : at + _FILES_A_JAIL] for at in range(0, len(files), _FILES_A_JAIL)]
        results = chain.from_iterable(self._pool.map(self._load, chunks))
        return list(with_progress(results, len(files), f"{self.title}, files"))

    def _load(self, files: Sequence[tuple[str, str]]) -> list[Loaded]:
        command = ["/usr/bin/python3", "-S", "-m", "inside.loading"]
        replies = self.journal.recall((self.title, files))
        if replies is None:
            replies = json.loads(self._jail.call(command, json.dumps(files)))
            self.journal.keep((self.title, files), replies)
        return [Loaded(reply.get("message"), reply.get("config", {})) for reply in replies]

    def run(self, scenario: Scenario) -> Result:
        if reason := self.backend.why_unsupported(scenario):
            return Unsupported(reason)
        results = []
        for _ in range(ATTEMPTS):
            try:
                result = self._attempt(scenario)
            except JailError as error:
                result = HarnessFailure(str(error))
                if self.backend.is_native:
                    return result
            if not _may_be_a_race(result):
                return result
            results.append(result)
        # The sandbox broke every time. An attempt in which Codex said why is the one to keep.
        return next((each for each in results if isinstance(each, Observation)), result)

    def _attempt(self, scenario: Scenario) -> Result:
        report = self._report(scenario)
        if flags := _without_required_servers(report):
            report = self._report(scenario.with_setup(args=(*scenario.setup.args, *flags)))
        result = self.backend.judge(scenario, report)
        return with_control(result, report, self._jail, self.backend.plan(scenario))

    def _report(self, scenario: Scenario) -> JobReport:
        with self._quiet:
            run = partial(self._jail.run, self.backend.plan(scenario))
        report = run()
        if not (self.backend.is_native and may_have_missed_retry(scenario, report)):
            return report
        with self._quiet:
            return timely_report(scenario, run)


def _may_be_a_race(result: Result) -> bool:
    """Return whether a failure may be a race.

    A sandbox that the settings make impossible fails in every attempt; a race does not.
    """
    if isinstance(result, Observation):
        return SANDBOX_TROUBLE.search(result.message) is not None
    return isinstance(result, HarnessFailure)


def _without_required_servers(report: JobReport) -> list[str]:
    """Return flags that leave out the MCP servers which the user has and the jail lacks."""
    _, _, failures = report.get("refusal", "").partition("MCP servers failed to initialize")
    names = re.findall(r"(?:^:|;) ([\w-]+): ", failures)
    return [word for name in names for word in ("-c", f"mcp_servers.{name}.required=false")]


@contextmanager
def open_lab(
    binary: Path, jobs: int | None = None, journal: Journal | None = None
) -> Iterator[Lab]:
    """Open a lab that has passed its controls.

    Raises `LabError` if this machine cannot give one.
    """
    backend = WINDOWS if binary.suffix == ".exe" else LINUX
    with backend.open_jail(binary) as jail:
        # A scenario spends part of its time waiting.
        pool = ThreadPoolExecutor(jobs or 2 * len(os.sched_getaffinity(0)))
        try:
            lab = Lab(jail, pool, backend)
            _check_controls(lab)
            # The journal comes only now, so that a resumed run passes the controls anew.
            lab.journal = journal or lab.journal
            yield lab
        finally:
            pool.shutdown(cancel_futures=True)


def _check_controls(lab: Lab) -> None:
    results = lab.run_all(scenario for scenario, _ in lab.backend.controls)
    for (scenario, wanted), result in zip(lab.backend.controls, results, strict=True):
        if not isinstance(result, Observation) or result.outcome != wanted:
            action = scenario.action
            raise LabError(
                f"Codex {lab.release} does not work in the jail. The control "
                f"`{action.op} {action.target}` must give {wanted}, and gave: {result}"
            )
