"""The hosts behind an address. Nothing else of it is kept, since it may hold a token."""

import re
from collections.abc import Iterator

from codex_guide.model.programs.context import CODE, CommandNeed, Context
from codex_guide.model.programs.table import Word

# The hosts that a registry sends its clients on to, and whether it always does.
FURTHER_HOSTS: dict[str, dict[str, bool]] = {
    "registry.npmjs.org": {},
    "registry.npmmirror.com": {"cdn.npmmirror.com": True},
    "pypi.org": {"files.pythonhosted.org": True},
    "pypi.tuna.tsinghua.edu.cn": {},
    "mirrors.tuna.tsinghua.edu.cn": {},
    "mirrors.aliyun.com": {},
    "index.crates.io": {"static.crates.io": True},
    "rsproxy.cn": {f"lf{number}-static.rsproxy.cn": False for number in (3, 6, 9)},
    # `go.sum` can spare the checksum database.
    "proxy.golang.org": {"sum.golang.org": False},
    "goproxy.cn": {},
}
_HOST = r"([\w.-]+|\[[0-9a-fA-F:.]+\])"
_LOGIN = r"(?:[^/?#\\]*@)?"
# Go's setting is a list.
_WEB = rf"(?s)(?:(?:sparse\+)?(?i:https?)://)?{_LOGIN}{_HOST}(?::\d+)?(?:[/?#,|].*)?"
_SSH = rf"ssh://{_LOGIN}{_HOST}(?::\d+)?/.*|(?:[\w.-]+@)?{_HOST}:(?!//)[^@]*"


def web_host(address: Word) -> str | None:
    found = re.fullmatch(_WEB, address or "")
    return found[1] if found else None


def connection(address: Word) -> CommandNeed:
    host = web_host(address)
    return CommandNeed("connect", host) if host else CODE


def to_remote(address: Word, context: Context) -> Iterator[CommandNeed]:
    if address and (found := re.fullmatch(_SSH, address)):
        yield CommandNeed("dial", found[1] or found[2])
        yield CommandNeed("list", context.path("~/.ssh"))
        # Which key it takes is not known.
        yield CommandNeed("scan", context.path("~/.ssh"), is_certain=False)
    elif address and ":" not in address and context.command.name == "git clone":
        yield CommandNeed("read", context.path(f"{address}/.git"))
    else:
        yield connection(address) if "://" in (address or "") else CODE


def to_registry(address: Word) -> Iterator[CommandNeed]:
    """Yield the connections to a registry, and to the hosts that have its packages."""
    host = web_host(address)
    # Without a scheme it is a word such as `off` or `direct`.
    if host is None or "://" not in (address or ""):
        yield CODE
    else:
        yield CommandNeed("connect", host)
        yield from further_hosts(host)


def further_hosts(host: str) -> Iterator[CommandNeed]:
    """Yield the connections that a host may send its clients on to."""
    if host not in FURTHER_HOSTS:
        yield CommandNeed("redirect", host, is_certain=False)
    for further, is_certain in FURTHER_HOSTS.get(host, {}).items():
        yield CommandNeed("connect", further, is_certain)
