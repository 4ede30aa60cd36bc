"""Nothing typed is lost unannounced, and no answer outlives the text that it is about."""

import pytest
from playwright.sync_api import expect

from codex_guide.playground.engine.share import links
from codex_guide.playground.engine.sheet import Question, SetupForm, Sheet
from playground.browsing import (
    STORED,
    answer,
    assert_asks_before,
    everyday,
    open_playground,
    settle,
)
from playground.helpers import AUTO, CONFIG

MINE = '# sesame\nsandbox_mode = "danger-full-access"\n'
RULE = 'prefix_rule(["rm"], "forbidden")'
# A table's machine has no such folder, so Codex leaves it out. The reader's is assumed to have it.
MISSING_ROOT = SetupForm(
    files={CONFIG: AUTO + 'sandbox_workspace_write.writable_roots = ["/opt/a"]'}
)
CLAIM = Question("write", "/opt/a/file", exact=True)
CLAIM_LINK = links.encode(Sheet((MISSING_ROOT,), CLAIM, (CLAIM,), (MISSING_ROOT,)))


@pytest.fixture
def working(page, site_url):
    page.goto(site_url + "en/rules/")
    open_playground(page, site_url)
    page.click("#pg-text")
    page.fill("#pg-text", MINE)
    return page


def add_file(page, ending, text):
    page.locator("#pg-more").evaluate("(fold) => (fold.open = true)")
    page.click(f"[data-add$='{ending}']")
    page.fill("#pg-text", text)


def bring_back(page):
    page.get_by_role("button", name="Bring it back").click()


def test_reloading_going_back_and_closing_ask_first(working):
    for script in ("location.reload()", "history.back()", "location.assign('../')"):
        assert_asks_before(working, lambda s=script: working.evaluate(f"setTimeout(() => {s})"))
    assert_asks_before(working, lambda: working.close(run_before_unload=True))
    expect(working.locator("#pg-text")).to_have_value(MINE)


def test_going_forward_asks_too_and_a_question_alone_is_work(page, site_url):
    open_playground(page, site_url)
    page.select_option("#pg-preset", "basic:1")
    page.click("#pg-text")
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog))
    page.goto(site_url + "en/rules/")
    assert dialogs == []
    page.go_back()
    page.click("[name=target]")
    page.keyboard.type("make")
    assert_asks_before(page, lambda: page.evaluate("setTimeout(() => history.forward())"))


def test_the_language_switch_takes_all_the_work_along_and_stores_none(working):
    working.fill("[name=target]", "echo sesame")
    settle(working)
    add_file(working, ".rules", "# removed")
    working.click("#pg-remove")
    add_file(working, "requirements.toml", "# sesame")
    with working.context.expect_page() as opened:
        working.locator("a[hreflang=zh-CN]").first.dispatch_event("click")
    other = opened.value
    assert answer(other) == ["runs-unsandboxed"]
    expect(other.locator("[data-slot=table] h2")).to_have_text("日常操作")
    expect(other.locator("#pg-text")).to_have_value("# sesame")
    expect(other.locator("[name=target]")).to_have_value("echo sesame")
    other.click("#pg-undo button")
    expect(other.locator("#pg-text")).to_have_value("# removed")
    expect(working.locator("#pg-message")).to_contain_text("new tab")
    assert "sesame" not in working.evaluate(STORED) + other.evaluate(STORED)


def test_without_work_the_language_switch_keeps_what_a_link_brought(page, site_url):
    open_playground(page, site_url, f"en/playground/#{CLAIM_LINK}")
    page.locator("a[hreflang=zh-CN]").first.dispatch_event("click")
    page.wait_for_url(f"{site_url}zh-CN/playground/#{CLAIM_LINK}")

    # A click on a row takes the link out of the address.
    settle(page)
    page.click("[data-slot=rows] button")
    with page.context.expect_page() as opened:
        page.locator("a[hreflang=zh-TW]").first.dispatch_event("click")
    assert answer(opened.value) == ["fails-may-ask"]


def test_links_open_beside_the_work(working):
    for selector in (".pg-licences a", "article a[href*=command-line]", "footer a[hreflang]"):
        with working.context.expect_page() as opened:
            working.locator(selector).first.click()
        assert opened.value.evaluate("window.opener") is None
        opened.value.close()
    expect(working.locator("#pg-text")).to_have_value(MINE)


def test_every_replacement_in_a_row_can_be_brought_back(working):
    working.select_option("#pg-preset", "basic:1")
    working.fill("#pg-text", "# second")
    working.evaluate("(link) => (location.hash = link)", CLAIM_LINK)
    expect(working.locator("[name=target]")).to_have_value(CLAIM.target)
    working.fill("#pg-text", "# third")
    files = [
        {"name": "config.toml", "mimeType": "text/plain", "buffer": text}
        for text in (b"# fourth", b"# fifth")
    ]
    working.set_input_files("#pg-file", files)
    expect(working.locator("#pg-undo")).to_contain_text("Earlier versions: 4")
    for text in ("# fourth", "# third", "# second", MINE, "# fifth", "# fourth"):
        bring_back(working)
        expect(working.locator("#pg-text")).to_have_value(text)


def test_removed_files_and_a_dropped_setup_come_back(working):
    add_file(working, ".rules", RULE)
    add_file(working, "requirements.toml", "# limits")
    working.click("#pg-remove")
    working.get_by_role("button", name="Rules", exact=True).click()
    working.click("#pg-remove")
    for text in (RULE, "# limits"):
        bring_back(working)
        expect(working.locator("#pg-text")).to_have_value(text)
    assert everyday(working, "rm -rf") == ["refused-by-rule"]
    expect(working.locator("#pg-undo")).to_be_hidden()

    working.click("#pg-compare")
    working.fill("#pg-text", "# of B")
    working.get_by_role("button", name="Setup A").click()
    working.click("#pg-uncompare")
    bring_back(working)
    working.get_by_role("button", name="Setup B").click()
    expect(working.locator("#pg-text")).to_have_value("# of B")


def test_a_typed_question_outlives_a_click_on_a_row(working):
    working.fill("[name=target]", "make deploy")
    settle(working)
    working.get_by_role("button", name="Run rm -rf build").click()
    working.click("#pg-circumstances summary")
    working.fill("[name=writes]", "/opt/mine")
    working.fill("[name=target]", "make")
    expect(working.locator("[name=writes]")).to_have_value("/opt/mine")
    bring_back(working)
    expect(working.locator("[name=target]")).to_have_value("make deploy")


def test_exactness_ends_with_any_edit(page, site_url):
    def row():
        settle(page)
        return page.locator("[data-slot=rows] .verdict").get_attribute("data-summary")

    def open_claim():
        page.evaluate("(link) => { location.hash = 'use'; location.hash = link }", CLAIM_LINK)
        expect(page.locator("[data-slot=explanation] [data-summary=fails-may-ask]")).to_be_visible()
        page.locator(".pg-fold").evaluate_all("(all) => all.forEach((one) => (one.open = true))")

    open_playground(page, site_url)
    open_claim()
    page.select_option("#pg-preset", "offered:0")
    assert (answer(page), row()) == (["fails-may-ask"], "fails-may-ask")
    for edit in (
        lambda: page.fill("#pg-text", MISSING_ROOT.files[CONFIG] + "\n"),
        lambda: page.fill("[name=command]", "codex --search"),
        lambda: page.click("[data-add$='.rules']"),
    ):
        open_claim()
        edit()
        assert (answer(page), row()) == (["allowed"], "allowed")
        page.click("[data-slot=rows] button")
        assert answer(page) == ["allowed"]
    for edit in (
        lambda: page.fill("[name=target]", "/opt/a/other"),
        lambda: page.check("[name=patch]"),
    ):
        open_claim()
        edit()
        assert (answer(page), row()) == (["allowed"], "fails-may-ask")
