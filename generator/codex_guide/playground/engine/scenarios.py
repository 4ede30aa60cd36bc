"""Put the form's setups and questions to the model, and turn its scenarios into them."""

from codex_guide.advice.actions import Explanation, explain_action, explain_meaning
from codex_guide.advice.survey import Survey, survey_machine
from codex_guide.advice.typed_action import action_as_typed, meaning_of, with_bare_hosts
from codex_guide.advice.typed_text import WordsError
from codex_guide.model.decide.works import script_needs
from codex_guide.model.evaluate import decide
from codex_guide.model.host.machine import Machine, scenario_machine, spelling_for
from codex_guide.model.scenario import Action, Scenario
from codex_guide.model.verdict import UnknownError, Verdict
from codex_guide.playground.engine.command_line import CommandLine, parse_command_line
from codex_guide.playground.engine.sheet import InputError, Question, Setup
from codex_guide.playground.engine.unseen_disk import ready_for, survey_unseen

USER_CONFIG = "~/.codex/config.toml"
_IDLE = Action("run", command="true")
# The form names an administrator's files by their Unix paths. Windows has them elsewhere.
_ON_WINDOWS = {
    "/etc/codex/config.toml": r"C:\ProgramData\OpenAI\Codex\config.toml",
    "/etc/codex/requirements.toml": r"C:\ProgramData\OpenAI\Codex\requirements.toml",
    "/etc/codex/managed_config.toml": "~/.codex/managed_config.toml",
}


def setup_of(scenario: Scenario, name: str = "") -> Setup:
    return Setup(
        name=name,
        files={USER_CONFIG: "", **scenario.files},
        command=str(CommandLine(scenario.env, scenario.client, scenario.args)),
        platform=scenario.platform,
        cwd=scenario.cwd,
        git=scenario.git,
        links=scenario.links,
    )


def question_of(action: Action) -> Question:
    return Question(
        op=action.op,
        target=action.target,
        to=action.to,
        patch=action.via == "patch",
        escalate=action.escalate,
        writes="\n".join(action.writes),
        connects="\n".join(action.connects),
    )


def exact_question_of(scenario: Scenario) -> Question:
    action = scenario.action
    kinds = (scenario.hosts[host] for host in action.hosts if host in scenario.hosts)
    if action.op == "run" and not action.hosts:
        # The hosts that a command needs are public, unless the scenario says otherwise.
        kinds = (kind for kind in scenario.hosts.values() if kind != "public")
    return question_of(action)._replace(
        accepts=scenario.answer == "accept", resolves=next(kinds, ""), exact=True
    )


def _typed_action(question: Question) -> Action | None:
    """None until the reader has filled in what the action needs."""
    return action_as_typed(
        question.op,
        (question.target, question.to),
        patch=question.patch,
        escalate=question.escalate,
        writes=_lines(question.writes),
        connects=_lines(question.connects),
    )


def action_of(question: Question) -> Action | None:
    """The same, fit to be shown or shared. A question of the guide stays as it is."""
    typed = _typed_action(question)
    return with_bare_hosts(typed) if typed and not question.exact else typed


def survey_setup(setup: Setup) -> Survey:
    line = parse_command_line(setup.command, setup.platform)
    machine = _machine(setup, _IDLE)
    line = line.in_shell(machine.show(machine.home))
    return survey_unseen(machine._replace(env={**machine.env, **line.env}), line.args, line.client)


def explain(setup: Setup, survey: Survey, question: Question, action: Action) -> Explanation:
    """`survey` is that of the setup, which the caller needs for other answers too."""
    if question.exact:
        return _explain_exactly(setup, question, action)
    # Each setup reads the words for itself, since it has its own folders and platform.
    try:
        meaning = meaning_of(_typed_action(question) or action, survey)
    except WordsError as error:
        return Explanation(action, Verdict("unknown", ()), assumptions=(error.message,))
    survey = ready_for([meaning.action], survey)
    return explain_meaning(survey, meaning, question.accepts, question.resolves or "public")


def _explain_exactly(setup: Setup, question: Question, action: Action) -> Explanation:
    """On the machine of a scenario, where nothing exists or resolves unless it says so."""
    line = parse_command_line(setup.command, setup.platform)
    hosts = dict.fromkeys(action.hosts, question.resolves) if question.resolves else {}
    machine = _machine(setup, action)
    machine = machine._replace(env={**machine.env, **line.env}, hosts=hosts)
    survey = survey_machine(machine, line.args, line.client)
    if survey.policy and question.resolves and not hosts:
        needs = script_needs(survey.policy, action.command)
        needed = (need.target for need in needs if need.verb in ("connect", "dial", "ping"))
        machine = machine._replace(hosts=dict.fromkeys(needed, question.resolves))
        survey = survey_machine(machine, line.args, line.client)
    explanation = explain_action(survey, action)
    if survey.policy is None:
        return explanation
    verdict = decide(survey.policy, action, question.accepts)
    return explanation._replace(action=action, verdict=verdict, assumptions=())


def _machine(setup: Setup, action: Action) -> Machine:
    spelling = spelling_for(setup.platform)
    for folder in (setup.home, "" if spelling.is_under_home(setup.project) else setup.project):
        if folder and not spelling.is_absolute(folder):
            raise InputError("folder", path=folder)
    files = {_real_name(setup, name): text for name, text in setup.files.items()}
    scenario = Scenario(
        action,
        files=files,
        git=setup.git,
        cwd=setup.cwd,
        links=setup.links,
        platform=setup.platform,
    )
    try:
        return scenario_machine(scenario, setup.home, setup.project)
    except UnknownError as error:
        raise InputError("path") from error


def file_places(setup: Setup, machine: Machine) -> dict[str, str]:
    """Each file's name in the form, by the name that it has in a `Location`."""
    return {
        machine.show(machine.path(_real_name(setup, name), machine.project)): name
        for name in setup.files
    }


def _real_name(setup: Setup, name: str) -> str:
    return _ON_WINDOWS.get(name, name) if setup.platform == "windows" else name


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())
