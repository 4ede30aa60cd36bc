"""The host that a reader means by a name or a pasted address.

Rules see only the host. The rest of an address can hold a token, so it goes no further.
"""

import re
from typing import NamedTuple

from codex_guide.model.syntax import domains
from codex_guide.workspace.typed.text import FULL_WIDTH, QUOTES, WordsError, trimmed

# Stands for a host that cannot be read. The model answers `unknown` for it.
UNREADABLE_HOST = "…"
_MAX_PORT = 65535
_NARROW = FULL_WIDTH | dict.fromkeys(map(ord, "。｡"), ord("."))
# A scheme may have several parts: `git+https`, `jdbc:mysql`.
_SCHEME = r"(?P<scheme>[a-z][a-z\d+:-]*)"
_ADDRESS = re.compile(rf"(?is)(?:(?:{_SCHEME}:)?//)?(?P<authority>[^/?#]*)(?P<rest>.*)", re.ASCII)
_HOST_AND_PORT = re.compile(r"(?s)(?P<name>\[[^\]]*\]|[^:]*)(?::(?P<after_colon>.*))?")
_NAME = re.compile(r"[a-z\d_-]+(?:\.[a-z\d_-]+)*", re.ASCII)
# Clients take a name that ends in a number for an address, and each reads `127.1` in its own way.
_ENDS_IN_NUMBER = re.compile(r"(?:^|\.)(?:\d+|0x[\da-f]*)\Z")
# The two editions of IDNA turn a name with one of these into different names.
_IDNA_DEVIATIONS = frozenset("ßẞς\u200c\u200d")


class Address(NamedTuple):
    # With its port, if it has one.
    host: str
    # False for SSH and other protocols, whose programs may know nothing of a proxy.
    is_web: bool


def read_address(typed: str) -> Address:
    """Return an address's host. Raises `WordsError` if it has none, or programs differ on it."""
    text = trimmed(trimmed(typed).strip(QUOTES + "<>"))
    if "@" in text.translate(_NARROW) and re.search("[／＼？＃＠]", text):
        # Programs do not take these for separators, so they would find another host.
        raise WordsError("words.unclear-host")
    parts = _ADDRESS.fullmatch(text.translate(_NARROW))
    assert parts
    scheme, authority, rest = (parts["scheme"] or "").lower(), parts["authority"], parts["rest"]
    if scheme == "file" or re.search(r"\s", authority):
        raise WordsError("words.not-a-host")
    # Browsers end the host at a backslash, and curl does not.
    if "\\" in authority or (not scheme and authority.count("@") > 1):
        raise WordsError("words.unclear-host")

    login, _, place = authority.rpartition("@")
    if not scheme and ":" in place and domains.address(place):
        place = f"[{place}]"
    host = _HOST_AND_PORT.fullmatch(place)
    assert host
    name, after_colon = _plain_name(host["name"]), host["after_colon"]
    # In `app:12/3@db`, what seems a host is a login, with a slash in its password.
    could_be_login = after_colon is not None or "." not in name
    if "@" in rest and could_be_login and not _is_surely_a_host(name):
        raise WordsError("words.unclear-host")

    is_web = not scheme or scheme.endswith(("http", "https")) or scheme in ("ws", "wss")
    if after_colon is None:
        return Address(name, is_web)
    if re.fullmatch(r"[0-9]{1,5}", after_colon) and int(after_colon) <= _MAX_PORT:
        return Address(f"{name}:{after_colon}", is_web)
    # `git@host:a/b.git`, as scp and Git write it. Without a login or a dot, `https:a` would pass.
    allows_path = (not scheme or scheme.endswith("ssh")) and (login or "." in name)
    if allows_path and not re.match(r"//|\d*\Z", after_colon + rest):
        return Address(name, is_web=False)
    raise WordsError("words.not-a-host")


def bare_host(typed: str) -> str:
    """The host alone, or `UNREADABLE_HOST`. Either is safe to show."""
    try:
        return read_address(typed).host
    except WordsError:
        return UNREADABLE_HOST


def _is_surely_a_host(name: str) -> bool:
    return name == "localhost" or domains.address(name.strip("[]")) is not None


def _plain_name(name: str) -> str:
    """The name as a client sends it to the proxy: ASCII, in lower case."""
    if re.fullmatch(r"\[[\da-fA-F.]*:[\da-fA-F:.]*\]", name) and domains.address(name[1:-1]):
        return name.lower()
    if "*" in name:
        raise WordsError("words.host-pattern")
    if _IDNA_DEVIATIONS.intersection(name):
        raise WordsError("words.unclear-host")
    try:
        name = name.encode("idna").decode().lower().removesuffix(".")
    except UnicodeError:
        raise WordsError("words.not-a-host") from None
    if not _NAME.fullmatch(name):
        raise WordsError("words.not-a-host")
    if _ENDS_IN_NUMBER.search(name) and not domains.address(name):
        raise WordsError("words.unclear-host")
    return name
