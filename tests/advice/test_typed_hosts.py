"""The host that a reader's words mean."""

from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advice.machines import FILTERED, startup
from codex_guide.advice.actions import explain_action
from codex_guide.model.message import message
from codex_guide.model.scenario import Action
from codex_guide.model.syntax.domains import normalize_host
from codex_guide.workspace.typed.hosts import UNREADABLE_HOST, bare_host, read_address
from codex_guide.workspace.typed.text import WordsError

MEANT = {
    "a.com": [
        *["a.com", " “A.com.” ", "<https://a.com>", "//a.com/x", "a。com", "ａ．ｃｏｍ"],
        *["a.com/r?u=https://b.com", "a.com?u=http://b.com/", "https://a.com#@b.com"],
        *["https://b.com@a.com", "https://me:p@ss@a.com/", "https://a.com/@types/node"],
        *["git+https://a.com/b.git@v1", "HTTPS：／／a.com／x", r"https://a.com/\@b.com"],
        *["git@a.com:b/c.git", "git@a.com:/srv/b", "a.com:b/c", "git+ssh://git@a.com:b/c.git"],
    ],
    "a.com:22": ["ssh://git@a.com:22/b.git", "a.com.:22", "jdbc:mysql://a.com:22/db"],
    "nas": ["nas", "git@nas:a/b.git"],
    "localhost:4873": ["http://localhost:4873/@scope/a"],
    "[::1]": ["::1", "[::1]", "git@[::1]:a/b.git"],
    "[2001:db8::a]:80": ["http://me:pw@[2001:DB8::A]:80/x"],
    "127.0.0.1": ["１２７。０。０。１", "http://127.0.0.1./"],
    "xn--fsqu00a.xn--g6w251d": ["例子。測試", "https://例子.測試/頁", "xn--fsqu00a.xn--g6w251d"],
    "xn--bcher-kva.example": ["BÜCHER.example"],
}
REFUSED = {
    "unclear-host": [
        *[r"https://a.com\@b.com", r"https:\\a.com", r"a.com\.b.com", "https://a.com／@b.com"],
        *["postgres://app:p/w@db", "https://app:12#3@a.com", "https://token/x@a.com"],
        *["faß.de", "127.1", "0x7f000001", "1.0x7f.0.1", "2130706433", "git@a.com:b@c/d"],
    ],
    "not-a-host": [
        *["https://", "https:/a.com", "https:a.com", "file:///etc/a", "/a/b", "a.com b.com"],
        *[
            "a.com,b.com",
            "$HOST",
            "%61.com",
            "a..com",
            "a.com:99999",
            "https://a.com:x/",
            "[a.com]",
        ],
        *["[::1", "a.b://c.com", "a" * 64 + ".com", "…", "\udcff.com"],
    ],
    "host-pattern": ["*.a.com", "**.a.com", "https://＊.a.com"],
}


@pytest.mark.parametrize(("typed", "host"), [(t, host) for host in MEANT for t in MEANT[host]])
def test_the_host_of_an_address(typed, host):
    assert read_address(typed).host == host


@pytest.mark.parametrize(("typed", "why"), [(t, why) for why in REFUSED for t in REFUSED[why]])
def test_what_has_no_one_host_is_refused_and_not_repeated(typed, why):
    with pytest.raises(WordsError) as caught:
        read_address(typed)
    assert caught.value.message == message(f"words.{why}")


def test_other_protocols_are_told_from_the_web():
    assert all(read_address(t).is_web for t in ("a.com:80", "git+https://a.com", "wss://a.com"))
    assert not any(read_address(t).is_web for t in ("git@a.com:b", "ssh://a.com", "redis://a"))


@pytest.mark.parametrize(
    ("command", "works"),
    [
        ("curl https://me:pw@a.com/x", True),
        ("curl 'https://a.com#x' 'https://a.com?u=b.com'", True),
        ("curl 'https://a.com@b.com/'", False),
        ("wget 'HTTP://B.com./?u=https://a.com'", False),
        ("curl https://a.com#x https://b.com?u=1", False),
        ("curl 'http://[::1]:80/'", False),
        ("curl https://a.com ftp://b.com file:///a", None),
        (r"curl https://a.com 'https://b.com\@a.com'", None),
    ],
)
def test_a_download_works_only_if_each_of_its_hosts_is_allowed(command, works):
    machine = startup(FILTERED + '"a.com" = "allow"')
    assert explain_action(machine, Action("run", command=command)).verdict.works is works


ODD_TEXT = st.text("ab1:@/?#\\%", max_size=5)


@settings(max_examples=1000)
@given(
    st.sampled_from(["https", "git+https", "ssh", "postgres"]),
    ODD_TEXT,
    st.sampled_from(["a.com", "x.b.org:8080", "[::1]", "10.0.0.1:80"]),
    ODD_TEXT,
)
def test_a_url_gives_its_own_host_or_none_whatever_its_login_and_query_hold(
    scheme, password, host, tail
):
    found = bare_host(f"{scheme}://me:{password}@{host}/{tail}?u=https://other.test")
    may_be_refused = set(password) & set("/?#\\") or "@" in tail
    assert found == host or (may_be_refused and found == UNREADABLE_HOST)


def test_any_text_is_refused_or_gives_the_host_that_urllib_finds():
    pieces = st.sampled_from([*"/?#@:.\\[]% ", "a.com", "b", "80", "[::1]", "://"])
    read = []

    @settings(max_examples=2000)
    @given(st.lists(pieces, min_size=1, max_size=6))
    def holds(parts):
        typed = "https://" + "".join(parts).strip()
        host = bare_host(typed)
        assert bare_host(host) == host
        # urllib refuses brackets in a login.
        if host != UNREADABLE_HOST and not set("[]") & set(typed.rpartition("@")[0]):
            read.append(typed)
            assert normalize_host(host) == urlsplit(typed).hostname.rstrip(".")

    holds()
    assert len(read) > 50
