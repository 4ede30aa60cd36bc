"""Host names, domain patterns and address ranges, as Codex's network proxy reads them."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from string import ascii_lowercase, ascii_uppercase

# Codex's own list (network-proxy/src/policy.rs). Python's `is_private` differs from it.
NON_PUBLIC_RANGES = (
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
    *("172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24", "192.168.0.0/16", "198.18.0.0/15"),
    *("198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/4", "240.0.0.0/4"),
    *("fc00::/7", "fe80::/10", "ff00::/8"),
)
NO_PROXY_RANGES = ("127.0.0.1", "::1", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
_IPV4_IN_IPV6 = ("::/96", "::ffff:0:0/96")
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)


def ascii_lower(text: str) -> str:
    return text.translate(_ASCII_LOWER)


# Each connection is held to every pattern, so the longest list that a config can hold must fit.
@lru_cache(maxsize=2**16)
def normalize_host(host: str) -> str:
    """Drop brackets, port and trailing dots, and fold ASCII case. There is no IDNA conversion."""
    host = host.strip()
    if host.startswith("[") and "]" in host:
        host = host[1 : host.index("]")]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    return ascii_lower(host).rstrip(".")


def split_pattern(pattern: str) -> tuple[str, str]:
    """Return the scope (`**.`, `*.` or nothing) and the rest, as written."""
    pattern = pattern.strip()
    for scope in ("**.", "*."):
        if pattern.startswith(scope):
            return scope, pattern.removeprefix(scope)
    return "", pattern


def is_valid_pattern(pattern: str) -> bool:
    rest = split_pattern(pattern)[1]
    if re.search(r"[{}\\/\s]|\*\*", rest) or not normalize_host(rest):
        return False
    if "[" in rest or "]" in rest:
        literal = re.fullmatch(r"\[([^\[\]]*)\](?:\.*|:[^\[\]]*)", rest)
        return bool(literal and (literal[1] == "*" or isinstance(address(literal[1]), IPv6Address)))
    return True


def matches_everything(pattern: str) -> bool:
    scope, rest = split_pattern(pattern)
    return scope != "*." and normalize_host(rest) == "*"


def pattern_matches(pattern: str, host: str) -> bool:
    """Return whether a pattern matches a normalised host.

    Inside a name `*` spans dots too, and `?` is one byte.
    """
    scope, rest = split_pattern(pattern)
    domain = normalize_host(rest)
    if "*" in domain or "?" in domain:
        name, glob = host.encode(errors="replace"), domain.encode(errors="replace")
        is_apex, is_below = fnmatchcase(name, glob), fnmatchcase(name, b"?*." + glob)
    else:
        is_apex, is_below = host == domain, host[1:].endswith("." + domain)
    return (is_apex and scope != "*.") or (is_below and scope != "")


def address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.partition("%")[0])
    except ValueError:
        return None


def is_local_literal(host: str) -> bool:
    """Return whether the host is `localhost`, or an address outside the public ranges."""
    literal = address(host)
    if literal is None:
        return host == "localhost"
    if any(literal in ip_network(text) for text in _IPV4_IN_IPV6):
        literal = IPv4Address(literal.packed[-4:])
    return any(literal in ip_network(text) for text in NON_PUBLIC_RANGES)


def is_in_no_proxy(host: str) -> bool:
    literal = address(host)
    if literal is None:
        return f".{host}".endswith(".localhost")
    return any(literal in ip_network(text) for text in NO_PROXY_RANGES)
