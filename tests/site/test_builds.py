"""A build is repeatable, and a failed one harms nothing."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from urllib.request import ProxyHandler, build_opener

import pytest
from mkdocs.commands.build import build

from codex_guide.cli.main import main
from codex_guide.playground.assets import Runtime

CLAIMS = "docs/claims/small.toml"


def test_a_failed_build_keeps_the_previous_site(guide):
    guide.build(strict=True)
    before = guide.files()
    guide.edit("docs/en/index.md", "default", "new text")
    guide.edit(CLAIMS, '"allow"', '"ask"')
    guide.failure()
    assert guide.files() == before


def test_a_warning_in_strict_mode_keeps_the_previous_site(guide):
    guide.build()
    before = guide.files()
    guide.edit("mkdocs.yml", ", more/versions.md", "")
    assert "more/versions.md is not in `nav`" in guide.failure(strict=True)
    assert guide.files() == before


def test_a_word_that_the_theme_lacks_keeps_the_previous_site(guide):
    guide.build()
    before = guide.files()
    guide.edit("locales/*/*/site.po", '"site.404.home"', '"site.x"')
    assert "`site.404.home` is missing" in guide.failure()
    assert guide.files() == before


@pytest.mark.long
def test_two_builds_at_once_leave_a_whole_site(guide):
    guide.build()
    before = guide.files()
    # Each build notes when it starts to fill the folder and, after a pause, when it has done so.
    guide.write(
        "hook.py",
        "import time\n"
        "def note(word):\n"
        "    with open('turns', 'a') as turns: print(word, file=turns)\n"
        "def on_files(files, config): note('in'); time.sleep(1)\n"
        "def on_env(env, config, files): note('out')\n",
    )
    guide.configure("hooks: [hook.py]")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    builds = [subprocess.Popen(command, cwd=guide.root) for _ in range(2)]
    assert [each.wait() for each in builds] == [0, 0]
    assert guide.read("turns").split() == ["in", "out", "in", "out"]
    assert guide.files() == before


def test_a_dirty_build_keeps_other_files_and_leaves_no_table_stale(guide):
    guide.build()
    guide.write("site/CNAME", "example.org")
    guide.edit(CLAIMS, "a.txt", "b.txt")
    guide.build(dirty=True)
    assert guide.read("site/CNAME") == "example.org"
    assert "b.txt" in guide.read("site/en/index.html")


def test_the_sites_parent_may_be_read_only(guide, tmp_path):
    site = tmp_path / "parent/site"
    site.mkdir(parents=True)
    site.parent.chmod(0o555)
    # Root could write there all the same, which would show in the folder's time.
    before = site.parent.stat().st_mtime_ns
    guide.build(site_dir=str(site))
    assert (site / "en/index.html").is_file()
    assert site.parent.stat().st_mtime_ns == before
    site.parent.chmod(0o755)


def test_a_build_removes_old_files_and_keeps_hidden_ones(guide):
    guide.write("site/old/index.html", "old")
    guide.write("site/.git/HEAD", "mine")
    guide.build()
    assert guide.read("site/.git/HEAD") == "mine"
    assert not (guide.site / "old").exists()
    assert not (guide.site / "claims").exists()


@pytest.mark.long
def test_the_bytes_do_not_depend_on_the_day_the_place_or_the_process(guide, tmp_path):
    guide.observe("files/1/1", "deny")
    copy = shutil.copytree(guide.root, tmp_path / "elsewhere", copy_function=shutil.copyfile)
    for root, epoch, zone in ((guide.root, "1800000000", "UTC"), (copy, "1900000000", "CST-8")):
        env = os.environ | {"SOURCE_DATE_EPOCH": epoch, "PYTHONHASHSEED": epoch, "TZ": zone}
        subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=root, env=env, check=True)
    assert guide.files() == guide.files(copy / "site")


def test_files_saved_on_windows_give_the_same_site(guide):
    guide.build()
    before = guide.files()
    for file in [*guide.root.glob("docs/**/*.*"), *guide.root.glob("locales/**/*.po")]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    guide.build()
    assert guide.files() == before


def test_a_rebuild_from_memory_equals_a_clean_build(guide, tmp_path):
    plugins = guide.config().plugins
    plugins.on_startup(command="serve", dirty=False)
    settings = {"base_path": str(guide.root), "auto_append": ["more.md"]}
    snippets = f"markdown_extensions: [pymdownx.snippets: {json.dumps(settings)}]"
    edits = [
        lambda: None,
        lambda: guide.edit("docs/en/index.md", "# Permissions", "# Another title"),
        lambda: guide.edit(CLAIMS, "a.txt", "b.txt"),
        lambda: guide.edit(CLAIMS, "2026-12-24", "2026-12-25"),
        lambda: guide.edit("locales/en/*/labels.po", "Permissions", "Relabelled"),
        lambda: guide.observe("files/2/2", "deny", message="printed"),
        lambda: guide.observe("files/2/2", "allow", release="0.1.0"),
        lambda: guide.edit("docs/glossary.toml", "沙箱", "沙池"),
        lambda: guide.configure("markdown_extensions: [toc: {permalink: false}]"),
        lambda: guide.write("more.md", "First") or guide.configure(snippets),
        lambda: guide.write("more.md", "Second"),
    ]
    seen = []
    for edit in edits:
        edit()
        config = guide.config(site_dir=str(tmp_path / "warm"))
        config.plugins = plugins
        build(config)
        guide.build()
        assert guide.files(tmp_path / "warm") == guide.files()
        assert guide.files() not in seen
        seen.append(guide.files())


def test_writers_hear_of_a_translation_that_did_not_follow(guide, capsys):
    command = ["translations", "--docs", str(guide.root / "docs")]
    assert main([*command, "--accept"]) == 0
    assert "Stale" not in guide.build()
    guide.edit("docs/en/index.md", "default", "usual choice")
    guide.edit("docs/zh-CN/index.md", "默认", "常用")
    notice = "docs/zh-CN/index.md and docs/en/index.md changed, but docs/zh-TW/index.md did not"
    assert notice in guide.build(strict=True)
    assert main(command) == 1
    listed = capsys.readouterr().out
    assert notice in listed and "`codex-guide translations --accept index.md`" in listed
    assert main([*command, "--accept", "index.md"]) == main(command) == 0
    guide.write("docs/translations.json", "<<<<<<< damaged")
    assert "--accept index.md more/versions.md`" in guide.build(strict=True)


def test_serve_shows_the_guide_before_the_playground_is_ready(guide, monkeypatch):
    is_ready = threading.Event()

    def prepare(_cache):
        is_ready.wait(60)
        return Runtime(None, "no runtime")

    monkeypatch.setattr("codex_guide.site.plugin.prepare_runtime", prepare)
    guide.edit("docs/*/more/versions.md", "generated versions", "generated playground")
    config = guide.config()
    config.plugins.on_startup(command="serve", dirty=False)
    build(config)
    manifest = guide.site / "assets/playground/runtime.json"
    assert (guide.site / "en/index.html").exists() and not manifest.exists()
    is_ready.set()
    config.plugins.on_shutdown()
    assert manifest.exists()


@pytest.mark.long
def test_serve_reloads_shows_failures_and_lives_on(guide, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    opener = build_opener(ProxyHandler({}))

    def wait_for(text, absent="guide-failure"):
        for _ in range(600):
            assert server.poll() is None
            try:
                html = opener.open(f"http://{address}/en/", timeout=60).read().decode()
            except OSError:
                html = ""
            if text in html and absent not in html:
                return
            time.sleep(0.1)
        pytest.fail(f"never served: {text}")

    guide.edit(CLAIMS, '"allow"', '"ask"')
    command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", address]
    with subprocess.Popen(
        command, cwd=guide.root, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as server:
        try:
            wait_for("expected ask, got allow", absent="Traceback")
            guide.edit(CLAIMS, '"ask"', '"allow"')
            wait_for("This is the default.")
            guide.edit("docs/en/index.md", "default", "new text")
            wait_for("This is the new text.")
            guide.edit("locales/en/*/labels.po", "Permissions", "Relabelled")
            wait_for("Relabelled")
            guide.edit("docs/en/index.md", "new text", "==marked==")
            wait_for("==marked==")
            guide.configure("copyright: Ours alone\nmarkdown_extensions: [pymdownx.mark]")
            wait_for("<mark>marked</mark>")
            wait_for("Ours alone")
        finally:
            server.terminate()
