"""Run the Git commands that the safety-net page shows, and hold it to what it says of them."""

import os
import re
import shlex
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

DOCS = Path(__file__).parents[2] / "docs"
AT_CHECKPOINT = {
    ".gitignore": ".env\n",
    ".env": "TOKEN=secret\n",
    "src/app.py": "my unfinished edit\n",
    "src/old.py": "old\n",
    "notes.txt": "not added before\n",
}


def fences(language, kind, page="git-safety-net.md"):
    """The page's code blocks of one kind, by the id of their section."""
    text = (DOCS / language / page).read_text(encoding="utf-8")
    blocks, section = defaultdict(list), ""
    for token in MarkdownIt().parse(text):
        if token.type == "inline" and (found := re.search(r"\{#([\w-]+)\}$", token.content)):
            section = found[1]
        elif token.type == "fence" and token.info == kind:
            blocks[section].append(token.content)
    return dict(blocks)


COMMANDS = fences("en", "sh")


class Repository:
    def __init__(self, folder):
        self.folder = folder

    def run(self, script, check=True):
        """Run each line as a reader would paste it, and return what each printed."""
        return [
            subprocess.run(
                shlex.split(line), cwd=self.folder, check=check, stdout=subprocess.PIPE, text=True
            ).stdout
            for line in script.splitlines()
        ]

    def follow(self, section, check=True):
        return self.run("".join(COMMANDS[section]), check)

    def change(self, files):
        """Write each file, or delete it where its text is None."""
        for name, text in files.items():
            path = self.folder / name
            if text is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")

    def files(self):
        return {
            path.relative_to(self.folder).as_posix(): path.read_text(encoding="utf-8")
            for path in self.folder.rglob("*")
            if path.is_file() and not path.is_relative_to(self.folder / ".git")
        }


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """A repository with work in progress, just after the reader made the checkpoint."""
    # Under a Git hook, GIT_DIR would aim these commands at the developer's own repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("LC_ALL", "C")

    repository = Repository(tmp_path / "app")
    repository.change({"src/app.py": "first version\n", "src/old.py": "old\n"})
    repository.run("git init -q\ngit config user.name Dev\ngit config user.email dev@example.org")
    repository.run("git add -A\ngit commit -m Start")
    repository.change(AT_CHECKPOINT)
    repository.follow("checkpoint")
    return repository


@pytest.fixture
def edited(repository):
    """The same, after Codex changed one file, deleted one and created one."""
    repository.change({"src/app.py": "by Codex\n", "src/old.py": None, "src/new.py": "brand new\n"})
    return repository


@pytest.mark.parametrize("language", ["zh-TW", "zh-CN"])
@pytest.mark.parametrize("kind", ["sh", "text"])
def test_every_language_shows_the_same_commands_and_output(language, kind):
    assert fences(language, kind) == fences("en", kind)
    assert fences(language, kind, "index.md") == fences("en", kind, "index.md")


def test_no_section_has_commands_that_go_untested():
    assert set(COMMANDS) == {"checkpoint", "inspect", "restore-one", "restore-all", "limits"}


def test_the_checkpoint_holds_everything_but_ignored_files(repository):
    names, status = repository.run("git ls-tree -r --name-only before-codex\ngit status --short")
    assert set(names.split()) == set(AT_CHECKPOINT) - {".env"}
    assert status == ""


@pytest.mark.parametrize("is_repository", [True, False])
@pytest.mark.parametrize(
    ("page", "section"), [("index.md", "commit"), ("git-safety-net.md", "checkpoint")]
)
def test_either_page_s_checkpoint_can_be_restored(repository, page, section, is_repository):
    if not is_repository:
        shutil.rmtree(repository.folder / ".git")
    repository.run("git config --global user.name Dev\ngit config --global user.email d@x.org")
    repository.change({"notes.txt": "newer\n"})
    repository.run("".join(fences("en", "sh", page)[section]))
    repository.change({"notes.txt": None, "src/new.py": "brand new\n"})
    repository.follow("restore-all")
    assert repository.files() == AT_CHECKPOINT | {"notes.txt": "newer\n"}
    commits = repository.run("git rev-list --count HEAD")
    assert commits == ["3\n" if is_repository else "1\n"]


def test_the_tag_marks_the_place_when_there_is_nothing_to_commit(edited):
    edited.run("git add -A\ngit commit -m Later")
    assert "nothing to commit" in "".join(edited.follow("checkpoint", check=False))
    assert edited.run("git rev-parse before-codex") == edited.run("git rev-parse HEAD")


def test_status_prints_what_the_page_shows(edited):
    status, _ = edited.follow("inspect")
    assert [status] == fences("en", "text")["inspect"]


@pytest.mark.parametrize("committed", [False, True])
def test_the_diff_shows_changes_since_the_checkpoint_but_no_untracked_file(edited, committed):
    if committed:
        edited.run("git commit -am Later")
    _, diff = edited.follow("inspect")
    assert {"-my unfinished edit", "+by Codex", "-old"} <= set(diff.splitlines())
    assert "new.py" not in diff


@pytest.mark.parametrize("damage", ["by Codex\n", None])
def test_restoring_one_file_leaves_the_others_alone(edited, damage):
    edited.change({"src/app.py": damage})
    before = edited.files()
    edited.follow("restore-one")
    assert edited.files() == before | {"src/app.py": AT_CHECKPOINT["src/app.py"]}


def test_the_first_step_of_restoring_everything_only_lists_new_files(edited):
    _, listing = edited.run(COMMANDS["restore-all"][0])
    assert listing == "Would remove src/new.py\n"
    assert edited.files() == AT_CHECKPOINT | {"src/new.py": "brand new\n"}


@pytest.mark.parametrize("meanwhile", ["", "git add -A", "git add -A\ngit commit -m Later"])
def test_restoring_everything_returns_to_the_checkpoint_and_keeps_ignored_files(edited, meanwhile):
    edited.change({"notes.txt": "my own later edit\n", "new/folder/file.txt": "new\n"})
    edited.run(meanwhile)
    edited.follow("restore-all")
    assert edited.files() == AT_CHECKPOINT


def test_cleaning_with_x_deletes_ignored_files(repository):
    repository.run(COMMANDS["restore-all"][1].strip() + " -x")
    assert ".env" not in repository.files()


@pytest.mark.parametrize("in_order", [True, False])
def test_only_the_page_s_order_is_safe_when_gitignore_was_changed(repository, in_order):
    repository.change({".gitignore": ""})
    steps = COMMANDS["restore-all"]
    repository.run("".join(steps if in_order else reversed(steps)))
    assert (".env" in repository.files()) == in_order


def test_ignored_and_untracked_files_vanish_unseen_and_do_not_come_back(repository):
    repository.change({"draft.txt": "made after the checkpoint\n"})
    repository.change({".env": None, "draft.txt": None})
    assert repository.follow("inspect") == ["", ""]
    repository.follow("restore-all")
    assert set(repository.files()) == set(AT_CHECKPOINT) - {".env"}


def test_ignored_files_are_marked(repository):
    assert repository.follow("limits") == ["!! .env\n"]
