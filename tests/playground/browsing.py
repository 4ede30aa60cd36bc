"""Steps that the playground's browser tests share."""

# Generous, since a busy machine is no fault of the page.
PATIENCE_MS = 120_000
STORED = """async () => JSON.stringify([
  { ...localStorage }, { ...sessionStorage }, document.cookie, history.state, location.href,
  await indexedDB.databases(), await caches.keys(), window.name,
])"""


def open_playground(page, site_url, path="en/playground/"):
    page.goto(site_url + path)
    settle(page)
    return page


def settle(page):
    """Wait until the answers are the worker's, and are about what is on the page."""
    page.wait_for_selector("#pg[data-live] #pg-slots:not([aria-busy])", timeout=PATIENCE_MS)


def problem(page):
    shown = "document.querySelector('#pg-problem:not([hidden])')?.innerText"
    return page.wait_for_function(shown, timeout=PATIENCE_MS).json_value()


def assert_asks_before(page, leave):
    with page.expect_event("dialog") as asked:
        leave()
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def _summaries(page, selector):
    settle(page)
    verdicts = page.locator(selector).locator(".verdict")
    return verdicts.evaluate_all("(all) => all.map((verdict) => verdict.dataset.summary)")


def everyday(page, action):
    return _summaries(page, f"[data-slot=table] tr:has-text('{action}')")


def answer(page):
    return _summaries(page, "[data-slot=explanation]")
