"""Notice a config that was written for other folders than the ones the answers assume."""

import json
import re

from codex_guide.model.policy.policy import Policy
from codex_guide.model.release.schema import PERMISSION_SETTINGS
from codex_guide.model.syntax.toml_file import texts_in
from codex_guide.playground.engine.sheet import SetupForm
from codex_guide.report.nodes import Element, el
from codex_guide.report.wording import Wording
from codex_guide.workspace.files import HOME_FOLDER
from codex_guide.workspace.workspace import Startup

MAX_OFFERS = 6
_DRIVE = r"[A-Za-z]:[\\/]"
_ROOT = f"/|{_DRIVE}"


def folders_view(t: Wording, setup: SetupForm, startup: Startup) -> Element | None:
    """A button for each project that the config names, until the reader has given a folder."""
    if startup.policy is None or setup.home or setup.project or setup.cwd:
        return None
    home, projects = _likely_folders(startup.policy)
    if not projects:
        return None
    buttons = []
    for path in [*projects[:MAX_OFFERS], ""]:
        platform = _platform(home or path or projects[0])
        fields = json.dumps({"platform": platform, "home": home, "project": path})
        text = path or str(t("playground.another-folder"))
        buttons.append(el("button.pg-button", text, type="button", data_folders=fields))
    question = t("playground.other-folders", project=startup.machine.show(startup.machine.project))
    return el("div.pg-notice", el("p", question), el("p.pg-buttons", buttons))


def _likely_folders(policy: Policy) -> tuple[str, list[str]]:
    """Return the home folder that the config names, or "" if it is ours, and the projects."""
    config, own_home = policy.stack.config, policy.machine.show(policy.machine.home)
    texts = [text for key in PERMISSION_SETTINGS for text in texts_in(config.get(key))]
    paths = (text.removeprefix("\\\\?\\") for text in texts)
    homes = (found[0] for path in paths if (found := re.match(HOME_FOLDER, path)))
    home = next((home for home in homes if home != own_home), "")
    projects = [path for path in config.get("projects", default={}) if re.match(_ROOT, path)]
    if home:
        return home, projects or [home + ("\\app" if "\\" in home else "/app")]
    is_about_ours = any(path.startswith(own_home) for path in projects)
    return "", [] if is_about_ours else projects


def _platform(path: str) -> str:
    if re.match(_DRIVE, path):
        return "windows"
    return "macos" if path.startswith(("/Users/", "/Volumes/")) else "linux"
