"""The playground's controls. The scripts find them by `name`, `id` and `data-*`."""

from collections.abc import Mapping

from codex_guide.model import CODEX_RELEASE
from codex_guide.model.scenario import HOST_KINDS, REQUIRED_FIELDS
from codex_guide.playground.engine.explanation import SETUP_LETTERS
from codex_guide.playground.engine.nodes import Content, Element, Node, el
from codex_guide.playground.engine.pen import Pen
from codex_guide.playground.engine.scenarios import USER_CONFIG
from codex_guide.playground.engine.view import PLATFORM_NAMES, View

# The files that a reader can add, by the key of their name.
ADDABLE = {
    "project": ".codex/config.toml",
    "profile": "~/.codex/work.config.toml",
    "rules": "~/.codex/rules/default.rules",
    "requirements": "/etc/codex/requirements.toml",
    "other": "notes.txt",
}
# Browsers save form text for session restore, and some send it away to check its spelling.
_PRIVATE = {
    "autocomplete": "off",
    "autocapitalize": "off",
    "autocorrect": "off",
    "spellcheck": "false",
    "translate": "no",
}
_EXAMPLES = {
    "run": "git push",
    "read": "~/.ssh/id_ed25519",
    "write": ".git/config",
    "delete": "src/old.py",
    "rename": "src/old.py",
    "connect": "example.org",
}


def page(t: Pen, presets: Mapping[str, list[str]], config: str, view: View) -> list[Node]:
    """`presets` has the names of the ready-made setups, by group. `view` is for `config`."""
    return [
        el("noscript", el("p.pg-notice", t("needs-scripts"))),
        el(
            "div.pg-columns",
            _setup_side(t, presets, config, view),
            _answer_side(t, view),
            id="pg-columns",
        ),
        _share_dialog(t),
        el("p.pg-unseen", id="pg-announcement", role="status"),
    ]


def _setup_side(t: Pen, presets: Mapping[str, list[str]], config: str, view: View) -> Element:
    groups = [
        el("optgroup", _options({f"{group}:{i}": n for i, n in enumerate(names)}), label=label)
        for group, names in presets.items()
        for label in [t.plain(f"presets.{group}")]
    ]
    picker = el(
        "select",
        el("option", t.plain("presets.choose"), value=""),
        el("optgroup", id="pg-offered", label=t.plain("presets.table"), hidden=True),
        groups,
        id="pg-preset",
        aria_label=t.plain("presets.choose"),
        autocomplete="off",
    )
    letters = [
        _button(t("setup", letter=letter), data_setup=index)
        for index, letter in enumerate(SETUP_LETTERS)
    ]
    return el(
        "section.pg-setup",
        el(
            "div.pg-buttons",
            picker,
            _button(t("open-file"), id="pg-open"),
            el("input", type="file", id="pg-file", multiple=True, hidden=True),
            _button(t("compare"), id="pg-compare"),
            _button(t("share"), id="pg-share"),
        ),
        el(
            "div.pg-buttons",
            letters,
            _button(t("compare.stop"), id="pg-uncompare"),
            id="pg-letters",
            hidden=True,
        ),
        el("p.pg-notice", id="pg-message", role="alert", hidden=True),
        _editor(t, config),
        el(
            "p.pg-note",
            [*t("replaced"), " ", _button(t("undo")), " ", el("span", id="pg-kept")],
            id="pg-undo",
            hidden=True,
        ),
        _more(t, view),
        el("div", view.slots["findings"], data_slot="findings", id="pg-findings"),
        aria_label=t.plain("your-setup"),
    )


def _editor(t: Pen, config: str) -> Element:
    return el(
        "div.pg-editor",
        el("div.pg-tabs", id="pg-tabs", role="group", aria_label=t.plain("files")),
        el(
            "div.pg-path",
            el(
                "input",
                id="pg-path",
                value=USER_CONFIG,
                readonly=True,
                aria_label=t.plain("field.path"),
                **_PRIVATE,
            ),
            _button(t("remove"), id="pg-remove", hidden=True),
        ),
        el(
            "div.pg-text",
            el("div.pg-behind", el("div", id="pg-marks"), el("div", id="pg-numbers"), inert=True),
            el(
                "textarea",
                config,
                id="pg-text",
                wrap="off",
                aria_labelledby="pg-path",
                placeholder=t.plain("paste-here"),
                **_PRIVATE,
            ),
        ),
    )


def _more(t: Pen, view: View) -> Element:
    adders = [_button(["+ ", *t(f"file.{key}")], data_add=path) for key, path in ADDABLE.items()]
    levels = {level: t.plain(f"trust.{level or 'none'}") for level in ("", "trusted", "untrusted")}
    folders = [
        _field(t, name, _input(name, placeholder))
        for name, placeholder in view.placeholders.items()
    ]
    return el(
        "details.pg-fold",
        el("summary", t("more")),
        el("p.pg-buttons", adders),
        el("p.pg-buttons", id="pg-other-files"),
        el(
            "div.pg-fields",
            _field(t, "command", _input("command", "codex --sandbox read-only"), ".pg-wide"),
            _field(t, "trust", el("select", _options(levels), id="pg-trust", autocomplete="off")),
            _field(t, "platform", _select("platform", PLATFORM_NAMES)),
            folders,
            _check(t, "git", is_checked=True),
            id="pg-machine",
        ),
        id="pg-more",
    )


def _answer_side(t: Pen, view: View) -> Element:
    # The findings are under the editor, near the lines that they name.
    slots = [el("div", view.slots[n], data_slot=n) for n in view.slots if n != "findings"]
    return el(
        "section.pg-answers",
        _question(t),
        el(
            "p.pg-status",
            el("span", t("modelled", release=CODEX_RELEASE)),
            el(
                "label",
                t("loading"),
                el("progress", id="pg-progress", max=1, value=0),
                id="pg-loading",
                hidden=True,
            ),
        ),
        el(
            "div.pg-notice",
            el("p", id="pg-problem-text", role="alert"),
            _button(t("retry"), id="pg-retry"),
            id="pg-problem",
            hidden=True,
        ),
        el("div", slots, id="pg-slots", tabindex=-1),
        aria_label=t.plain("answers"),
    )


def _question(t: Pen) -> Element:
    ops = [
        el("option", t.plain(f"op.{op}"), value=op, data_example=_EXAMPLES.get(op, ""))
        for op in sorted(REQUIRED_FIELDS, key=lambda op: op != "run")
    ]
    kinds = {kind: t.plain(f"resolves.{kind or 'auto'}") for kind in ("", *HOST_KINDS)}
    target = _lines("target", _EXAMPLES["run"])
    target.attributes.update({"aria-label": t.plain("field.target"), "enterkeyhint": "go"})
    return el(
        "div.pg-question",
        el("h2", t("ask")),
        el(
            "div.pg-ask",
            el("select", ops, name="op", aria_label=t.plain("action"), autocomplete="off"),
            el("span", target, data_ops=" ".join(_EXAMPLES)),
        ),
        _only_for("rename", _field(t, "to", _input("to", "src/new.py"))),
        el(
            "details.pg-fold",
            el("summary", t("circumstances")),
            el(
                "div.pg-fields",
                _check(t, "escalate"),
                _only_for("write delete rename", _check(t, "patch")),
                _check(t, "accepts"),
                _only_for("run", _field(t, "writes", _lines("writes", "~/.cache/uv"))),
                _only_for("run", _field(t, "connects", _lines("connects", "example.org"))),
                _only_for("run connect", _field(t, "resolves", _select("resolves", kinds))),
            ),
            id="pg-circumstances",
        ),
        id="pg-question",
    )


def _share_dialog(t: Pen) -> Element:
    return el(
        "dialog.pg-dialog",
        el("h2", t("share.title"), id="pg-share-title", tabindex=-1, autofocus=True),
        el("p", t("share.intro")),
        el("div", id="pg-preview"),
        el("input", id="pg-link", readonly=True, aria_label=t.plain("share.link"), **_PRIVATE),
        el(
            "p.pg-buttons",
            el("button.pg-button.pg-button--main", t("share.copy"), type="button", id="pg-copy"),
            _button(t("share.close"), id="pg-close"),
            el("span", id="pg-copied", role="status"),
        ),
        id="pg-dialog",
        aria_labelledby="pg-share-title",
    )


def _button(content: Content, **attributes: str | int | bool) -> Element:
    return el("button.pg-button", content, type="button", **attributes)


def _field(t: Pen, name: str, control: Element, classes: str = "") -> Element:
    return el(f"label.pg-field{classes}", el("span", t(f"field.{name}")), control)


def _check(t: Pen, name: str, is_checked: bool = False) -> Element:
    box = el("input", type="checkbox", name=name, checked=is_checked, autocomplete="off")
    return el("label.pg-check.pg-wide", box, el("span", t(f"field.{name}")))


def _input(name: str, placeholder: str) -> Element:
    return el("input", name=name, placeholder=placeholder, **_PRIVATE)


def _lines(name: str, placeholder: str) -> Element:
    return el("textarea", name=name, rows=1, placeholder=placeholder, **_PRIVATE)


def _select(name: str, choices: Mapping[str, str]) -> Element:
    return el("select", _options(choices), name=name, autocomplete="off")


def _options(choices: Mapping[str, str]) -> list[Element]:
    return [el("option", text, value=value) for value, text in choices.items()]


def _only_for(ops: str, field: Element) -> Element:
    field.attributes["data-ops"] = ops
    if "run" not in ops.split():
        field.attributes["hidden"] = ""
    return field
