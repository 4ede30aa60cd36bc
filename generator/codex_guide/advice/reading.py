"""Read everything that applies to a machine, whatever is wrong with it."""

from functools import partial
from typing import NamedTuple

from codex_guide.advice.mending import Mender
from codex_guide.advice.records import Finding
from codex_guide.advice.rejections import finding_for
from codex_guide.advice.sandbox_failures import blame_entry
from codex_guide.advice.survey import Survey
from codex_guide.model.config.flags import Flags
from codex_guide.model.config.layers import Layer, Layers
from codex_guide.model.config.loader import Stack, load_stack, read_layer, validate_config
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import child
from codex_guide.model.policy.policy import Policy, enter_folder, load_policy
from codex_guide.model.policy.requirements import load_requirements
from codex_guide.model.policy.rule_files import parse_rules, rule_file_paths
from codex_guide.model.policy.rules import Rule
from codex_guide.model.policy.sandbox import resolve_sandbox
from codex_guide.model.release.schema import CONFIG, REQUIREMENTS
from codex_guide.model.verdict import InvalidError, NoVerdictError

_SHAPE_CODES = ("wrong-type", "wrong-value", "missing-key", "unknown-key")


class Reading(NamedTuple):
    machine: Machine
    stack: Stack | None
    # Every TOML file, those of an untrusted project included, and the flags.
    layers: list[Layer]
    rules: list[Rule]
    # The policy without the lines at fault. None if that is not the policy that was meant.
    policy: Policy | None
    rejections: list[Finding]


def read_everything(survey: Survey) -> Reading:
    mender = Mender(survey.machine)
    flags = survey.flags
    machine = mender.attempt(partial(enter_folder, mender.machine, flags)) or mender.machine
    stack = mender.attempt(partial(load_stack, machine, flags))
    if stack is None:
        stack = mender.attempt(partial(load_stack, machine, Flags(flags.client, {})))
    config = stack.config if stack else Layers(())
    path = child(machine.system_folder, "requirements.toml")
    requirements = mender.attempt(partial(read_layer, machine, "requirements", path)) or []
    rules = _read_rules(mender, stack.rule_folders if stack else [])
    errors = [
        *config.errors(CONFIG, strict=flags.has("--strict-config")),
        *Layers(requirements).errors(REQUIREMENTS),
        *mender.errors,
    ]

    # Load again with the faulty lines left out. Shape errors are all listed already.
    mender.errors.clear()
    policy = survey.policy
    if policy is None or policy.rules.error:
        policy = mender.attempt(partial(load_policy, mender.machine, flags))
    errors += [e for e in mender.errors if not e.reason.code.endswith(_SHAPE_CODES)]
    rejections = [finding_for(survey.machine, error.verdict) for error in errors]
    if survey.stop:
        rejections.append(finding_for(survey.machine, survey.stop))
    rejections = [_with_entry(machine, flags, finding) for finding in rejections]
    # Flags that do not parse leave `given` empty, and a policy without them is not the one meant.
    if survey.stop and not flags.given and survey.stop.reasons[0].code.startswith("flag."):
        policy = None

    skipped, masked = _read_skipped(survey.machine, stack.skipped_folders if stack else [])
    layers = [*config.layers, *requirements, *skipped]
    rejections += _masked(survey.machine, masked, [*config.layers, *skipped], rejections)
    return Reading(
        machine, stack, layers, rules, policy if mender.is_faithful else None, rejections
    )


def _with_entry(machine: Machine, flags: Flags, finding: Finding) -> Finding:
    """A sandbox that stops start-up leaves no policy to look in, so it is worked out again."""
    if finding.code != "broken-sandbox":
        return finding
    try:
        stack = load_stack(machine, flags)
        validate_config(stack.config, flags)
        requirements = load_requirements(machine, stack.config)
        sandbox = resolve_sandbox(machine, stack, requirements, flags, never_asks=False)
    except NoVerdictError:
        return finding
    return blame_entry(finding, sandbox)


def _read_rules(mender: Mender, folders: list[str]) -> list[Rule]:
    paths = mender.attempt(partial(rule_file_paths, mender.machine, folders)) or []
    loaded = (mender.attempt(partial(_rules_in, mender.machine, path)) for path in paths)
    return [rule for rules in loaded for rule in rules or ()]


def _rules_in(machine: Machine, path: str) -> list[Rule]:
    loaded = parse_rules(machine.read(path) or "", machine.show(path), machine.platform)
    if loaded.error:
        raise InvalidError(loaded.error.code, loaded.error.location, **loaded.error.params)
    return loaded.prefix_rules


def _read_skipped(machine: Machine, folders: list[str]) -> tuple[list[Layer], list[NoVerdictError]]:
    """The files that would load if the project were trusted."""
    mender = Mender(machine)
    layers: list[Layer] = []
    for folder in folders:
        load = partial(read_layer, mender.machine, "project", child(folder, "config.toml"))
        layers += mender.attempt(load) or []
    _read_rules(mender, folders)
    return layers, mender.errors


def _masked(
    machine: Machine, errors: list[NoVerdictError], layers: list[Layer], known: list[Finding]
) -> list[Finding]:
    """Mistakes that do no harm today, since their value is overridden or their file is skipped."""
    for layer in layers:
        alone = Layers([layer])
        errors += [e for e in alone.errors(CONFIG) if e.reason.code != "config.missing-key"]
        if alone.get("approval_policy") == "untrusted":
            errors.append(InvalidError("config.retired-untrusted", alone.locate("approval_policy")))
    places = {finding.location for finding in known}
    findings = (finding_for(machine, error.verdict) for error in errors)
    return [
        finding._replace(code="masked-mistake") if finding.severity == "error" else finding
        for finding in findings
        if finding.location not in places
    ]
