"""The conditions under which a rule of `programs.toml` is all that a tool needs.

Each becomes a need of its own, so that a verdict can name what the model has not read.
"""

import re
from collections.abc import Iterator

from codex_guide.model.host.paths import child
from codex_guide.model.programs import tools
from codex_guide.model.programs.context import CommandNeed, Context
from codex_guide.model.programs.places import KNOWN_VARIABLES
from codex_guide.model.programs.tools import ToolSetting

_VERBS = {"routes": "reroute", "adds": "extend", "other": "unread"}
_NAMES_A_FILE = re.compile(r".*(file|cert|cainfo|capath|template)")
_OPTIONAL_FOR_GIT = ("core-excludesfile", "core-attributesfile", "commit-template")
_LOGIN = re.compile(r"(?i)auth(token|s|orization|\b)|password|credential|://[^/\s]+@")
_CERTIFICATE_VARIABLES = re.compile(r"SSL_CERT_(FILE|DIR)|\w+_CA_(BUNDLE|CERTS)")
_FOR_CONNECTIONS = ("/etc/ssl", "/etc/pki", "/etc/hosts", "/etc/resolv.conf")
# The model does not follow `git -c`, so only keys that can change no need pass there.
_HARMLESS_GIT_OPTION = re.compile(
    r"(?i)(user|color|advice|log)\.|\w+\.gpgsign=false"
    r"|(core\.(pager|quotepath|editor)|init\.defaultBranch)="
)
# A longer or odder key may be a token that was pasted in the wrong place.
_SHOWN_KEY = re.compile(r"[a-z-]{1,40}")


def conditions(context: Context, connects: bool) -> Iterator[CommandNeed]:
    """Yield what must hold of the command's tool. Some of it matters only if it `connects`."""
    yield from _consulted("/usr")
    if context.command.is_tool:
        yield CommandNeed("install")
        yield from _consulted(*_program_files(context))
        # A tool finds its files by `HOME`, and its helpers by `PATH`.
        if "HOME" in context.variables:
            yield CommandNeed("unread", "HOME")
        if context.variables.get("PATH", "") is None:
            yield CommandNeed("extend", "PATH")
    if context.tool == "git":
        given = context.command.first_options.get("-c", ())
        if not all(_HARMLESS_GIT_OPTION.match(each or "") for each in given):
            yield CommandNeed("unread", "git -c")
    if connects:
        yield from _consulted(*_FOR_CONNECTIONS, *_certificates(context))
    if tools.is_listed(context.tool):
        yield from conditions_of(context.tool, context, connects)


def conditions_of(tool: str, context: Context, connects: bool) -> Iterator[CommandNeed]:
    for kind in ("settings", "reads"):
        for path in tools.own_paths(tool, kind, context):
            is_passed_over = tools.is_passed_over(tool, path, context)
            if not is_passed_over or (connects and _holds_a_login(path, context)):
                yield from _consulted(path)
    for setting in tools.tool_settings(tool, context):
        kind = tools.kind_of_key(tool, setting.key)
        if setting.source in KNOWN_VARIABLES or kind == "known":
            yield from _needs_of_value(setting, context)
        elif kind != "routes" or connects:
            yield CommandNeed(_VERBS[kind], _shown(setting, context))
    for name in context.withheld:
        if tools.key_of_variable(tool, name) and name not in KNOWN_VARIABLES:
            yield CommandNeed("inherit", name)


def _holds_a_login(path: str, context: Context) -> bool:
    return _LOGIN.search(context.text(path) or "") is not None


def _needs_of_value(setting: ToolSetting, context: Context) -> Iterator[CommandNeed]:
    """A setting that the model knows may still name a file, or a variable."""
    value = setting.value or ""
    is_optional = setting.key in _OPTIONAL_FOR_GIT and context.machine.platform == "linux"
    if value and _NAMES_A_FILE.fullmatch(setting.key) and "://" not in value and not is_optional:
        yield from _consulted(context.path(value))
    for name in re.findall(r"\$\{(\w+)\}", value):
        if name in context.withheld:
            yield CommandNeed("inherit", name)


def _program_files(context: Context) -> Iterator[str]:
    machine = context.machine
    if re.search(r"[/\\]", context.program):
        yield context.path(context.program)
    elif machine.platform != "windows":
        folders = (context.variables.get("PATH") or "").split(":")
        paths = (child(folder, context.program) for folder in folders if folder.startswith("/"))
        yield from [path for path in paths if machine.disk.kind(path)][:1]


def _certificates(context: Context) -> Iterator[str]:
    for name, value in context.variables.items():
        if value and _CERTIFICATE_VARIABLES.fullmatch(name):
            yield context.path(value)


def _consulted(*paths: str) -> Iterator[CommandNeed]:
    return (CommandNeed("consult", path, is_certain=False) for path in paths)


def _shown(setting: ToolSetting, context: Context) -> str:
    if setting.is_variable:
        return setting.source
    file = context.machine.show(setting.source)
    return f"{file}: {setting.key}" if _SHOWN_KEY.fullmatch(setting.key) else file
