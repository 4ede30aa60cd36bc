"""What "Build my config" shows for the recipes that a reader has ticked."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codex_guide.advice.actions import blind_spots
from codex_guide.advice.audit.audit import Audit, audit
from codex_guide.advice.audit.comparison import Comparison
from codex_guide.advice.audit.given_files import home_in
from codex_guide.advice.needs.conflicts import Conflict
from codex_guide.advice.needs.judge import Result, on_release
from codex_guide.advice.needs.need import NEEDS_FILE, Need, NeedsError, needs_text
from codex_guide.advice.needs.paths import written
from codex_guide.advice.needs.recipes import recipe_needs
from codex_guide.advice.needs.situation import Situation, shared, unseen
from codex_guide.advice.needs.suggest import FileChange, Suggestion, side_effects, suggest
from codex_guide.advice.typed_paths import read_path
from codex_guide.advice.typed_text import WordsError
from codex_guide.model.host.paths import is_within
from codex_guide.model.release.history import release_doubts
from codex_guide.model.verdict import Location
from codex_guide.playground.engine.nodes import Content, Element, el, nodes
from codex_guide.playground.engine.pen import MAX_SHOWN, Pen, and_more
from codex_guide.playground.engine.sheet import InputError
from codex_guide.text import needs as words
from codex_guide.text import tree
from codex_guide.text.wording import PLATFORM_NAMES, Phrase, Wording, in_explorer


class Order(NamedTuple):
    # Each is `NAME` or `NAME=VALUE`.
    recipes: Sequence[str]
    platform: str
    release: str
    # The reader's present config, and their project's folder. Either may be empty.
    config: str = ""
    project: str = ""
    # The config is the project's, to be committed.
    is_shared: bool = False


def build(order: Order, t: Wording) -> dict[str, Any]:
    """The answer's markup, its gist, and the texts that its buttons copy."""
    sheet = _Answer(t, order)
    try:
        gist, content = sheet.whole()
    except NeedsError as error:
        gist = t(
            "builder.mistake", recipe=_name(t, error.location.file), cause=t.message(error.cause)
        )
        content = el("p.pg-notice", gist)
    return {"nodes": nodes(content), "gist": str(gist), "copies": sheet.copies}


def _name(t: Wording, recipe: str) -> Phrase:
    return t(f"recipe.{recipe}")


def _situation(order: Order) -> Situation:
    if order.is_shared:
        return shared(order.platform, {".codex/config.toml": order.config})
    files = {"~/.codex/config.toml": order.config}
    home = home_in(f'"{order.project.strip()}"\n{order.config}', order.platform, "?")
    machine = unseen(order.platform, {}, home).machine
    try:
        project = read_path(order.project, machine) if order.project.strip() else "~/app"
    except WordsError:
        raise InputError("project") from None
    is_whole = machine.spelling.is_absolute(project) or machine.spelling.is_under_home(project)
    if not is_whole or machine.path(project, "/") == machine.home:
        raise InputError("project")
    return unseen(order.platform, files, home, project)


class _Answer:
    def __init__(self, t: Wording, order: Order) -> None:
        self._t, self._order, self._pen = t, order, Pen(t, {})
        self._situation = _situation(order)
        self.copies: list[str] = []

    def whole(self) -> tuple[Phrase, Content]:
        t, order = self._t, self._order
        needs = recipe_needs(order.recipes, order.platform, order.is_shared)
        if not needs:
            return t("builder.tick"), el("p", t("builder.tick"))
        found = suggest(needs, self._situation)
        if found.stop:
            return t("needs.stop"), [el("p.pg-notice", t("needs.stop")), self._pen.stop(found.stop)]
        if found.conflicts:
            return t("builder.conflict"), list(self._conflicts(found.conflicts))
        results = [on_release(result, order.release) for result in found.results]
        effects = side_effects(found, self._situation)
        ways = self._ways(found, effects)
        sections = [
            self._config(found),
            self._costs(found, effects, ways),
            self._proof(results),
            self._needs_file(needs),
            self._scope(results),
        ]
        gist = words.summary(t, results)
        if ways.ways:
            gist = t("builder.with-ways", summary=gist, count=len(ways.ways))
        return gist, [el("section", list(each)) for each in sections]

    def _conflicts(self, conflicts: Sequence[Conflict]) -> Iterator[Element]:
        t = self._t
        yield el("h2", t("builder.conflict"))
        # Two needs of one recipe often meet the same obstacle.
        once = {(c.trade_off, *(n.location for n in c.needs)): c for c in reversed(conflicts)}
        for conflict in reversed(once.values()):
            items = [
                el("li", el("b", _name(t, need.location.file)), el("br"), words.described(t, need))
                for need in conflict.needs
            ]
            steps = map(self._pen.show, words.reasons(t, conflict.failure))
            yield el(
                "div.pg-finding.pg-finding--error",
                el("p", el("b", words.conflict_title(t, conflict))),
                el("ul.pb-list", items),
                el("p", t(f"trade-off.{conflict.trade_off}")),
                _fold(t("builder.why"), el("p", words.conflict_failure(t, conflict)), steps),
                data_trade_off=conflict.trade_off,
            )

    def _config(self, found: Suggestion) -> Iterator[Content]:
        t, order = self._t, self._order
        yield el("h2", t("builder.config", platform=PLATFORM_NAMES[order.platform]))
        yield (el("p.pg-notice", t.reason(doubt)) for doubt in release_doubts(order.release)[:1])
        if not found.files:
            yield el("p", t("builder.already" if order.config.strip() else "builder.default"))
        is_guess = not (order.project.strip() or order.is_shared)
        if is_guess and any('"~/app' in line for file in found.files for line in file.diff):
            yield el("p.pg-notice", t("builder.which-project"))
        yield map(self._file, found.files)
        yield [el("p", t("needs.make", folder=self._shown(path))) for path in found.folders]
        if found.files:
            yield el("p", t("builder.restart.shared" if order.is_shared else "builder.restart"))

    def _file(self, file: FileChange) -> Element:
        """Of a pasted config only the changed settings are shown, since it may hold tokens."""
        t = self._t
        if file.text is None:
            hint, button = t("needs.by-hand", file=self._shown(file.path)), None
        elif file.old_text.strip():
            hint, button = t("builder.merged"), self._copy("builder.copy-whole", file.text)
        else:
            is_rules = file.path.endswith(".rules")
            hint = t("builder.new-rules" if is_rules else "builder.new-file")
            button = self._copy("builder.copy", file.text)
        is_whole = file.text is not None and not file.old_text.strip()
        listing = (file.text or "").strip() if is_whole else map(_diff_line, file.diff)
        return el("div", _listing(self._shown(file.path), button, listing), el("p.pg-note", hint))

    def _copy(self, key: str, text: str) -> Element:
        self.copies.append(text)
        index = len(self.copies) - 1
        return el("button.pg-button.pg-button--main", self._t(key), type="button", data_copy=index)

    def _shown(self, path: str) -> str:
        machine = self._situation.machine
        is_projects = self._order.is_shared and is_within(path, machine.project)
        shown = path.removeprefix(f"{machine.project}/") if is_projects else written(machine, path)
        return in_explorer(shown) if machine.platform == "windows" else shown

    def _proof(self, results: Sequence[Result]) -> Iterator[Content]:
        t = self._t
        yield el("h2", t("builder.proof"))
        is_proved = all(result.status == "met" for result in results)
        yield el("p" if is_proved else "p.pg-notice", words.summary(t, results))
        if self._order.platform != "linux":
            yield el("p", t(f"scope.{self._order.platform}"))
        if advice := words.unknown_on_windows(t, results):
            more = self._pen.link("recipes/hide-secrets.md#check", t("playground.read-more"))
            yield el("p", advice, " ", more)
        headings = [el("th", t(f"builder.{key}"), scope="col") for key in ("need", "result")]
        rows = el("tbody", map(self._row, results))
        yield el("table.pg-table", el("thead", el("tr", headings)), rows)

    def _row(self, result: Result) -> Element:
        t = self._t
        tone = {"met": "allow", "unmet": "deny", "unknown": "unknown"}[result.status]
        status = el(f"span.verdict.verdict--{tone}", t(f"needs.status.{result.status}"))
        details = [t.verdict(result.verdict)]
        if result.status != "met":
            details = [t.reason(result.verdict.cause)]
        elif result.caveat:
            details.append(t(f"needs.caveat.{result.caveat}"))
        wanted = t("builder.wanted", expected=words.expected(t, result.need))
        return el(
            "tr",
            el("th", words.described(t, result.need), el("small", wanted), scope="row"),
            el("td", status, [el("small", each) for each in details]),
            data_status=result.status,
        )

    def _costs(self, found: Suggestion, effects: Comparison, ways: Audit) -> Iterator[Content]:
        t = self._t
        if found.costs:
            yield el("h2", t("needs.costs"))
            yield el("ul.pb-list", [el("li", t.message(cost)) for cost in found.costs])
        yield map(self._changed, words.changed_answers(t, effects))
        yield self._pen.ways(ways)

    def _ways(self, found: Suggestion, effects: Comparison) -> Audit:
        """All of them, and not only the new ones: the reader takes this config as a whole."""
        assert found.after
        whole = audit(found.after.start(), sees_disk=False)
        doubts = [w for w in effects.ways if w.code == "not-checked" and w not in whole.ways]
        return whole._replace(ways=[way.placed(_by_name) for way in (*whole.ways, *doubts)])

    def _changed(self, grid: tree.Grid) -> Element:
        items = [
            el("li", el("span", _cell(row[0])), " ", _cell(row[1]), " ", _cell(row[2]))
            for row in grid.rows
        ]
        listed = el("ul.pb-list", items[:MAX_SHOWN], and_more(self._t, items))
        return _fold(grid.title, listed, el("p.pg-note", self._t("needs.unnamed")))

    def _needs_file(self, needs: Sequence[Need]) -> Iterator[Content]:
        t, text = self._t, needs_text(needs)
        yield el("h2", t("builder.needs-file"))
        yield el("p", t("builder.commit.shared" if self._order.is_shared else "builder.commit"))
        listing = _listing(NEEDS_FILE, self._copy("builder.copy", text), text.strip())
        yield el("div.pb-long", listing)

    def _scope(self, results: Sequence[Result]) -> Iterator[Content]:
        t, machine = self._t, self._situation.machine
        lines = [t("builder.assumed", project=machine.show(machine.project))]
        if self._order.is_shared and machine.platform == "windows":
            lines.append(t("needs.repo.windows"))
        lines += map(t.message, blind_spots(results[0].survey))
        yield el("h2", t("explain.scope"))
        yield el("ul.pg-limits", [el("li", line) for line in lines])


def _by_name(place: Location | None) -> Location | None:
    return place and place._replace(file=re.split(r"[/\\]", place.file)[-1])


def _cell(cell: tree.Cell) -> Content:
    return cell if isinstance(cell, Phrase) else str(cell)


def _listing(name: str, button: Element | None, text: Content) -> Element:
    title = el("p.pb-title", el("code", name), button)
    return el("div.pb-file", title, el("pre", text, tabindex=0, translate="no"))


def _diff_line(line: str) -> Element:
    return el({"+": "ins", "-": "del"}.get(line[0], "span"), line)


def _fold(title: Phrase, *content: Content) -> Element:
    return el("details.pg-fold", el("summary", title), content)
