"""How a table or a page is known: observed, modelled or documented, and since when."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from codex_guide.claims.gate import Checked
from codex_guide.claims.records import Source
from codex_guide.site.phrases import Phrases
from codex_guide.text.wording import PLATFORM_NAMES, Phrase


class Level(NamedTuple):
    name: str
    detail: Phrase
    # The oldest date behind it. A modelled claim has none.
    date: date | None


def levels(t: Phrases, cells: Sequence[Checked], sources: Sequence[Source] = ()) -> list[Level]:
    found = []
    observed = [cell for cell in cells if cell.record]
    modelled = [cell for cell in cells if not cell.record]
    extent = "some" if observed and modelled else "all"
    for name, group in (("observed", observed), ("modelled", modelled)):
        if group:
            oldest = min((cell.record.date for cell in group if cell.record), default=None)
            platforms = {PLATFORM_NAMES[cell.claim.scenario.platform] for cell in group}
            detail = t(
                f"site.{name}.{extent}",
                count=len(group),
                release=" / ".join(sorted({cell.release for cell in group})),
                platform=" / ".join(sorted(platforms)),
                date=t.date(oldest) if oldest else "",
            )
            found.append(Level(name, detail, oldest))
    if sources:
        oldest = min(source.read for source in sources)
        found.append(Level("documented", t("site.read", date=t.date(oldest)), oldest))
    return found


def levels_markdown(t: Phrases, found: list[Level]) -> str:
    return "\n".join(
        f"- **{t(f'site.level.{level.name}').markdown}** {level.detail.markdown}" for level in found
    )
