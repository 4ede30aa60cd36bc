"""Go through a job's actions. The job and the report are about the one under way."""

from .effects import Watcher
from .job import Job, JobReport, JobStep


class StepQueue:
    def __init__(self, job: Job, report: JobReport) -> None:
        self._job, self._report = job, report
        last = JobStep(
            action=job["action"], script=job["script"], patch=job["patch"], accept=job["accept"]
        )
        self._waiting = [*job.get("first", ()), last]
        self._begin()

    @property
    def call_id(self) -> str:
        return f"scripted-call-{len(self._waiting)}"

    def _begin(self) -> None:
        job, step = self._job, self._waiting.pop(0)
        job["action"], job["script"], job["patch"] = step["action"], step["script"], step["patch"]
        job["accept"] = step["accept"]
        self.watcher = Watcher(job)

    def goes_on_after(self, output: str) -> bool:
        """Note what a tool call returned, and say whether this conversation has another."""
        if not self._waiting or self._waiting[0]["action"]["op"] == "start":
            self._report["output"] = output
            return False
        self._advance(output)
        return True

    def restarts(self) -> bool:
        """Return whether Codex, now stopped, starts anew, as for a `start` after other steps."""
        if not self._waiting or "output" not in self._report:
            return False
        # The user trusted the hooks as they were before those steps.
        self._job["trust_hooks"] = False
        self._report.pop("called", None)
        self._advance(self._report.pop("output"))
        return True

    def _advance(self, output: str) -> None:
        report = self._report
        over = JobReport(prompts=report["prompts"], output=output, works_without_codex=True)
        self.watcher.complete(over)
        report["prompts"] = []
        report.pop("seconds", None)
        report.setdefault("earlier", []).append(over)
        self._begin()
