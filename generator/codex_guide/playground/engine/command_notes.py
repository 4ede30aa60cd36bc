"""Tell the reader how their command line was read, and when they pasted it in another field."""

import re
from collections.abc import Iterator

from codex_guide.playground.engine.command_line import MAX_LENGTH, read_command_line
from codex_guide.playground.engine.launch import find_launch
from codex_guide.playground.engine.sheet import InputError, Question, SetupForm
from codex_guide.playground.engine.shell_line import CURLY_QUOTES, split_words
from codex_guide.report.nodes import Element, el
from codex_guide.report.wording import PLATFORM_NAMES, Wording

_WINDOWS_SIGN = re.compile(r"(?<!\w)[A-Z]:\\|\$env:|codex\.(?:exe|cmd|ps1)")


def reading_view(t: Wording, setup: SetupForm) -> Iterator[Element]:
    line, launch, has_prompt = read_command_line(setup.command, setup.platform)
    shown = str(line) or "codex"
    if setup.command.strip() not in ("", shown):
        key = "playground.command.read-as" + (".no-prompt" if has_prompt else "")
        yield el("p.pg-note", t(key, line=shown))
    words = split_words(setup.command, setup.platform)
    if any(word.written.count(q) > word.value.count(q) for word in words for q in CURLY_QUOTES):
        yield el("p.pg-note", t("playground.command.curly"))
    if launch.tag not in ("", "latest"):
        yield el("p.pg-notice", t("playground.command.release", release=launch.tag))
    if setup.platform != "windows" and _WINDOWS_SIGN.search(setup.command):
        platform = PLATFORM_NAMES[setup.platform]
        yield el("p.pg-notice", t("playground.command.windows", platform=platform))


def stray_in_files(t: Wording, setup: SetupForm) -> Element | None:
    """Offer to move a command line that was pasted into a file, if there is one."""
    # Only a setup that does not start is searched: no valid setting begins as a command does.
    for name, text in setup.files.items():
        # A command may go on over several lines.
        for line in re.split(r"(?<![\\`^\r])\r?\n", text):
            is_comment = line.lstrip().startswith("#")
            if not is_comment and _starts_codex(line, setup.platform):
                return _offer(t, line, name)
    return None


def stray_in_question(t: Wording, question: Question, platform: str) -> Element | None:
    is_typed_command = question.op == "run" and not question.exact
    if is_typed_command and _starts_codex(question.target, platform):
        return _offer(t, question.target, "")
    return None


def _starts_codex(text: str, platform: str) -> bool:
    if "codex" not in text or len(text) > MAX_LENGTH:
        return False
    try:
        launch = find_launch(text, platform)
    except InputError:
        return False
    # A key named `codex`, and a path in a list, belong to the settings.
    is_key = bool(launch.rest) and launch.rest[0].written.startswith("=")
    return bool(launch.program) and not is_key and not text.lstrip().startswith(("'", '"'))


def _offer(t: Wording, text: str, file: str) -> Element:
    label = t("playground.command.move")
    button = el("button.pg-button", label, type="button", data_stray=text, data_stray_in=file)
    return el("div.pg-notice", el("p", t("playground.command.stray")), button)
