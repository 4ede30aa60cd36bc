"""Time the playground in Chromium, beside stock Pyodide running the same code."""

import gzip
import json
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from codex_guide.playground import runtime
from codex_guide.playground.assets import FOLDER
from maintainer_tools.benchmark.builds import RUNTIME_CACHE, built_guide
from maintainer_tools.benchmark.measuring import Bench, BenchmarkError, Cost, Figure, take_turns

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_PAGE = "en/playground/"
_PATIENCE_MS = 300_000
_EDITS = 30
# Both clocks start when the browser starts to load the page.
_WATCH_FOR_VERDICT = """
new MutationObserver(() => (window.firstVerdict ??= performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-live"] });
"""
_STOCK_PAGE = """<script>
new Worker("worker.js", { type: "module" }).onmessage = () => {
  window.firstVerdict = performance.now();
};
</script>"""
_STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const sources = fetch("sources.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await sources, "zip");
pyodide.pyimport("codex_guide.playground.engine.worker");
postMessage("imported");
"""
# From the input event until the frame that shows the new answers has been drawn.
_TIME_EDIT = """
(text) => new Promise((resolve) => {
  const [area, slots] = ["pg-text", "pg-slots"].map((id) => document.getElementById(id));
  const start = performance.now();
  area.value = text;
  area.dispatchEvent(new InputEvent("input"));
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(slots, { attributeFilter: ["aria-busy"] });
})
"""
# 77 lines. Each edit changes the verdicts.
_CONFIG = """model = "gpt-5"
sandbox_mode = "{mode}"
approval_policy = "on-request"

[sandbox_workspace_write]
network_access = true
writable_roots = ["~/.cache/edit-{number}"]
""" + "".join(
    f'\n[mcp_servers.server{n}]\ncommand = "npx"\nargs = ["-y", "server{n}"]\n'
    f'\n[projects."/home/dev/project{n}"]\ntrust_level = "trusted"\n'
    for n in range(10)
)


def measure_playground(bench: Bench) -> Iterator[Figure]:
    """Over loopback, each start in a fresh profile. Needs Chromium and npm."""
    from playwright.sync_api import sync_playwright  # Only this part needs it.

    if not shutil.which("chromium"):
        raise BenchmarkError("`chromium` is not installed")
    project = built_guide(bench, "playground")
    site, stock_site = project / "site", bench.scratch / "playground-stock"
    _write_stock_site(stock_site, project / RUNTIME_CACHE)
    with sync_playwright() as playwright, _serving(site) as ours, _serving(stock_site) as stock:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        starts = (partial(_start, browser, url) for url in (ours + _PAGE, stock))
        first, baseline = (cost.seconds for cost in take_turns(bench.repeats, *starts))
        page = _open(browser, ours + _PAGE)
        modes = ("read-only", "workspace-write")
        texts = (_CONFIG.format(mode=modes[n % 2], number=n) for n in range(_EDITS))
        delays = [page.evaluate(_TIME_EDIT, text) / 1000 for text in texts]
        if page.is_visible("#pg-problem"):
            raise BenchmarkError(page.inner_text("#pg-problem-text"))
    yield Figure("Playground: first verdict, against stock Pyodide", first, baseline, 0.5)
    yield Figure("Playground: download, gzipped", _gzipped_size(site), None, 5.5e6, "bytes")
    yield Figure("Playground: from an edit to its answer", median(delays), None, 0.1)


def _gzipped_size(site: Path) -> int:
    """Everything that the playground adds to its page."""
    folder = site / FOLDER
    words = json.loads((folder / "runtime.json").read_bytes())["words"]
    unused = {name for language, name in words.items() if language != "en"}
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in unused)
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files)


def _write_stock_site(folder: Path, cache: Path) -> None:
    """It starts and imports the same code, without answering anything."""
    shutil.copytree(runtime.fetch_pyodide(cache), folder)
    (folder / "sources.zip").write_bytes(runtime.zipped(runtime.worker_sources()))
    (folder / "index.html").write_text(_STOCK_PAGE, encoding="utf-8")
    (folder / "worker.js").write_text(_STOCK_WORKER, encoding="utf-8")


def _open(browser: "Browser", url: str) -> "Page":
    page = browser.new_page()
    page.add_init_script(_WATCH_FOR_VERDICT)
    page.goto(url)
    page.wait_for_function("window.firstVerdict", polling=250, timeout=_PATIENCE_MS)
    return page


def _start(browser: "Browser", url: str) -> Cost:
    with _open(browser, url) as page:
        return Cost(page.evaluate("window.firstVerdict") / 1000)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
