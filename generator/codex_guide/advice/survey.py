"""Start Codex on a machine, in the model, and keep the result whether or not it starts."""

from collections.abc import Sequence
from typing import NamedTuple

from codex_guide.model.config.flags import Flags, parse_flags
from codex_guide.model.host.machine import Machine, scenario_machine
from codex_guide.model.policy.policy import Policy, load_policy
from codex_guide.model.scenario import Scenario
from codex_guide.model.verdict import NoVerdictError, Verdict


class Survey(NamedTuple):
    machine: Machine
    # Empty if they do not parse.
    flags: Flags
    # Exactly one of these is set.
    policy: Policy | None
    stop: Verdict | None

    @property
    def started_on(self) -> Machine:
        """The machine as Codex sees it, after `--cd`."""
        return self.policy.machine if self.policy else self.machine


def survey_machine(
    machine: Machine, args: Sequence[str] = (), client: str = "interactive"
) -> Survey:
    flags = Flags(client, {})
    try:
        flags = parse_flags(args, client)
        return Survey(machine, flags, load_policy(machine, flags), None)
    except NoVerdictError as error:
        return Survey(machine, flags, None, error.verdict)


def survey_scenario(scenario: Scenario) -> Survey:
    """Raises `UnknownError` only if the scenario's own paths or links are past the limits."""
    return survey_machine(scenario_machine(scenario), scenario.args, scenario.client)
