"""When a script fails or a download stalls, the page says so, and a retry keeps the text."""

import re

import pytest
from playwright.sync_api import expect

from codex_guide.playground.assets import static_assets
from codex_guide.playground.engine.share import links
from codex_guide.playground.engine.sheet import SetupForm, Sheet
from playground.browsing import (
    PATIENCE_MS,
    answer,
    assert_asks_before,
    everyday,
    open_playground,
    problem,
)
from playground.helpers import CONFIG

FULL_ACCESS = 'sandbox_mode = "danger-full-access"\n'
FILES = [path.name for path in static_assets().values()]
# The builder has a page of its own.
SCRIPTS = [name for name in FILES if name.endswith(".js") and not name.startswith("builder")]
# Makes the wait for a stalled download 2 seconds.
IMPATIENT = """const wait = setTimeout;
  window.setTimeout = (call, ms) => wait(call, ms === 15000 && !window.isPatient ? 2000 : ms);"""


def asset(name):
    return re.compile(rf"/assets/playground/(.*/)?{name}(\?|$)")


def assert_no_verdict(page):
    expect(page.locator("#pg .verdict:visible")).to_have_count(0, timeout=5000)


def assert_retry_answers_typed_text(page, faults):
    page.fill("#pg-text", FULL_ACCESS)
    page.fill("[name=target]", "make")
    assert_no_verdict(page)
    problem(page)
    page.evaluate("window.isPatient = true")
    page.evaluate("window.isBroken = false")
    faults.clear()
    page.click("#pg-retry")
    assert answer(page) == ["runs-unsandboxed"]
    assert page.input_value("#pg-text") == FULL_ACCESS
    expect(page.locator("#pg-problem")).to_be_hidden()


def break_until_retry(page, name, break_route):
    """The fault ends when the reader presses the button."""
    is_broken = [True]
    page.expose_function("repair", lambda: is_broken.clear())
    page.add_init_script("""addEventListener("click", async (event) => {
      if (event.target.id !== "pg-retry" || !event.isTrusted) return;
      event.stopPropagation();
      await repair();
      event.target.click();
    }, true);""")
    page.context.route(
        asset(name), lambda route: break_route(route) if is_broken else route.continue_()
    )


@pytest.mark.parametrize("name", [*SCRIPTS, "runtime.json", "pyodide.mjs"])
def test_a_script_that_does_not_load(page, site_url, faults, name):
    break_until_retry(page, name, lambda route: route.abort())
    page.goto(site_url + "en/playground/")
    assert re.search("failed to load|could not be loaded", problem(page))
    assert_retry_answers_typed_text(page, faults)
    faults.clear()


@pytest.mark.parametrize(("name", "body"), [("dom.js", "export {"), ("page.js", "throw 1")])
def test_a_script_that_is_damaged(page, site_url, faults, name, body):
    break_until_retry(
        page, name, lambda route: route.fulfill(body=body, content_type="text/javascript")
    )
    page.goto(site_url + "en/playground/")
    assert "failed to load or to run" in problem(page)
    assert_retry_answers_typed_text(page, faults)


@pytest.mark.parametrize("method", ["Element.prototype.replaceChildren", "history.replaceState"])
@pytest.mark.parametrize("when", ["at start", "later"])
def test_a_script_that_throws(page, site_url, faults, method, when):
    """One method draws the answers, and the other is called at the first edit of a link."""
    page.add_init_script(f"""const real = {method};
      window.isBroken = {str(when == "at start").lower()};
      {method} = function (...args) {{
        if (window.isBroken) throw new Error("broken");
        return real.apply(this, args);
      }};""")
    fragment = links.encode(Sheet((SetupForm(files={CONFIG: ""}),)))
    page.goto(f"{site_url}en/playground/#{fragment}")
    if when == "later":
        everyday(page, "rm -rf")
        page.evaluate("window.isBroken = true")
    page.wait_for_selector("#pg[data-live], #pg-problem:visible", timeout=PATIENCE_MS)
    page.fill("#pg-text", FULL_ACCESS)
    assert "failed to load or to run" in problem(page)
    assert_retry_answers_typed_text(page, faults)


@pytest.mark.parametrize("name", ["state.js", "worker.js", r"python-\w+\.bin", "pyodide.asm.wasm"])
def test_a_download_that_stalls(page, site_url, faults, name):
    page.add_init_script(IMPATIENT)
    break_until_retry(page, name, lambda route: None)
    page.goto(site_url + "en/playground/", wait_until="domcontentloaded")
    assert "stalled" in problem(page)
    assert_retry_answers_typed_text(page, faults)


def test_a_stalled_download_that_goes_on_needs_no_retry(page, site_url):
    held = []
    page.add_init_script(IMPATIENT)
    page.context.route("**/python-*.bin", lambda route: held.append(route))
    page.goto(site_url + "en/playground/")
    page.click("#pg-share")
    expect(page.locator("#pg-preview")).to_contain_text("stalled", timeout=PATIENCE_MS)
    held[0].continue_()
    expect(page.locator("#pg-copy")).to_be_enabled(timeout=PATIENCE_MS)
    expect(page.locator("#pg-problem")).to_be_hidden()


@pytest.mark.parametrize("name", ["page.js", "worker.js"])
def test_a_link_shows_no_other_answers_and_opens_on_retry(page, site_url, faults, name):
    break_until_retry(page, name, lambda route: route.abort())
    fragment = links.encode(Sheet((SetupForm(files={CONFIG: FULL_ACCESS}),)))
    page.goto(f"{site_url}en/playground/#{fragment}")
    problem(page)
    assert_no_verdict(page)
    faults.clear()
    page.click("#pg-retry")
    assert everyday(page, "~/.bashrc") == ["allowed"]


def test_text_typed_before_the_scripts_arrive_is_guarded_and_then_answered(page, site_url):
    held = []
    page.context.route(asset("page.js"), lambda route: held.append(route))
    page.goto(site_url + "en/playground/", wait_until="domcontentloaded")
    page.click("#pg-more summary")
    page.fill("[name=command]", "codex --yolo")
    page.fill("[name=target]", "make")
    assert_no_verdict(page)
    assert_asks_before(page, lambda: page.evaluate("setTimeout(() => location.reload())"))
    held[0].continue_()
    assert answer(page) == ["runs-unsandboxed"]


def test_a_slow_answer_hides_the_last_one(page, site_url):
    open_playground(page, site_url)
    page.evaluate("Worker.prototype.postMessage = () => {}; 0")
    page.fill("#pg-text", FULL_ACCESS)
    assert_no_verdict(page)
