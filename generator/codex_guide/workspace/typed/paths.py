"""The path that a reader means by what they type.

The model takes any text for a path, so `$HOME/.ssh` would be a harmless folder in the project.
"""

import re

from codex_guide.model.host.machine import Machine
from codex_guide.model.verdict import NoVerdictError
from codex_guide.workspace.typed.text import (
    FULL_WIDTH,
    INVISIBLE,
    QUOTES,
    WordsError,
    trimmed,
    unquoted,
)

_TILDES = "～〜∼˜"
# Chinese file names use this punctuation as it is.
_IN_NAMES = "（），：；！？～"
_NARROW = {wide: narrow for wide, narrow in FULL_WIDTH.items() if chr(wide) not in _IN_NAMES}
_NARROW |= dict.fromkeys(map(ord, "∕⁄"), ord("/"))

# As sh, PowerShell and cmd write a variable.
_LEADING_VARIABLE = re.compile(
    r"(?i)(?:\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)\}|%(\w+)%)(?:[/\\]|\Z)", re.ASCII
)
# This finds a variable of any of those shells, or a command in `$(…)` or backticks.
_VARIABLE = re.compile(r"(?i)\$(?:env:)?\w+|\$[({][\w:]*[)}]?|%[^\W\d][\w()]*%|![a-z_]+!|`")
_WILDCARD = re.compile(r"[*?]|\{[^{}]*(?:,|\.\.)[^{}]*\}")
# A shell takes these for a pattern, but web projects name their files so: `[id].tsx`.
_BRACKETS = re.compile(r"\[[^\[\]]+\]")

_WINDOWS_ROOT = re.compile(r"[A-Za-z]:(?:[/\\]|\Z)|\\")
_POSIX_ROOT = re.compile(r"/(?!/)")
# Windows takes these for another name: a final dot or space, a stream, a short name.
_WINDOWS_ALIAS = re.compile(r"[^./\\][. ]+(?![^/\\])|:|~\d")
# A placeholder (`<home>`), half a variable, a config's token (`:tmpdir`), or a path in brackets.
_ODD_START = re.compile(rf"[{QUOTES}<>{{$%:、]|[(\[@=（【《]+[/\\~]")
# An unpaired quote, a hidden character, or a second path after the first.
_ODD_PART = re.compile(rf"[\"<>|\0-\x1f{INVISIBLE}]|['”’]\Z|\s[/\\]|(?<!\w)[~{_TILDES}][/\\]")


def read_path(typed: str, machine: Machine) -> str:
    """The path as the model takes it. Raises `WordsError` rather than guess."""
    text, previous = typed, None
    # Undoing one way of writing can bare another, as in `"～／.ssh"`.
    while text != previous:
        previous = text
        text = _with_start_expanded(trimmed(text), machine)
        _check_root(text, machine)
        existing, rest = _split_after_existing(text, machine)
        text = existing + _plainer(rest, machine)
    if not text:
        raise WordsError("usage.empty")
    if not existing and text.startswith(("~", *_TILDES)):
        raise WordsError("words.other-home")
    _check_names(rest, machine)
    if not existing and _ODD_START.match(text):
        raise WordsError("words.not-a-path")
    return text


def looks_like_pattern(path: str) -> bool:
    """Whether a shell would expand a path that `read_path` leaves as it is."""
    return any(pattern.search(path) for pattern in (_VARIABLE, _WILDCARD, _BRACKETS))


def _with_start_expanded(text: str, machine: Machine) -> str:
    """Expand a leading `file:` or variable, and make a full-width drive or tilde plain."""
    # This comes before a look at the disk, where a slip may have left a folder named `$HOME`.
    narrow = text.translate(FULL_WIDTH)
    if scheme := re.match(r"(?i)file:[/\\]", narrow):
        return _path_of_file_url(scheme[0] + text[scheme.end() :])
    if re.match(r"(?i)[a-z][a-z\d+.-]+://|[\w.-]+@[\w.-]+:", narrow):
        raise WordsError("words.not-a-path")
    if drive := re.match(r"[A-Za-z]:[/\\]", narrow):
        return drive[0] + text[drive.end() :]
    if text.startswith(tuple(_TILDES)) and narrow[1:2] in ("", "/", "\\"):
        return "~" + text[1:]
    variable = _LEADING_VARIABLE.match(narrow)
    folder = variable and _folder_named(variable, machine)
    if not variable or not folder:
        return text
    rest = text[variable.end() :]
    separator = "\\" if machine.platform == "windows" else "/"
    shown = machine.show(folder)
    return shown.rstrip(separator) + separator + rest if rest else shown


def _folder_named(variable: re.Match[str], machine: Machine) -> str | None:
    """Return the folder that a well-known variable names, or None."""
    # Other variables are not looked up: they can hold tokens, and Codex may not pass them on.
    name = variable[1] or variable[2] or variable[3]
    if machine.platform == "windows" or variable[0].lower().startswith(("%", "$env:", "${env:")):
        name = name.upper()
    if name in ("HOME", "USERPROFILE"):
        return machine.home
    if name in ("PWD", "CD"):
        return machine.project
    if name == "CODEX_HOME":
        return machine.codex_home
    if name in ("TMPDIR", "TEMP", "TMP") and machine.env.get(name):
        return machine.path(machine.env[name], machine.cwd)
    return None


def _path_of_file_url(url: str) -> str:
    local = re.fullmatch(r"(?i)file:(?://(?:localhost)?)?(/(?!/)[^?#]*)(?:[?#].*)?", url)
    if local is None:
        raise WordsError("words.not-a-path")
    path = re.sub(
        r"(?:%[0-9A-Fa-f]{2})+",
        lambda escapes: bytes.fromhex(escapes[0].replace("%", "")).decode(errors="replace"),
        local[1],
    )
    # In `file:///C:/Users`, the slash before the drive is not part of the path.
    return path[1:] if re.match(r"/[A-Za-z]:", path) else path


def _check_root(text: str, machine: Machine) -> None:
    if machine.platform != "windows" and _WINDOWS_ROOT.match(text):
        raise WordsError("words.windows-path")
    if machine.platform == "windows" and _POSIX_ROOT.match(text):
        raise WordsError("words.posix-path")


def _split_after_existing(text: str, machine: Machine) -> tuple[str, str]:
    """Split a path after the part that exists. That part means itself, however odd it looks."""
    on_windows = machine.platform == "windows"
    separator = r"[/\\]" if on_windows else "/"
    # A root needs no look: `~`, a drive, or the two slashes before a server's name.
    drive = r"(?:\\\\\?\\)?[A-Za-z]:[/\\]|\\\\\?\\UNC\\|[/\\]{2}" if on_windows else "/"
    root = re.match(rf"~(?:{separator}|\Z)|{drive}", text)
    end = root.end() if root else 0
    for boundary in re.compile(rf"{separator}|\Z").finditer(text, end):
        if not _exists(text[: boundary.end()], machine):
            break
        end = boundary.end()
    return text[:end], text[end:]


def _exists(text: str, machine: Machine) -> bool:
    try:
        return machine.disk.kind(machine.path(text, machine.project)) is not None
    except NoVerdictError:
        # The verdict reports a folder that cannot be searched, or a loop of links.
        return False


def _plainer(names: str, machine: Machine) -> str:
    """Undo one layer of quotes, full-width characters or backslashes, if there is one."""
    if (bare := unquoted(names)) != names:
        return bare
    # A Chinese input method types `。` for a dot. After Chinese text it is a full stop.
    narrow = re.sub(r"(?<![^ -~])。", ".", names.translate(_NARROW))
    if narrow != names or machine.platform == "windows":
        return narrow
    return re.sub(r"\\(.)", r"\1", names) if _is_escaped(names) else names.replace("\\", "/")


def _is_escaped(names: str) -> bool:
    r"""Whether the backslashes are a shell's, as in `a\ \(1\)`, or Windows's, as in `a\(1)`."""
    escaped = set(re.findall(r"\\(.?)", names))
    return escaped <= set(" &'()[]") and bool(escaped - set("(["))


def _check_names(names: str, machine: Machine) -> None:
    if _ODD_PART.search(names):
        raise WordsError("words.not-a-path")
    if variable := _VARIABLE.search(names):
        raise WordsError("words.variable", name=variable[0])
    if _WILDCARD.search(names):
        raise WordsError("words.wildcard")
    if machine.platform == "windows" and _WINDOWS_ALIAS.search(names):
        raise WordsError("words.windows-alias")
