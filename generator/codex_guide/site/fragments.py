"""A generated part of a page, in the three forms that the site publishes."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from codex_guide.model.scenario import PLATFORMS
from codex_guide.site.addresses import root_from, url_of
from codex_guide.site.markdown.documents import Embed, PageHeading, Prose, parse_document
from codex_guide.site.markdown.extension import END, START
from codex_guide.site.phrases import Phrases

T = TypeVar("T")

# In the user's temporary folder. Jinja uses an entry only while its source is unchanged.
COMPILED_TEMPLATES = FileSystemBytecodeCache(pattern="codex-guide-%s.cache")
_TEMPLATES = Environment(
    bytecode_cache=COMPILED_TEMPLATES,
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def by_platform(values: Mapping[str, T]) -> list[tuple[T, list[str]]]:
    """Return each distinct value, and the platforms that have it."""
    distinct: list[T] = []
    for value in values.values():
        if value not in distinct:
            distinct.append(value)
    return [(one, [name for name, value in values.items() if value == one]) for one in distinct]


def only_on(platforms: Collection[str], classes: str = "") -> Markup:
    """Return the `class` attribute of an element that only these platforms' readers see."""
    if len(platforms) < len(PLATFORMS):
        classes += " guide-form on-" + " on-".join(platforms)
    return Markup(f' class="{classes.strip()}"' if classes else "")


_TEMPLATES.globals |= {"by_platform": by_platform, "only_on": only_on}


class Place(NamedTuple):
    """The page that a fragment goes on."""

    path: str
    t: Phrases

    @property
    def root(self) -> str:
        return root_from(self.path)

    def link(self, name: str) -> str:
        """Return the address of another page in this language."""
        return _link(self.path, self.t.language, name)

    def markdown_link(self, text: str, name: str) -> str:
        up = "../" * self.path.count("/")
        inside = up.removeprefix("../") if self.path.startswith(f"{self.t.language}/") else None
        return f"[{text}]({up + self.t.language + '/' if inside is None else inside}{name})"

    def render(self, template: str, **values: object) -> str:
        return _TEMPLATES.get_template(template).render(values, place=self, t=self.t)


@lru_cache(maxsize=4096)
def _link(page: str, language: str, name: str) -> str:
    return root_from(page) + url_of(f"{language}/{name}")


class Fragment(NamedTuple):
    # For MkDocs to render: Markdown, which may hold HTML.
    expanded: str
    # For programs to read: Markdown alone.
    markdown: str
    # For the search index.
    blocks: list[Prose | PageHeading]


def from_html(html: str, text: str, markdown: str) -> Fragment:
    # As a character, a tab would be turned into spaces.
    kept = html.strip().replace("\t", "&#9;")
    return Fragment(f"{START}\n{kept}\n{END}", markdown, [Prose(text)])


def from_markdown(place: Place, markdown: str) -> Fragment:
    blocks = parse_document(place.path, markdown).blocks
    return Fragment(markdown, markdown, [each for each in blocks if not isinstance(each, Embed)])


def joined(parts: list[Fragment]) -> Fragment:
    return Fragment(
        "\n\n".join(part.expanded for part in parts),
        "\n\n".join(part.markdown for part in parts),
        [block for part in parts for block in part.blocks],
    )
