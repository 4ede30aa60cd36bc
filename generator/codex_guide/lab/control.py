"""A command's failure is the sandbox's doing only if the command works without Codex."""

from codex_guide.lab.inside.job import COMMAND_LIMIT, Job, JobReport
from codex_guide.lab.jail import Jail
from codex_guide.lab.results import Observation, Result

STILL_RUNNING = "Process running with session ID"


def with_control(result: Result, report: JobReport, jail: Jail, job: Job) -> Result:
    """The control gets a jail of its own, since the failed attempt may have left damage."""
    if not isinstance(result, Observation) or result.works is not False:
        return result
    if job.get("first"):
        # The control would lack what the earlier steps did.
        return result._replace(works=None)
    # A command that is merely slow must not pass for one that hangs.
    timed_out = STILL_RUNNING in report["output"].partition("Output:")[0]
    patience = COMMAND_LIMIT // 4 if timed_out else COMMAND_LIMIT
    control = jail.run({**job, "client": "none", "patience": patience})
    return result if control.get("works_without_codex") else result._replace(works=None)
