"""Notice a config that was written for other folders than the ones the answers assume."""

import json
import re

from codex_guide.advice.survey import Survey
from codex_guide.model.policy.policy import Policy
from codex_guide.model.release.schema import PERMISSION_SETTINGS
from codex_guide.model.syntax.toml_file import texts_in
from codex_guide.playground.engine.nodes import Element, el
from codex_guide.playground.engine.sheet import Setup
from codex_guide.text.wording import Wording

MAX_OFFERS = 6
HOME_FOLDER = (
    r"(?:/Users|/home|[A-Za-z]:[\\/][Uu]sers)[\\/](?!(?:Shared|Public)\b)[^\\/*]+|/root(?=/|$)"
)
_DRIVE = r"[A-Za-z]:[\\/]"
_ROOT = f"/|{_DRIVE}"


def folders_view(t: Wording, setup: Setup, survey: Survey) -> Element | None:
    """A button for each project that the config names, until the reader has given a folder."""
    if survey.policy is None or setup.home or setup.project or setup.cwd:
        return None
    home, projects = _likely_folders(survey.policy)
    if not projects:
        return None
    buttons = []
    for path in [*projects[:MAX_OFFERS], ""]:
        platform = _platform(home or path or projects[0])
        fields = json.dumps({"platform": platform, "home": home, "project": path})
        text = path or str(t("playground.another-folder"))
        buttons.append(el("button.pg-button", text, type="button", data_folders=fields))
    question = t("playground.other-folders", project=survey.machine.show(survey.machine.project))
    return el("div.pg-notice", el("p", question), el("p.pg-buttons", buttons))


def _likely_folders(policy: Policy) -> tuple[str, list[str]]:
    """The home folder, if it is another one, and the projects."""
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
