"""Read a job from standard input, and write its report to standard output."""

import json
import os
import sys
from pathlib import Path

from . import clients, hosts, machine
from .effects import Watcher
from .job import Job, JobReport, require_jail
from .scripted_model import ScriptedModel
from .servers import serve
from .steps import StepQueue


def run(job: Job) -> JobReport:
    report = JobReport(
        warnings=[], prompts=[], mount_namespace=str(Path("/proc/self/ns/mnt").readlink())
    )
    machine.add_addresses()
    try:
        machine.build(job)
        hosts.start(job)
        machine.run_before(job)
    except (OSError, ValueError) as error:
        return JobReport(unsupported=f"its machine cannot be set up in the jail: {error}")
    if job["client"] == "none":
        return JobReport(works_without_codex=Watcher(job).works_without_codex())
    steps = StepQueue(job, report)
    serve(ScriptedModel(job, report, steps))
    run_codex(job, report)
    if steps.restarts():
        run_codex(job, report)
    steps.watcher.complete(report)
    return report


def run_codex(job: Job, report: JobReport) -> None:
    if job["client"] == "terminal":
        # pyte is slow to import, and few scenarios need it.
        from .terminal import terminal

        terminal(job, report)
    elif job["client"] == "exec":
        clients.non_interactive(job, report)
    else:
        clients.app_server(job, report)


require_jail()
try:
    print(json.dumps(run(json.load(sys.stdin))), flush=True)
except Exception as error:
    print(error if isinstance(error, RuntimeError) else repr(error), file=sys.stderr, flush=True)
    os._exit(1)
# The kernel ends every other process of the jail along with its first.
os._exit(0)
