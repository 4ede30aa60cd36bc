"""The real guide, built once and served under a sub-path, and Chromium to read it with."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from codex_guide.playground.cache import cached_folder

PROJECT = Path(__file__).parents[2]
SUB_PATH = "/guide/"


def program(name):
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    return path


class StaticHost(SimpleHTTPRequestHandler):
    """Answers a missing address with the site's own page, as GitHub Pages does."""

    def send_error(self, code, message=None, explain=None):
        # A browser asks the host, not the site, for the icon of a text file.
        self.send_response(204 if self.path == "/favicon.ico" else code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory + SUB_PATH, "404.html").read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / SUB_PATH.strip("/")
    addresses = {
        "SITE_URL": f"https://example.org{SUB_PATH}",
        "REPO_URL": "https://example.org/git",
    }
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", folder]
    build = subprocess.run(
        command, cwd=PROJECT, env=os.environ | addresses, capture_output=True, encoding="utf-8"
    )
    assert build.returncode == 0, build.stderr
    return folder


@pytest.fixture(scope="session")
def site_url(site_folder):
    handler = partial(StaticHost, directory=str(site_folder.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


@pytest.fixture(scope="session")
def page_urls(site_folder):
    """Every page's address, relative to `site_url`."""
    files = sorted(site_folder.rglob("index.html"))
    return [file.relative_to(site_folder).as_posix().removesuffix("index.html") for file in files]


@pytest.fixture(scope="session")
def browser():
    executable = program("chromium")
    with sync_playwright() as playwright:
        # No name resolves, so an off-site request is seen and goes nowhere.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=executable, args=[rules])


@pytest.fixture
def faults():
    """What went wrong in the test's pages. A test that provokes a fault removes it."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, site_url, faults):
    """Opens a watched page in a fresh profile. Takes Playwright's context options."""
    contexts = []

    def on_request(request):
        if not request.url.startswith((site_url, "data:", "blob:")):
            faults.append(f"off-site request: {request.url}")

    def on_response(response):
        if response.status >= 400:
            faults.append(f"{response.status}: {response.url}")

    def on_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    def open_page(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.on("request", on_request)
        context.on("response", on_response)
        context.on("console", on_console)
        context.on("weberror", lambda error: faults.append(f"script: {error.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def axe_violations():
    """Gives a function: page → its serious and critical accessibility violations."""
    pins, npm = Path(__file__).parent / "axe", program("npm")

    def install(folder):
        work = shutil.copytree(pins, folder.parent / "work")
        subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit"], cwd=work, check=True)
        shutil.copy(work / "node_modules/axe-core/axe.min.js", folder)

    key = hashlib.sha256((pins / "package-lock.json").read_bytes()).hexdigest()[:16]
    folder = cached_folder(PROJECT / ".cache", "axe", key, install)
    source = (folder / "axe.min.js").read_text(encoding="utf-8")

    def violations(page, rules=None):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
        found = page.evaluate("async (o) => (await axe.run(document, o)).violations", options)
        return [
            f"{page.url}: {rule['id']}: {node['html'][:120]}: {node['failureSummary']}"
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"][:2]
        ]

    return violations
