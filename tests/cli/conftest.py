import json

import pytest

from codex_guide.cli.main import main
from codex_guide.model.host.machine import Machine


class Home:
    """A home folder with a repository, `app`, in which the command runs."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        # The lines of a user's config that trust `app`.
        self.trust = f'[projects."{folder / "app"}"]\ntrust_level = "trusted"\n'

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    def run(self, *words):
        code = main(list(words))
        output = self._capsys.readouterr()
        return code, output.out + output.err

    def json(self, command, *words):
        return json.loads(self.run(command, "--json", *words)[1])

    def codes(self, *words):
        return [finding["code"] for finding in self.json("check", *words)["findings"]]


@pytest.fixture
def home(tmp_path, monkeypatch, capsys):
    (tmp_path / "app/.git").mkdir(parents=True)
    (tmp_path / "app/.git/HEAD").write_text("ref: refs/heads/main\n")
    monkeypatch.chdir(tmp_path / "app")
    for name in ("CODEX_HOME", "TMPDIR", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LANG", "C.UTF-8")
    # The tests must not depend on what an administrator has put in /etc/codex.
    monkeypatch.setattr(Machine, "system_folder", str(tmp_path / "etc"))
    return Home(tmp_path, capsys)
