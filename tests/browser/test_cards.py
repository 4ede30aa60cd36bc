"""The card behind each verdict: what every one says, and how one opens."""

import json
import re
from html import unescape
from urllib.parse import urldefrag, urljoin

import pytest
from playwright.sync_api import expect

from codex_guide.lab.inside.job import JUSTIFICATION

HOMES = ("", "zh-CN/", "en/")
# Written out, so that this does not depend on the list by which the cards are marked.
LAB_WORDS = re.compile(
    r"(?i)scripted|written-by-the-agent|the lab made|test host|Reached from outside"
    r"|The tool was called|\[an image\]|Nothing to add|^(live|cached|indexed|disabled)$",
    re.MULTILINE,
)


@pytest.fixture(scope="module")
def claims(site_folder):
    return {
        each["id"]: each
        for each in json.loads((site_folder / "claims.json").read_bytes())["claims"]
    }


DRAW_ALL = """async (addresses) => {
  const { drawCard } = await import("/guide/assets/guide/card-markup.js");
  const cards = await Promise.all(addresses.map((each) => drawCard(new URL(each, location))));
  return cards.map((card) => card.innerHTML.replaceAll(`${location.origin}/guide`, ""));
}"""


def drawn(page, addresses):
    """The HTML of some cards. Their addresses start at the page's folder."""
    return page.evaluate(DRAW_ALL, addresses)


def address_of(claim, release=""):
    return f"cards/{claim.partition('/')[0]}.html?release={release}#{claim}"


@pytest.fixture(scope="module")
def cards(browser, site_url, claims):
    """By the language's folder, then by claim."""
    found = {}
    with browser.new_page() as page:
        for home in HOMES:
            page.goto(site_url + home)
            found[home] = dict(zip(claims, drawn(page, [*map(address_of, claims)]), strict=True))
    return found


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_every_observed_card_says_what_was_sent_and_seen_and_how_to_rerun_it(cards, claims):
    for own in cards.values():
        for name, html in own.items():
            claim = claims[name]
            if claim["level"] == "modelled":
                assert not re.search("<samp>|<kbd>|guide-why__seen", html), name
                continue
            assert f"verify --check {name}</kbd>" in html
            seen = re.search('guide-why__seen">(.*?)</p>', html)[1]
            # Without output: what was found, and that there was none.
            assert seen.count("<span>") >= (1 if "<samp>" in html else 2), name
            action = claim["scenario"]["action"]
            is_called = claim["expect"] != "invalid" and action["op"] not in ("start", "search")
            assert '<pre lang="en"><b>' in html or not is_called, name
            if is_called and "command" in action:
                assert f"cmd: {action['command']}" in text_of(html), name


def test_no_card_gives_the_labs_words_as_codexs(cards):
    outputs = [
        (name, output)
        for own in cards.values()
        for name, html in own.items()
        for output in re.findall("(?s)<samp>(.*?)</samp>", html)
    ]
    assert sum("<mark>" in output for _, output in outputs) > 300
    unmarked = ((name, re.sub("<mark>.*?</mark>", "", output)) for name, output in outputs)
    assert [name for name, output in unmarked if LAB_WORDS.search(output)] == []
    assert [name for name, output in outputs if re.search("(?m)^(Fontconfig|wine:)", output)] == []


def test_a_card_leads_with_the_verdict_and_the_output_of_any_release_that_was_run(
    page, site_url, claims
):
    runs = [
        (name, release, record)
        for name, claim in claims.items()
        for release, record in claim["evidence"].items()
        if claim["scenario"]["action"]["op"] != "search"
    ]
    page.goto(site_url + "en/")
    pages = drawn(page, [address_of(name, release) for name, release, _ in runs])
    tones = {"ask": {"ask"}, "deny": {"deny"}, "invalid": {"invalid"}}
    for (name, release, record), html in zip(runs, pages, strict=True):
        tone = re.search(r"verdict--(\w+)", html)[1]
        assert tone in tones.get(record["outcome"], {tone} - {"ask", "invalid"}), (name, release)
        output = "".join(re.findall("(?s)<samp>(.*?)</samp>", html))
        said = [line for line in record["message"].split("\n") if line != JUSTIFICATION]
        assert text_of(output) == "\n".join(said).lstrip("\n"), (name, release)


@pytest.mark.parametrize("platform", ["linux", "windows"])
def test_an_older_releases_verdict_opens_its_own_card(page, site_url, platform):
    page.goto(site_url + "en/deleting/")
    page.select_option("select[name=platform]", platform)
    page.select_option("select[name=release]", "0.147.0")
    verdict = page.locator(".guide-then:visible a.verdict").first
    verdict.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".verdict").first).to_have_text(verdict.inner_text())
    expect(dialog).to_contain_text("Observed with Codex 0.147.0 on Linux")
    expect(dialog.locator("kbd")).to_contain_text("--release 0.147.0")


@pytest.mark.parametrize("name", ["versions", "platforms"])
def test_each_verdict_in_a_list_of_differences_has_a_card_that_says_the_same(page, site_url, name):
    page.goto(f"{site_url}en/{name}/")
    shown = page.locator(".guide-periods .verdict").evaluate_all(
        "(links) => links.map((link) => [link.href, link.className])"
    )
    assert len(shown) > 20
    for (address, tone), html in zip(shown, drawn(page, [a for a, _ in shown]), strict=True):
        # A list words an older record, which cannot say whether the model knows that it works.
        assert (
            tone.replace("starts", "allow")
            == re.search('class="(verdict [^"]*)"', html.replace("--starts", "--allow"))[1]
        ), address


def test_every_link_of_a_card_lands_on_a_section(cards, site_folder):
    for home, own in cards.items():
        hrefs = {href for html in own.values() for href in re.findall(' href="([^"]+)"', html)}
        for href in (href for href in hrefs if "playground/#" not in href):
            page, anchor = urldefrag(urljoin(f"/{home}cards/", href))
            assert page.startswith(f"/{home}")
            assert f' id="{anchor}"' in (site_folder / page[1:] / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("profiles-deny", "lies deeper than glob_scan_max_depth"),
        ("recipe-secrets-undone", "is set aside, with any deny entries"),
        ("switches-mistakes", "codex-guide check warns"),
    ],
)
def test_surprising_rows_name_their_cause(cards, table, cause):
    own = (html for name, html in cards["en/"].items() if name.startswith(f"{table}/"))
    assert any(cause in text_of(html) for html in own)


def test_a_card_is_modal(page, site_url):
    page.goto(site_url + "en/writable-paths/")
    address, dialog = page.url, page.get_by_role("dialog")
    verdict = page.locator("a.verdict--deny:visible").first
    verdict.press("Enter")
    expect(dialog).to_contain_text("Read-only file system")
    stops = dialog.locator("button, a, summary").count()
    for key in ["Tab"] * (stops + 1) + ["Shift+Tab"] * 3 + ["n"]:
        page.keyboard.press(key)
        expect(dialog.locator(":focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    expect(verdict).to_be_focused()

    link = page.locator(".md-nav--primary a:visible").first.bounding_box()
    verdict.click()
    dialog.locator("h2").click()
    page.mouse.click(link["x"] + 5, link["y"] + 5)
    expect(dialog).to_have_count(0)
    expect(verdict).to_be_focused()
    assert page.url == address

    verdict.click()
    dialog.locator("li a").last.click()
    expect(page).to_have_url(re.compile(re.escape(address) + "#.+"))
    expect(dialog).to_have_count(0)
    expect(page.locator(":target")).to_be_in_viewport()


def test_a_card_that_cannot_be_fetched_is_gone_to(page, site_url, faults):
    page.goto(site_url + "en/writable-paths/")
    page.route("**/cards/*", lambda route: route.abort(), times=1)
    page.locator("a.verdict:visible").first.click()
    expect(page).to_have_url(re.compile("/en/cards/"))
    expect(page.locator(".guide-why .verdict").first).to_be_visible()
    # Chromium notes the failure in its console.
    faults[:] = [fault for fault in faults if "ERR_FAILED" not in fault]


def test_a_cards_own_page_draws_it_and_leads_back(new_page, site_url):
    page = new_page(viewport={"width": 375, "height": 700})
    page.goto(site_url + "en/writable-paths/")
    page.goto(page.locator("a.verdict--deny:visible").first.evaluate("(link) => link.href"))
    card = page.locator(".guide-why:visible")
    expect(card.locator("samp")).to_contain_text("Read-only file system")
    expect(card).to_contain_text("Observed with Codex")
    page.locator("h1 a").click()
    expect(page).to_have_url(re.compile("/en/writable-paths/#table-"))


@pytest.mark.chromium_only("Playwright cannot click in a Firefox that runs no scripts")
def test_without_javascript_a_cards_page_says_what_it_lacks(new_page, site_url):
    page = new_page(java_script_enabled=False)
    page.goto(site_url + "en/writable-paths/")
    page.locator("a.verdict--deny:visible").first.click()
    expect(page.locator(".guide-why")).to_contain_text("needs JavaScript")
