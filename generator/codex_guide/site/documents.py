"""Parse one Markdown page into blocks to show, and facts to check."""

import posixpath
import re
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import yaml
from markdown_it.token import Token

from codex_guide.claims.entries import suggestion
from codex_guide.claims.records import Problem
from codex_guide.model.verdict import Location
from codex_guide.site.addresses import root_from, url_of
from codex_guide.site.markup import MARKDOWN, plain_text
from codex_guide.text.wording import LANGUAGES

EMBED_KINDS = ("table", "config", "documented", "flow", "generated")
_TEXT_KEYS = ("description", "applies", "not_for", "nav_title")
_LIST_KEYS = ("keywords", "sources", "hide")
_HEADING_ID = re.compile(r"\s*\{\s*#([\w.-]+)\s*\}$")
# The C loader is ten times as fast, but not every PyYAML wheel has it.
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Prose(NamedTuple):
    html: str
    # For the search index.
    text: str


class Section(NamedTuple):
    """A heading."""

    html: str
    text: str
    id: str
    level: int
    line: int
    # One that repeats another page's title must not compete with that page in search.
    is_searched: bool = True


class Embed(NamedTuple):
    kind: str
    name: str
    line: int

    def __str__(self) -> str:
        return f"::: {self.kind} {self.name}"


class Fence(NamedTuple):
    info: str
    text: str
    line: int


class TypedTable(NamedTuple):
    """A Markdown table."""

    # Those beside a row's heading, each as its line and its text.
    cells: list[tuple[int, str]]
    last_line: int


class Link(NamedTuple):
    # Relative to `docs/`.
    target: str
    anchor: str
    line: int


@dataclass
class Document:
    # Relative to `docs/`, such as `en/recipes/commit.md`.
    path: str
    source: str
    # Front matter: each text as written and as HTML, each list, and the line of each key.
    texts: dict[str, str] = field(default_factory=dict)
    html: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    key_lines: dict[str, int] = field(default_factory=dict)
    # As plain text.
    description: str = ""
    body_line: int = 1
    blocks: list[Prose | Section | Embed] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    tables: list[TypedTable] = field(default_factory=list)
    raw_html: list[tuple[int, str]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    # The writer's own words, each with its first line.
    passages: list[tuple[int, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def is_translated(self) -> bool:
        return self.path.partition("/")[0] in LANGUAGES

    @property
    def language(self) -> str:
        return self.path.partition("/")[0] if self.is_translated else "en"

    @property
    def name(self) -> str:
        """The path that a page's translations share."""
        return self.path.removeprefix(f"{self.language}/")

    @property
    def sections(self) -> list[Section]:
        return [block for block in self.blocks if isinstance(block, Section)]

    @property
    def embeds(self) -> list[Embed]:
        return [block for block in self.blocks if isinstance(block, Embed)]

    @property
    def has_playground(self) -> bool:
        return any(embed[:2] == ("generated", "playground") for embed in self.embeds)

    @property
    def title(self) -> str:
        return next((s.text for s in self.sections if s.level == 1), self.name)

    def problem(self, line: int, message: str) -> Problem:
        return Problem(Location(f"docs/{self.path}", line), message)


def parse_document(path: str, source: str) -> Document:
    document = Document(path, source)
    _Reader(document).read(MARKDOWN.parse(source))
    return document


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._pending: list[Token] = []

    def read(self, tokens: list[Token]) -> None:
        stream = iter(tokens)
        line = 1
        for token in stream:
            line = token.map[0] + 1 if token.map else line
            if token.type == "front_matter":
                self._front_matter(token)
            elif token.type == "embed":
                self._embed(token.content.split(), line)
            elif token.type == "heading_open":
                self._heading(int(token.tag[1]), next(stream), line)
                next(stream)
            else:
                self._note(token, line)
                self._pending.append(token)
        self._end_prose()

    def _complain(self, line: int, message: str) -> None:
        self._document.problems.append(self._document.problem(line, message))

    def _note(self, token: Token, line: int) -> None:
        if token.type == "fence":
            self._document.fences.append(Fence(token.info.strip(), token.content, line))
            line += 1
        elif token.type == "html_block":
            self._document.raw_html.append((line, token.content))
        if token.content:
            self._document.passages.append((line, token.content))
        for child in token.children or ():
            line += child.type.endswith("break")
            if child.type == "html_inline":
                self._document.raw_html.append((line, child.content))
            if attribute := {"link_open": "href", "image": "src"}.get(child.type):
                child.attrs[attribute] = self._address(str(child.attrs[attribute]), line)

    def _address(self, written: str, line: int) -> str:
        """Note a link inside the site, and give its published address."""
        if re.match(r"[a-zA-Z][\w+.-]*:|//", written):
            return written
        path, parts = self._document.path, urlsplit(written)
        joined = posixpath.join(posixpath.dirname(path), unquote(parts.path))
        target = posixpath.normpath(joined) if parts.path else path
        self._document.links.append(Link(target, unquote(parts.fragment), line))
        return written.replace(parts.path, root_from(path) + url_of(target), bool(parts.path))

    def _end_prose(self) -> None:
        if self._pending:
            words = (plain_text(t) if t.children else t.content for t in self._pending)
            prose = Prose(_render(self._pending), " ".join(filter(None, words)))
            self._document.blocks.append(prose)
            self._document.tables += _typed_tables(self._pending)
            self._pending = []

    def _embed(self, words: list[str], line: int) -> None:
        if len(words) != 2 or words[0] not in EMBED_KINDS:
            self._complain(line, f"write `::: KIND NAME`; the kinds are {', '.join(EMBED_KINDS)}")
            return
        self._end_prose()
        self._document.blocks.append(Embed(words[0], words[1], line))

    def _heading(self, level: int, inline: Token, line: int) -> None:
        self._end_prose()
        given = _HEADING_ID.search(inline.content)
        if given:
            inline = MARKDOWN.parseInline(inline.content[: given.start()])[0]
        elif level > 1 and self._document.is_translated:
            self._complain(line, "this section needs an `{#id}`, the same in every language")
        self._note(inline, line)
        text = plain_text(inline)
        slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        anchor = given[1] if given else "title" if level == 1 else slug
        mark = f'<a class="headerlink" href="#{anchor}" aria-label="{escape(text)}">¶</a>'
        html = f'<h{level} id="{anchor}">{_render([inline])}{mark * (level > 1)}</h{level}>\n'
        self._document.blocks.append(Section(html, text, anchor, level, line))

    def _front_matter(self, token: Token) -> None:
        self._document.body_line = (token.map or [0, 0])[1] + 1
        try:
            node = yaml.compose(token.content, _YAML_LOADER)
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            line = mark.line + 2 if mark else 1
            self._complain(line, f"the front matter is not YAML: {cause}; try quoting the value")
            return
        if node is not None and not isinstance(node, yaml.MappingNode):
            self._complain(2, "the front matter must be `key: value` lines")
        elif node is not None:
            for key, value in node.value:
                self._front_matter_key(str(key.value), value, key.start_mark.line + 2)

    def _front_matter_key(self, key: str, node: yaml.Node, line: int) -> None:
        self._document.key_lines[key] = line
        is_list = isinstance(node, yaml.SequenceNode)
        if key in _TEXT_KEYS and isinstance(node, yaml.ScalarNode):
            inline = MARKDOWN.parseInline(node.value)[0]
            self._note(inline, line)
            self._document.texts[key] = node.value
            self._document.html[key] = _render([inline])
            if key == "description":
                self._document.description = plain_text(inline)
        elif key in _LIST_KEYS and is_list and all(isinstance(i.value, str) for i in node.value):
            self._document.lists[key] = [item.value for item in node.value]
        elif key in _TEXT_KEYS + _LIST_KEYS:
            kind = "text" if key in _TEXT_KEYS else "a list of text"
            self._complain(line, f"`{key}` must be {kind}; quote text that holds `: ` or `[`")
        else:
            near = suggestion(key, _TEXT_KEYS + _LIST_KEYS)
            self._complain(line, f"unknown front matter key `{key}`{near}")


def _typed_tables(tokens: list[Token]) -> list[TypedTable]:
    tables: list[TypedTable] = []
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.type == "table_open" and before.map:
            tables.append(TypedTable([], before.map[1]))
        elif token.type == "td_open" and before.type != "tr_open" and after.map:
            tables[-1].cells.append((after.map[0] + 1, plain_text(after)))
    return tables


def _render(tokens: list[Token]) -> str:
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
