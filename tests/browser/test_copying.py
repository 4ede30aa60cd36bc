"""Each Copy button puts on the clipboard what is shown beside it."""

import pytest

from codex_guide.model.scenario import PLATFORMS

# Presses each button that the reader can see, in every tab and fold. The text is taken where the
# browser takes it, from the selection at the `copy` event.
PRESS_ALL = """async () => {
    const pressed = new Map();
    let copied;
    document.addEventListener("copy", ({ target }) => { copied = target.value; });
    const pressVisible = () => {
        for (const button of document.querySelectorAll("[data-clipboard-target]")) {
            if (!button.checkVisibility() || pressed.has(button)) continue;
            copied = null;
            button.click();
            pressed.set(button, [button.closest("pre").querySelector("code").textContent, copied]);
        }
    };
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    pressVisible();
    for (const tab of document.querySelectorAll(".tabbed-set > input")) {
        tab.click();
        pressVisible();
    }
    const listings = [...document.querySelectorAll("article pre > code")];
    const bare = listings.filter((code) => !code.parentElement.querySelector("button"));
    return { pressed: [...pressed.values()], bare: bare.length };
}"""


@pytest.mark.chromium_only("only Chromium lets a script press Copy")
@pytest.mark.parametrize("language", ["", "zh-CN/", "en/"])
def test_every_button_copies_its_own_listing(new_page, site_folder, site_url, page_urls, language):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    names = [url.removeprefix("en/") for url in page_urls if url.startswith("en/")]
    count = 0
    for url in (language + name for name in names):
        if 'class="highlight"' not in (site_folder / url / "index.html").read_text("utf-8"):
            continue
        page.goto(site_url + url)
        page.wait_for_selector("[data-clipboard-target]", state="attached")
        for platform in PLATFORMS:
            page.select_option(".guide-machine [name=platform]", platform)
            found = page.evaluate(PRESS_ALL)
            assert found["bare"] == 0, url
            for shown, copied in found["pressed"]:
                assert copied == shown.rstrip(), (url, platform)
                # A shell would take a prompt for a command.
                assert not copied.startswith("$ "), url
                count += 1
    assert count > 300


def test_a_beginner_on_windows_pastes_a_config_with_a_sandbox(new_page, site_url):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(site_url + "zh-CN/")
    page.select_option(".guide-machine [name=platform]", "windows")
    page.locator(".guide-config").get_by_title("复制").filter(visible=True).first.click()
    assert page.evaluate("navigator.clipboard.readText()") == (
        'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n\n'
        '[windows]\nsandbox = "elevated"'
    )
