"""An answer's blocks on a page of the guide."""

from markupsafe import Markup

from codex_guide.model.verdict import Location, Verdict
from codex_guide.site.fragments import Place
from codex_guide.text import answers
from codex_guide.text.html import HtmlRenderer
from codex_guide.text.nodes import Element, el, to_html
from codex_guide.text.tree import Line
from codex_guide.text.wording import Phrase


class PageRenderer(HtmlRenderer):
    def __init__(self, page: Place) -> None:
        super().__init__(page.t)
        self._page = page

    def why(self, verdict: Verdict) -> Markup:
        return Markup("".join(to_html(self.show(block)) for block in answers.why(self.t, verdict)))

    def link(self, page: str, text: Phrase) -> Element:
        return el("a", text, href=self._page.link(page))

    def place(self, location: Location | None, mark: str = "") -> Element | None:
        return el("small", str(location)) if location else None

    def steps(self, lines: list[Line]) -> Element:
        items = (el("li", self.link(page, text), " ", self.place(at)) for text, at, page in lines)
        return el("ol", items)
