"""What a user of MkDocs and Material would try works, and gets nothing past the checks."""

import re

import pytest

HOME, SENTENCE = "docs/en/index.md", "This is the default."
EXTENSIONS = """\
markdown_extensions:
  - def_list
  - footnotes
  - pymdownx.blocks.tab
  - pymdownx.details
  - pymdownx.mark
  - pymdownx.tabbed: {alternate_style: true}
"""


def home(guide, language="en/"):
    guide.build(strict=True)
    return guide.read(f"site/{language}index.html")


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("==a==", "<mark>a</mark>"),
        ('=== "One"\n\n    a\n\n=== "Two"\n\n    b', '<label for="__tabbed_1_2">Two</label>'),
        ("a[^1]\n\n[^1]: Note", '<li id="fn:1">'),
        ("[a](#why){ .md-button }", '<a class="md-button" href="#why">'),
        ("a\n{#here}\n\n[b](#here) [c](#table-files)", '<p id="here">a</p>'),
        ('!!! tip "Title"\n\n    a', '<p class="admonition-title">Title</p>'),
        ('??? tip "Title"\n\n    a', "<summary>Title</summary>"),
        ('```toml title="a.toml" hl_lines="1"\nmodel = "a"\n```', '<span class="hll">'),
        ('```toml error="config.syntax" title="b"\na b\n```', "guide-bad-example"),
        ("[data](../claims.json)", '<a href="../claims.json">data</a>'),
    ],
)
def test_markdown_extensions(guide, markdown, html):
    guide.configure(EXTENSIONS)
    guide.edit(HOME, SENTENCE, markdown)
    assert html in home(guide)


@pytest.mark.parametrize(
    ("settings", "html"),
    [
        ("copyright: Ours alone", "Ours alone"),
        ("site_name: My name", "<title>Permissions - My name</title>"),
        ("extra_css: [mine.css]", 'href="../mine.css"'),
        ("extra_javascript: [mine.js]", 'src="../mine.js"'),
        ("extra: {social: [{icon: material/web, link: 'https://example.org/a'}]}", "md-social"),
        ("markdown_extensions: [toc: {permalink: '§'}]", ">§</a>"),
        ("theme: {name: material, features: [navigation.tabs]}", 'md-tabs__link">\\s*Start here'),
        (
            "theme: {name: material, palette: [{primary: red, toggle: "
            "{icon: material/web, name: Flip}}]}",
            'data-md-color-primary="red".*title="Flip"',
        ),
        (
            "theme: {name: material, features: [content.action.edit]}\n"
            "repo_url: https://example.org/git\nedit_uri: edit/docs/",
            "https://example.org/git/edit/docs/en/index.md",
        ),
    ],
)
def test_settings(guide, settings, html):
    guide.configure(settings)
    assert re.search(html, home(guide), re.DOTALL)


@pytest.mark.parametrize(
    "setting",
    ["use_directory_urls: false", "theme: {name: material, features: [navigation.instant]}"],
)
def test_what_cannot_work_is_refused(guide, setting):
    guide.configure(setting)
    assert re.search("need.*(use_directory_urls|navigation.instant)", guide.failure())


def test_hooks_see_and_change_the_expanded_page_and_the_menu(guide):
    guide.write(
        "hook.py",
        "from mkdocs.structure.nav import Link\n"
        "def on_page_markdown(markdown, page, **_):\n"
        '    return f\'{markdown}\\n\\n*{page.meta.get("mine")} {"a.txt" in markdown}*\'\n'
        "def on_nav(nav, **_):\n"
        "    nav.items.append(Link('Hooked', 'https://example.org/'))\n",
    )
    guide.configure("hooks: [hook.py]")
    guide.edit(HOME, "sources:", "mine: value\nsources:")
    html = home(guide)
    assert "<em>value True</em>" in html and "Hooked" in html


def test_an_overriding_main_html_adds_to_the_guide(guide):
    guide.write(
        "overrides/main.html",
        '{% extends "base.html" %}{% block announce %}Hear ye{% endblock %}'
        '{% block extrahead %}<meta name="mine">{% endblock %}',
    )
    guide.write(
        "overrides/404.html", '{% extends "main.html" %}{% block content %}Lost{% endblock %}'
    )
    guide.edit("mkdocs.yml", "font: false", "font: false, custom_dir: overrides")
    html = home(guide, "zh-CN/")
    wanted = ("Hear ye", 'name="mine"', "guide.css", "guide.js", "guide-search", 'lang="zh-CN"')
    assert [text for text in wanted if text not in html] == []
    assert guide.read("site/404.html").count("Lost") == 3


def test_front_matter(guide):
    guide.edit(HOME, "description: Permissions", 'description: a "b"\ntitle: Mine\nhide: [toc]')
    guide.edit("docs/en/more/versions.md", "# ", "---\nsearch: {exclude: true}\n---\n# ")
    html = home(guide)
    assert "<title>Mine - " in html and 'content="a &quot;b&quot;"' in html
    assert 'data-md-type="toc" hidden' in html
    assert "more/versions" not in guide.read("site/assets/guide/search-en.json")
    guide.edit(HOME, "hide:", "aplies:")
    assert "did you mean `applies`" in guide.failure()


def test_each_language_has_its_own_menu_of_any_shape(guide):
    guide.configure(
        "nav:\n  - My title: index.md\n  - Outer: [start: [more/versions.md]]\n"
        "  - Elsewhere: https://example.org/a\n"
        "theme: {name: material, features: [navigation.footer]}"
    )
    html = home(guide, "zh-CN/")
    menu = html.partition("md-nav--primary")[2].partition("md-sidebar--secondary")[0]
    assert all(title in menu for title in ("My title", "Outer", "Elsewhere", "权限"))
    assert "Start here" not in menu and "Permissions" not in menu
    assert "md-footer__link--next" in html and "md-footer__link--prev" not in html


def test_excluded_pages_and_drafts_are_neither_checked_nor_published(guide):
    guide.write("docs/en/draft.md", "# Draft\n\n::: table none")
    guide.write("docs/notes.md", "no title")
    guide.configure("exclude_docs: notes.md\ndraft_docs: draft.md")
    guide.build(strict=True)
    assert not [path for path in guide.files() if re.search("draft|notes", str(path))]
    guide.edit(HOME, SENTENCE, "[a](draft.md)")
    assert "dead link" in guide.failure()


@pytest.mark.parametrize(
    "setting", ["validation: {omitted_files: info}", "not_in_nav: versions.md"]
)
def test_a_page_may_be_left_out_of_the_menu(guide, setting):
    guide.edit("mkdocs.yml", ", more/versions.md", "")
    guide.configure(setting)
    assert 'href="more/versions/" class="md-nav__link"' not in home(guide)


def test_snippets_are_checked_and_expanded(guide, monkeypatch):
    monkeypatch.chdir(guide.root)
    guide.configure("markdown_extensions: [pymdownx.snippets: {check_paths: true}]")
    guide.write("part.md", "::: table files\n")
    guide.edit(HOME, "::: table files", '--8<-- "part.md"\n\n;--8<-- "escaped.md"')
    html = home(guide)
    assert 'id="table-files"' in html and '--8&lt;-- "escaped.md"' in html
    guide.write("part.md", "::: table files\n\n```toml\na b\n```\n")
    assert "this TOML example does not load" in guide.failure()
    (guide.root / "part.md").unlink()
    assert "docs/en/index.md: Snippet at path" in guide.failure()


# What stands above the content, the margin of each of its lines, and what stands below.
CONTAINERS = {
    "tab": ('=== "A"\n\n', "    ", ""),
    "tab without an empty line": ('=== "A"\n', "    ", ""),
    "tab in an admonition": ('!!! note\n\n    === "A"\n\n', "        ", ""),
    "details": ('???+ note "A"\n\n', "    ", ""),
    "block": ("/// tab | A\n", "", "\n///"),
    "footnote": ("a[^1]\n\n[^1]: b\n\n", "    ", ""),
    "definition": ("Term\n\n:   a\n\n", "    ", ""),
    "list": ("- a\n\n", "  ", ""),
    "quotation": ("> a\n>\n", "> ", ""),
    "HTML": ("<div markdown>\n", "", "\n\n</div>"),
}


def nested(container, text):
    above, margin, below = CONTAINERS[container]
    return above + "\n".join(margin + line for line in text.split("\n")) + below


@pytest.mark.parametrize("container", CONTAINERS)
def test_embeds_work_in_every_container(guide, container):
    guide.configure(EXTENSIONS)

    def table():
        return re.search('<figure class="guide-table".*</figure>', home(guide), re.DOTALL)[0]

    at_top_level = table()
    guide.edit(HOME, "::: table files", nested(container, "Before\n::: table files\nAfter"))
    assert table() == at_top_level
    html = guide.read("site/en/index.html")
    assert "<p>Before</p>" in html and "<p>After" in html and "generated --" not in html


@pytest.mark.parametrize("container", CONTAINERS)
def test_checks_reach_into_every_container(guide, container):
    faults = "Text\n```toml\na b\n```\n\n| a | b |\n|---|---|\n| c | Allowed |\n\n[a](gone.md)"
    guide.edit(HOME, SENTENCE, nested(container, faults))
    report = guide.failure()
    assert all(text in report for text in ("does not load", "types out an outcome", "dead link"))


@pytest.mark.parametrize(
    ("markdown", "fault"),
    [
        ('``` { .toml title="a" }\na b\n```', "does not load"),
        ("``` { #a .toml }\na b\n```", "takes only"),
        ("<div>\n```toml\na b\n```\n</div>", "needs an empty line"),
        ("<div></div>\n| a | b |\n|---|---|\n| c | Yes |", "needs an empty line"),
        ("*Allowed*{ .verdict .verdict--allow }", "verdict in HTML"),
        ("| a | b |\n|---|---|\n| c | Yes[^1] {.a} |", "types out an outcome"),
        ("| a | b |\n|---|---|\n| c | :material-check: |", "types out an outcome"),
        ('![a](../claims.json){ src="https://example.org/a.png" }', "off-site"),
        ("a[^1]\n\n[^1]: [b](gone.md)", "dead link"),
    ],
)
def test_other_spellings_are_checked_too(guide, markdown, fault):
    guide.edit(HOME, SENTENCE, markdown)
    assert fault in guide.failure()
