"""The messages as the playground words them: with its own controls, and no `codex-guide` flags."""

from collections.abc import Mapping

from codex_guide.report.wording import Wording

# `playground.instead.KEY` takes the place of the message `KEY`.
INSTEAD = "playground.instead."
# A message names a control by one of these, so that it always has the label that the page shows.
CONTROLS = {
    "{command_field}": "playground.field.command",
    "{platform_field}": "playground.field.platform",
    "{config_tab}": "playground.file.config",
    "{profile_button}": "playground.file.profile",
    "{more_fold}": "playground.more",
}


def page_wording(language: str, messages: Mapping[str, str]) -> Wording:
    own = {key: text for key, text in messages.items() if key.startswith("playground.")}
    for placeholder, label in CONTROLS.items():
        own = {key: text.replace(placeholder, messages[label]) for key, text in own.items()}
    replacements = {key.removeprefix(INSTEAD): text for key, text in own.items()}
    return Wording(language, {**messages, **own, **replacements})
