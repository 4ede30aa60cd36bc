"""Break the guide in each way that the gate knows, and read what the writer is told."""

import pytest

CLAIMS = "docs/claims/small.toml"
EVERY_HOME = "docs/*/index.md"
EXAMPLE = '```toml\napproval_policy = "never"'
LABELS = "locales/zh_CN/LC_MESSAGES/labels.po"

# File, old text, new text, and what the report must say.
BREAKS = {
    "wrong expectation": (
        CLAIMS,
        '["deny", "deny"]',
        '["deny", "allow"]',
        ["small.toml:17: claim `files/2/2`", "expected allow, got deny", "[path.", ".git"],
    ),
    "outside the model": (
        CLAIMS,
        "[setups.strict]",
        '[setups.strict]\nrules = "x = 1.5"',
        ["small.toml:14: claim `files/1/1`", "expected deny, got unknown"],
    ),
    "no expectation": (
        CLAIMS,
        'expect = ["deny", "allow"]',
        "",
        ["small.toml:11: claim `files/1` has no `expect`"],
    ),
    "missing claim": (
        EVERY_HOME,
        "table files",
        "table filse",
        ["docs/en/index.md:10: `filse` is missing", "did you mean `files`"],
    ),
    "unused claim": (EVERY_HOME, "::: table files", "", ["small.toml:8: no page uses this table"]),
    "malformed embed": (
        EVERY_HOME,
        "::: config auto",
        "::: config",
        ["index.md:14: write `::: KIND"],
    ),
    "missing source": (EVERY_HOME, "[manual]", "[manul]", ["index.md:3: `manul` is missing"]),
    "example with bad syntax": (
        "docs/en/index.md",
        '"never"',
        '"never"\nmodel = ',
        ["docs/en/index.md:18: this TOML example does not load", 'error="config.syntax"'],
    ),
    "example with a retired value": (
        "docs/zh-CN/index.md",
        '"never"',
        '"untrusted"',
        ["zh-CN/index.md:17:", "retired-untrusted"],
    ),
    "example inside an admonition": (
        "docs/en/index.md",
        "This is the default.",
        "!!! note\n\n    ```TOML\n    a b\n    ```",
        ["docs/en/index.md:11: this TOML example does not load"],
    ),
    "bad requirements": (
        "docs/en/index.md",
        EXAMPLE,
        '```toml requirements\nallowed_sandbox_modes = "x"',
        ["docs/en/index.md:17: this TOML example does not load"],
    ),
    "bad example that loads": (
        "docs/en/index.md",
        "```toml",
        '```toml error="config.syntax"',
        ["index.md:16: this bad example should give `config.syntax`, but it loads"],
    ),
    "bad example with another error": (
        "docs/en/index.md",
        EXAMPLE,
        '```toml error="config.retired-untrusted"\na b',
        ["but it gives `config.syntax`"],
    ),
    "misspelt fence mark": ("docs/en/index.md", "```toml", "```toml requirement", ["takes only"]),
    "setup that is not clean": (
        CLAIMS,
        """config = 'sandbox_mode = "workspace-write"'""",
        'clean = true\nconfig = """\nsandbox_mode = "workspace-write"\nnetwork_access = true"""',
        ["small.toml:1: setup `auto` is not clean on linux: [misplaced-key]"],
    ),
    "section in one language": (
        "docs/zh-CN/index.md",
        "## 权限 {#why}",
        "",
        ["docs/zh-CN/index.md: section `{#why}` is missing; docs/en/index.md:12 has it"],
    ),
    "section without an id": (
        "docs/en/index.md",
        " {#why}",
        "",
        ["index.md:12: this section needs"],
    ),
    "table in one language": (
        "docs/zh-TW/index.md",
        "::: table files",
        "",
        ["docs/zh-TW/index.md: `::: table files` is missing"],
    ),
    "table only in a code block": (
        "docs/en/index.md",
        "::: table files",
        "```\n::: table files\n```",
        ["docs/en/index.md: `::: table files` is missing"],
    ),
    "message in one language": (
        LABELS,
        "label.small",
        "label.other",
        ["zh_CN/LC_MESSAGES/labels.po: message `label.small` is missing"],
    ),
    "empty message": (LABELS, "权限", "", ["message `label.small` is missing"]),
    "message with another parameter": (LABELS, "权限", "{x}", ["labels.po:1:", "other parameters"]),
    "message with a stray brace": (LABELS, "权限", "{", ["labels.po:1:", "stray brace"]),
    "broken catalog": (LABELS, "msgstr", "what", ["labels.po:2: not a catalog"]),
    "message with no closing quote": (LABELS, '权限"', "权限", ["labels.po:2: not a catalog"]),
    "message with no quotes": (LABELS, '"权限"', "权限权限", ["labels.po:2: not a catalog"]),
    "label in no language": (CLAIMS, '"small"', '"big"', ["small.toml:1: message `label.big`"]),
    "own word in no language": (
        "locales/*/*/site.po",
        '"site.sources"',
        '"site.x"',
        ["`site.sources` is missing in every"],
    ),
    "frame word in no language": (
        "locales/*/*/site.po",
        '"site.skip"',
        '"site.x"',
        ["`site.skip` is missing in every"],
    ),
    "Simplified in zh-TW": (
        "docs/zh-TW/index.md",
        "這是預設的設定。",
        "第一行\n這是设定。",
        ["docs/zh-TW/index.md:9: 设 is a Simplified character", "write 設"],
    ),
    "Traditional in zh-CN": (
        "docs/zh-CN/index.md",
        "这是",
        "這是",
        ["zh-CN/index.md:8: 這 is a Traditional character"],
    ),
    "Traditional in a catalog": (LABELS, "权限", "權限", ["labels.po:1: 權 is a Traditional"]),
    "the other region's word": (
        "docs/zh-TW/index.md",
        "預設",
        "默認",
        ["index.md:8: 默認 is not the zh-TW word", "write 預設"],
    ),
    "a word with several meanings": (
        "docs/zh-TW/index.md",
        "預設",
        "代理",
        ["index.md:8: 代理 is not", "write AI 代理 (agent) or 沙盒 Proxy (network proxy) or"],
    ),
    "a word with several meanings in a catalog": (
        LABELS,
        "权限",
        "方案",
        ["labels.po:1: 方案 is not", "write 配置方案 (config profile) or 权限方案"],
    ),
    "an old word that holds a right one": (
        LABELS,
        "权限",
        "权限配置方案",
        ["labels.po:1: 权限配置方案 is not", "write 权限方案"],
    ),
    "dead link": ("docs/en/index.md", "more/versions", "versions", ["index.md:20: dead link"]),
    "dead anchor": ("docs/en/index.md", "#list", "#lost", ["index.md:20:", "has no `#lost`"]),
    "off-site image": (
        "docs/en/index.md",
        "This is",
        "![x](https://example.org/x.png)",
        ["index.md:8:", "off-site"],
    ),
    "broken front matter": (
        "docs/en/index.md",
        ": Permissions",
        ": a: b",
        ["index.md:2: the front matter is not YAML"],
    ),
    "page in the menu only": ("mkdocs.yml", "index.md", "index.md, gone.md", ["lists gone.md"]),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_fault_fails_the_build_and_says_where(guide, name):
    *edit, wanted = BREAKS[name]
    guide.edit(*edit)
    report = guide.failure()
    assert [text for text in wanted if text not in report] == [], report
    assert not guide.site.exists()


def test_a_page_missing_in_one_language(guide):
    (guide.root / "docs/zh-CN/more/versions.md").unlink()
    assert "docs/zh-CN/more/versions.md: this page is missing" in guide.failure()


def test_a_page_in_another_encoding(guide):
    page = guide.root / "docs/zh-TW/index.md"
    page.write_bytes(page.read_text("utf-8").encode("big5"))
    assert "docs/zh-TW/index.md:2: not UTF-8" in guide.failure()


def test_contradicting_evidence(guide):
    guide.observe("files/2/2", "allow", message="it worked")
    report = guide.failure()
    assert "small.toml:17" in report and "disagrees: expected deny, got allow" in report
    assert "it worked" in report


def test_damaged_evidence(guide):
    guide.observe("files/2/2", "deny")
    guide.edit("docs/evidence/*.jsonl", '"deny"', '"deny')
    assert ".jsonl:2: not evidence" in guide.failure()


def test_every_fault_is_listed_at_once(guide):
    names = ["wrong expectation", "Traditional in zh-CN", "dead anchor", "empty message"]
    for name in names:
        guide.edit(*BREAKS[name][:3])
    report = guide.failure()
    assert "The guide has 4 problems" in report
    assert all(BREAKS[name][3][0] in report for name in names)


@pytest.mark.parametrize("file", [CLAIMS, "locales/zh_TW/LC_MESSAGES/site.po"])
def test_a_file_that_does_not_parse_is_one_fault(guide, file):
    guide.write("docs/claims/more.toml", '[setups.child]\nextends = "auto"\n')
    guide.write(file, guide.read(file) + "\nbroken = [\n")
    report = guide.failure()
    assert f"The guide has 1 problem:\n{file}:" in report, report


def test_what_looks_like_a_fault_and_is_not(guide):
    guide.edit("docs/en/index.md", EXAMPLE, '```toml error="config.syntax"\na b')
    guide.edit("docs/zh-TW/index.md", "這是預設的設定。", "平台的用戶端核准了 `设定`。")
    guide.edit("docs/zh-TW/index.md", "sources:", "keywords: [默认]\nsources:")
    guide.write("docs/maintainers/notes.md", "# Notes\n\n## No id\n\n```toml\na b\n```\n")
    guide.build(strict=True)
