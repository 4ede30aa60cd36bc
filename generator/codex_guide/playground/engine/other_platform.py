"""The guide has one link for the platforms that agree. It opens in the form for the reader's."""

from codex_guide.claims.platforms import action_on, setup_on
from codex_guide.playground.engine.scenarios import action_of, form_of, question_of, setup_of
from codex_guide.playground.engine.sheet import Question, SetupForm, Sheet


def sheet_on(platform: str, sheet: Sheet) -> Sheet:
    return Sheet(
        tuple(_setup(platform, setup) for setup in sheet.setups),
        _question(platform, sheet.question),
        tuple(_question(platform, row) for row in sheet.rows),
        tuple(_setup(platform, setup) for setup in sheet.offered),
    )


def _setup(platform: str, form: SetupForm) -> SetupForm:
    moved = setup_on(platform, setup_of(form)) if form.platform == "linux" else None
    return form_of(moved, form.name) if moved else form


def _question(platform: str, question: Question) -> Question:
    action = action_of(question)
    moved = action and action_on(platform, action)
    if not moved:
        return question
    own = question_of(moved)
    return question._replace(target=own.target, to=own.to, writes=own.writes)
