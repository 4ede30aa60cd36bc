"""`suggest --write` changes only what the reader meant, and loses nothing."""

import os
import pty
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from codex_guide.cli.machine import saving

# The test's home is in the temporary folder, which Codex would make writable.
CONFIG = """sandbox_mode = "workspace-write" # hunter2

[sandbox_workspace_write]
exclude_slash_tmp = true
"""
NEEDS_FILE = "app/.codex/needs.toml"


def need(action, expect="allow", more=""):
    return f'[[needs]]\naction = {{ {action} }}\nexpect = "{expect}"\n{more}\n'


HARMLESS = need('op = "read", path = ".env"', "deny") + need(
    'op = "run", command = "git push"', "ask"
)
BASH = need('op = "run", command = "bash"', more="sandboxed = false")
SSH = need('op = "write", path = "~/.ssh/**"')


@pytest.fixture
def config(home, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    home.write(NEEDS_FILE, HARMLESS)
    home.write(".codex/auth.json", "{}")
    return Path(home.write(".codex/config.toml", CONFIG + home.trust))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def backup_in(home, output):
    return home.folder / re.search(r"`~/([^`]*\.bak[^`]*)`", output)[1]


def staged_in(folder):
    for words in (["init", "-q"], ["add", "-A"]):
        subprocess.run(["git", *words], cwd=folder, check=True)
    listed = subprocess.run(["git", "ls-files"], cwd=folder, capture_output=True, text=True)
    return listed.stdout.split()


def test_an_untrusted_projects_needs_count_only_if_named(home, config):
    config.write_text(CONFIG)
    home.write(NEEDS_FILE, BASH + SSH)
    before = files_in(home.folder)
    code, output = home.run("suggest", "--write")
    assert (code, "suggest .codex/needs.toml" in output) == (2, True)
    assert home.run("suggest", "--write", ".codex/needs.toml")[0] == 2
    assert files_in(home.folder) == before

    code, output = home.run("suggest", "--write", "--recipe", "npm")
    assert (code, "was not used" in output) == (0, True)
    assert "registry.npmjs.org" in config.read_text() and ".ssh" not in config.read_text()
    assert not (config.parent / "rules").exists()


@pytest.mark.parametrize(
    ("needs", "recipes", "codes"),
    [
        (BASH, [], ["allowed-runs-code"]),
        (SSH, ["npm"], ["writable-ssh"]),
        (need('op = "write", path = "~/.gradle/**"'), [], ["not-checked"]),
        (need('op = "write", path = "~/code/other/.git/hooks/a"'), [], ["writable-git"]),
        (need('op = "write", path = "~/code/other/.codex/config.toml"'), [], ["writable-codex"]),
        (need('op = "write", path = "~/code/other/.husky/**"'), [], ["not-checked"]),
        # A recipe accepts its own cost, and no other way of the same kind.
        (need('op = "connect", host = "a.test"'), ["npm"], ["secret-and-route"]),
        (need('op = "write", path = "~/code/**"'), ["commit"], ["writable-git"]),
        (need('op = "write", path = "a"'), ["folder=~/.ssh"], ["writable-ssh"]),
        # The project's own rule hides the way here, and not elsewhere.
        (BASH.replace("bash", "make") + 'cwd = "~/code"', [], ["allowed-runs-code"]),
    ],
)
def test_a_way_out_is_written_only_with_consent(home, config, needs, recipes, codes):
    home.write(NEEDS_FILE, needs)
    home.write("code/other/.git/HEAD", "")
    home.write("app/.codex/rules/a.rules", 'prefix_rule(pattern=["make"], decision="forbidden")')
    words = ["--write", *(f"--recipe={recipe}" for recipe in recipes)]
    before = files_in(home.folder)
    assert home.json("suggest", *words)["to_accept"] == codes
    code, output = home.run("suggest", *words)
    assert (code, f"[{codes[0]}]" in output, files_in(home.folder)) == (2, True, before)
    flags = re.search(r"`--write ([^`]*)`", output)[1].split()
    assert home.run("suggest", *words, *flags)[0] == 0
    assert files_in(home.folder) != before


def test_full_access_is_no_consent(home, config):
    config.write_text('sandbox_mode = "danger-full-access"\n' + home.trust)
    home.write(NEEDS_FILE, need('op = "write", path = "/etc/a"', "deny") + SSH + BASH)
    assert {"allowed-runs-code", "writable-ssh"} <= set(
        home.json("suggest", "--write")["to_accept"]
    )


def test_repo_never_means_the_readers_own_files(home, config, monkeypatch):
    home.write("clone/needs.toml", BASH)
    monkeypatch.chdir(home.folder)
    before = files_in(home.folder)
    assert home.run("suggest", "--repo", "--write", "clone/needs.toml")[0] == 2
    assert files_in(home.folder) == before


@pytest.mark.parametrize("recipe", ["commit", "npm", "pnpm", "uv", "cargo", "go", "start-server"])
def test_naming_a_recipe_accepts_its_cost(home, config, recipe):
    (home.folder / NEEDS_FILE).unlink()
    assert home.run("suggest", "--write", "--recipe", recipe)[0] == 0


def command(*words):
    return [sys.executable, "-c", "from codex_guide.cli.main import main; exit(main())", *words]


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("", 2), ("no", 2)])
def test_a_person_at_a_terminal_is_asked(home, config, answer, code):
    home.write(NEEDS_FILE, SSH)
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    assert (
        subprocess.run(command("suggest", "--write"), stdin=theirs, stdout=theirs).returncode
        == code
    )
    assert (".ssh" in config.read_text()) is (code == 0)
    for end in (ours, theirs):
        os.close(end)


def test_piped_text_gives_no_consent(home, config):
    home.write(NEEDS_FILE, SSH)
    piped = subprocess.run(command("suggest", "--write"), input=b"y\n", capture_output=True)
    assert piped.returncode == 2


@pytest.mark.parametrize(
    ("link", "target", "words"),
    [
        ("app/.codex/config.toml", ".codex/config.toml", []),
        ("app/.codex/config.toml", ".codex/config.toml", ["--repo"]),
        ("app/sub/.codex/config.toml", "app/.envrc", ["--repo"]),
        ("app/sub/.codex/rules", ".codex/rules", ["--repo"]),
    ],
)
def test_a_projects_link_leads_no_write_elsewhere(home, config, monkeypatch, link, target, words):
    home.write("app/sub/.codex/needs.toml", HARMLESS)
    home.write("app/.envrc", "")
    (config.parent / "rules").mkdir()
    (home.folder / link).symlink_to(home.folder / target)
    monkeypatch.chdir("sub" if "sub" in link or not words else ".")
    before = files_in(home.folder)
    code, output = home.run("suggest", "--write", *words)
    assert (code, "through a link" in output, files_in(home.folder)) == (2, True, before)


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_the_readers_link_and_mode_stay_and_no_backup_is_overwritten(home, config, mode):
    real = config.rename(home.write("dotfiles/codex.toml", ""))
    real.chmod(mode)
    config.symlink_to(real)
    texts = {}
    for words in ([], ["--recipe", "hide=a"]):
        text = config.read_text()
        texts[backup_in(home, home.run("suggest", "--write", *words)[1])] = text
    assert len(texts) == 2 and all(path.read_text() == text for path, text in texts.items())
    assert {stat.S_IMODE(path.stat().st_mode) for path in texts} == {0o600}
    assert config.is_symlink() and stat.S_IMODE(real.stat().st_mode) == mode
    assert list(real.parent.iterdir()) == [real]


def test_git_takes_no_backup(home, config):
    home.write("dotfiles/.gitignore", "config.toml\nauth.json\n")
    config.parent.symlink_to(config.parent.rename(home.folder / "dotfiles/codex"))
    home.write("app/.codex/config.toml", "# The team's.\n")
    for words in ([], ["--repo"]):
        assert backup_in(home, home.run("suggest", "--write", *words)[1]).is_file()
    assert staged_in(home.folder / "dotfiles") == [".gitignore", "codex/rules/needs.rules"]
    assert len(staged_in(home.folder / "app")) == 3


def test_a_hard_link_stays_one(home, config):
    other = home.folder / "other.toml"
    other.hardlink_to(config)
    home.run("suggest", "--write")
    assert other.samefile(config) and "default_permissions" in other.read_text()


def full_disk(*_):
    raise OSError(28, "No space left on device")


def test_a_hard_link_is_whole_after_a_full_disk(home, config, monkeypatch):
    (home.folder / "other.toml").hardlink_to(config)
    old, overwrite = config.read_bytes(), saving._overwrite

    def cut_short(path, data):
        overwrite(path, data[: len(old)])
        if len(data) > len(old):
            full_disk()

    monkeypatch.setattr(saving, "_overwrite", cut_short)
    code, output = home.run("suggest", "--write")
    assert code == 2 and config.read_bytes() == backup_in(home, output).read_bytes() == old


@pytest.mark.parametrize("obstacle", ["read-only", "full disk", "locked folder", "conflict"])
def test_a_write_that_cannot_start_changes_nothing(home, config, monkeypatch, obstacle):
    words = ["--recipe", "edit", "--recipe", "review-edits"] if obstacle == "conflict" else []
    if obstacle == "read-only":
        config.chmod(0o444)
    elif obstacle == "full disk":
        monkeypatch.setattr(os, "fsync", full_disk)
    elif obstacle == "locked folder":

        def refuse(*_, **__):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(os, "mkdir", refuse)
    before = files_in(home.folder)
    code, output = home.run("suggest", "--write", *words)
    assert (code, "Errno" in output, files_in(home.folder)) == (1 if words else 2, False, before)


@pytest.mark.parametrize("name", ["config.toml", "rules/needs.rules"])
def test_an_edit_made_meanwhile_stays_and_nothing_else_changes(home, config, monkeypatch, name):
    edited, back_up = config.parent / name, saving._back_up
    wanted = {config: config.read_text(), edited: "# Mine.\n"}

    def back_up_and_edit(*words):
        edited.write_text(wanted[edited])
        return back_up(*words)

    monkeypatch.setattr(saving, "_back_up", back_up_and_edit)
    assert home.run("suggest", "--write")[0] == 2
    assert {path: path.read_text() for path in wanted} == wanted


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_leaves_no_copy_for_git_or_for_long(home, config, number):
    staged, text = staged_in(config.parent), config.read_text()
    *python, script = command()
    dying = f"import os; os.fsync = lambda _: os.kill(os.getpid(), {number:d}); {script}"
    assert subprocess.run([*python, dying, "suggest", "--write"], capture_output=True).returncode
    assert (staged_in(config.parent), config.read_text()) == (staged, text)
    if number == signal.SIGKILL:
        home.run("suggest", "--write")
    assert not list(config.parent.rglob("*draft*"))


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'Authorization: Bearer eyJhunter2hunter2' a.test",
        "curl -H 'X-Api-Key: hunter2hunter2' a.test",
        "deploy --token hunter2hunter2",
        "echo \\u202ehunter2",
        "echo \\u001b[8mhunter2",
    ],
)
def test_a_token_or_an_unseen_mark_is_neither_printed_nor_written(home, config, text):
    home.write(NEEDS_FILE, need(f'op = "run", command = "{text}"', "ask"))
    before = files_in(home.folder)
    code, output = home.run("suggest", "--write")
    assert (code, "needs.toml:1" in output, "hunter2" in output) == (2, True, False)
    assert files_in(home.folder) == before
