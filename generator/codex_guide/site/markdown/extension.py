"""What the guide adds to Python-Markdown, under MkDocs or any other generator."""

import re
import string

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from codex_guide.site.markdown.markup import WIDE
from codex_guide.site.markdown.term_links import TermLinker, TermReader

# Comments round each generated piece of HTML.
START, END = "<!-- generated -->", "<!-- /generated -->"

_WRAPPED = re.compile(rf"(<pre>.*?</pre>)|({WIDE}(?:</code>)?)\n *(?=(?:<code>)?{WIDE})", re.S)
_CELL = re.compile(r"<t[dh][ >].*")


class _GeneratedHtml(Preprocessor):
    """Sets generated HTML aside whole: parsing megabytes of it would take most of a build's time.

    That also lets it stand in a tab or a list, where Python-Markdown expects no block of HTML.
    """

    def run(self, lines: list[str]) -> list[str]:
        kept: list[str] = []
        done = 0
        for start in [number for number, line in enumerate(lines) if line.endswith(START)]:
            margin = lines[start].removesuffix(START)
            if start >= done and margin + END in lines[start:]:
                end = lines.index(margin + END, start)
                html = "\n".join([line[len(margin) :] for line in lines[start + 1 : end]])
                kept += [*lines[done:start], margin + self.md.htmlStash.store(html)]
                done = end + 1
        return kept + lines[done:]


class _Prose(Postprocessor):
    def run(self, text: str) -> str:
        # A browser would show a wrapped line of Chinese with a space in it.
        text = _WRAPPED.sub(lambda match: match[1] or match[2], text)
        # As on GitHub, `\|` in a table is a bar, also inside code.
        return _CELL.sub(lambda cell: cell[0].replace("\\|", "|"), text)


class GuideExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # As in CommonMark, a backslash escapes any punctuation.
        md.ESCAPED_CHARS = list(string.punctuation)
        # Just ahead of fences (25), and of the step that puts raw HTML back (30).
        md.preprocessors.register(_GeneratedHtml(md), "guide_generated", 26)
        md.postprocessors.register(_Prose(md), "guide_prose", 31)
        # After attribute lists (8), and before MkDocs resolves addresses (0).
        linker = TermLinker(md)
        md.preprocessors.register(TermReader(md, linker), "guide_terms", 27)
        md.treeprocessors.register(linker, "guide_terms", 7)


# What expanded pages need, with its default settings. mkdocs.yml adds to both.
EXTENSIONS: dict[str, dict[str, object]] = {
    "toc": {"permalink": True, "permalink_title": "", "toc_depth": 3},
    "tables": {},
    "admonition": {},
    "attr_list": {},
    "md_in_html": {},
    "pymdownx.superfences": {"relaxed_headers": True},
    "pymdownx.tilde": {"subscript": False},
    f"{__name__}:GuideExtension": {},
}
