"""The guide has one link for the platforms that agree. It opens in the form for the reader's."""

from codex_guide.claims.platforms import on_platform
from codex_guide.model.scenario import Action, Scenario
from codex_guide.playground.engine.command_line import parse_command_line
from codex_guide.playground.engine.scenarios import action_of, question_of, setup_of
from codex_guide.playground.engine.sheet import Question, Setup, Sheet


def sheet_on(platform: str, sheet: Sheet) -> Sheet:
    return Sheet(
        tuple(_setup(platform, setup) for setup in sheet.setups),
        _question(platform, sheet.question),
        tuple(_question(platform, row) for row in sheet.rows),
        tuple(_setup(platform, setup) for setup in sheet.offered),
    )


def _setup(platform: str, setup: Setup) -> Setup:
    env, client, args = parse_command_line(setup.command, setup.platform)
    files, git, cwd, links = setup.files, setup.git, setup.cwd, setup.links
    scenario = Scenario(Action("listen"), "", files, git, cwd, links, env, args, client=client)
    moved = on_platform(scenario, platform) if setup.platform == "linux" else None
    return setup_of(moved, setup.name) if moved else setup


def _question(platform: str, question: Question) -> Question:
    action = action_of(question)
    moved = action and on_platform(Scenario(action), platform)
    if not moved:
        return question
    own = question_of(moved.action)
    return question._replace(target=own.target, to=own.to, writes=own.writes)
