"""The `::: generated` parts, which come from the model and the data and so cannot drift."""

from collections import Counter
from collections.abc import Callable, Iterator
from string import Formatter

from codex_guide.advice.check.causes import GENERAL_FIXES, KINDS, causes_of, fix_key
from codex_guide.advice.finding import SEVERITIES
from codex_guide.model import CODEX_RELEASE, RELEASES
from codex_guide.model.release.schema import PERMISSION_REQUIREMENTS, PERMISSION_SETTINGS
from codex_guide.model.release.shapes import Either, ListOf, Shape, TableOf, describe
from codex_guide.playground.builder_form import builder_html
from codex_guide.playground.embed import playground_html
from codex_guide.report.markdown import code_span, markdown_table
from codex_guide.report.wording import LANGUAGES
from codex_guide.site.fragments import Fragment, Place, from_html, from_markdown
from codex_guide.site.guide import Guide
from codex_guide.site.pages.differences import platforms_fragment, versions_fragment
from codex_guide.site.tables.periods import newer_summaries

# The page that explains a setting of config.toml. Requirements are all explained on one page.
_SETTING_PAGES = {
    "sandbox_mode": "workspace-write.md",
    "approval_policy": "approvals.md",
    "approvals_reviewer": "auto-review.md",
    "sandbox_workspace_write": "writable-paths.md",
    "default_permissions": "permission-profiles.md",
    "permissions": "permission-profiles.md",
    "features": "network-switches.md",
    "web_search": "proxy-limits.md",
    "allow_login_shell": "rules.md",
    "windows": "platforms.md",
}


def _settings(place: Place, _guide: Guide) -> str:
    t = place.t
    header = [str(t("site.settings.key")), str(t("site.settings.values"))]
    parts = ["## `config.toml` {#config}"]
    for key, shape in PERMISSION_SETTINGS.items():
        more = place.markdown_link(str(t("site.more")), _SETTING_PAGES.get(key, "config-layers.md"))
        parts += [
            f"### `{key}` {{#{key}}}",
            f"{t(f'setting.{key}').markdown} {more}",
            markdown_table(header, _setting_rows(key, shape)),
        ]
    rows = (row for item in PERMISSION_REQUIREMENTS.items() for row in _setting_rows(*item))
    more = place.markdown_link(str(t("site.more")), "administrators.md")
    parts += [
        "## `requirements.toml` {#requirements}",
        f"{t('site.settings.requirements').markdown} {more}",
        markdown_table(header, rows),
    ]
    return "\n\n".join(parts)


def _setting_rows(key: str, shape: Shape) -> Iterator[list[str]]:
    """Yield a row for each key that takes a plain value."""
    if isinstance(shape, Either):
        for option in shape.options:
            yield from _setting_rows(key, option)
    elif isinstance(shape, TableOf):
        for name, field in shape.fields.items():
            yield from _setting_rows(f"{key}.{name}", field)
        if shape.others:
            yield from _setting_rows(f"{key}.<…>", shape.others)
    elif isinstance(shape, ListOf) and isinstance(shape.item, TableOf | Either):
        yield from _setting_rows(f"{key}[]", shape.item)
    else:
        values = describe(shape)
        choices = [values] if values.startswith("[") else values.split(" | ")
        yield [code_span(key), " ".join(map(code_span, choices))]


def _findings(place: Place, _guide: Guide) -> str:
    t = place.t
    parts = []
    for severity in SEVERITIES:
        parts += [
            f"## {t(f'severity.{severity}').markdown} {{#{severity}}}",
            t(f"severity.{severity}.meaning").markdown,
        ]
        for code, kind in sorted(KINDS.items()):
            if kind.severity == severity:
                more = place.markdown_link(str(t("site.more")), kind.page)
                parts += [
                    f"### {t(f'finding.{code}.title').markdown} {{#{code}}}",
                    f"`{code}` · {more}",
                    *_causes_and_fixes(place, code),
                ]
    return "\n\n".join(parts)


def _causes_and_fixes(place: Place, code: str) -> Iterator[str]:
    def worded(key: str) -> str:
        """Word a message with a capitalised name for each thing that the command fills in."""
        text = place.t.messages.get(key, "")
        names = {name: name.upper() for _, name, _, _ in Formatter().parse(text) if name}
        return place.t(key, **names).markdown

    # These are other findings' mistakes, met in other circumstances.
    if code in ("masked-mistake", *GENERAL_FIXES):
        yield worded(f"finding.{code}.about")
    if code in GENERAL_FIXES:
        yield worded(GENERAL_FIXES[code])
    label = worded("findings.fix")
    items = [
        f"- {worded(cause)}<br>**{label}** {worded(fix_key(code, cause))}"
        for cause in causes_of(code, place.t.messages)
    ]
    yield "\n\n".join(items)


def _glossary(place: Place, guide: Guide) -> str:
    t = place.t
    others = [language for language in LANGUAGES if language != t.language]
    parts = []
    for term in guide.glossary.terms:
        if term.page:
            names = " · ".join(f'<span lang="{name}">{term.words[name]}</span>' for name in others)
            more = place.markdown_link(str(t("site.more")), term.page)
            parts += [
                f"## {term.words[t.language]} {{#{term.name}}}",
                f'<p class="guide-term">{names}</p>',
                f"{t(f'glossary.{term.name}').markdown} {more}",
            ]
    return "\n\n".join(parts)


def _statistics(place: Place, guide: Guide) -> str:
    cells = guide.checked.values()
    levels = Counter(cell.level for cell in cells)
    figures = {
        "release": CODEX_RELEASE,
        "confirmed": f"{RELEASES['confirmed_from']} – {CODEX_RELEASE}",
        "claims": len(cells),
        **{level: levels[level] for level in ("observed", "wine", "modelled")},
        "sources": len(guide.claims.sources),
        "releases": place.t.list(guide.evidence) or "–",
        "unfilled": sum(bool(cell.record and cell.releases_due) for cell in cells),
        "newer": " · ".join(map(str, newer_summaries(place.t, cells))) or "–",
    }
    rows = ([str(place.t(f"site.statistics.{key}")), str(value)] for key, value in figures.items())
    return markdown_table([str(place.t(f"site.statistics.{key}")) for key in ("what", "now")], rows)


def _playground(place: Place, guide: Guide) -> Fragment:
    html = guide.memo.call(place.path, playground_html, place.t, guide.claims, place.root)
    return from_html(html, "", place.t("site.playground.in-markdown").markdown)


def _builder(place: Place, _guide: Guide) -> Fragment:
    html = builder_html(place.t, place.root)
    return from_html(html, "", place.t("builder.in-markdown").markdown)


def _written_as_markdown(
    write: Callable[[Place, Guide], str],
) -> Callable[[Place, Guide], Fragment]:
    def generate(place: Place, guide: Guide) -> Fragment:
        return guide.memo.call((place.path, write), from_markdown, place, write(place, guide))

    return generate


GENERATED: dict[str, Callable[[Place, Guide], Fragment]] = {
    "versions": versions_fragment,
    "platforms": platforms_fragment,
    "settings": _written_as_markdown(_settings),
    "findings": _written_as_markdown(_findings),
    "glossary": _written_as_markdown(_glossary),
    "statistics": _written_as_markdown(_statistics),
    "playground": _playground,
    "builder": _builder,
}
# Those that state what Codex does. Their pages say when the lab's runs are over 90 days old.
AGEING = ("versions", "platforms", "settings")
