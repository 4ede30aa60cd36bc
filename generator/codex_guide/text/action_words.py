"""Word an action, such as "Delete `a.txt` with a patch". Pure, so the browser uses it too."""

from codex_guide.model.scenario import Action
from codex_guide.text.wording import Span, Wording


def action_spans(action: Action, wording: Wording) -> list[Span]:
    key = f"action.{action.op}" + (".patch" if action.via == "patch" else "")
    spans = wording.spans(key, **action._asdict())
    return spans + wording.spans("action.escalated") if action.escalate else spans


def action_text(action: Action, wording: Wording) -> str:
    """The same, with backticks around code."""
    return "".join(f"`{s.text}`" if s.is_code else s.text for s in action_spans(action, wording))
