"""Needs files, and holding a machine to them."""

import pytest

from advice.machines import FILTERED, ONLINE, PATHS, PROFILE, REVIEW, WRITE, rule
from advice.needing import machine, need
from codex_guide.advice.needs.judge import judge_all
from codex_guide.advice.needs.need import MAX_NEEDS, NeedsError, needs_text
from codex_guide.advice.needs.needs_file import parse_needs
from codex_guide.advice.needs.recipes import recipe_forms, recipe_needs
from codex_guide.playground.builder_form import CHOICES

HIDDEN = PATHS + '"~/app/**/.env" = "deny"\n'
ROW = '[[needs]]\naction = { op = "read", path = ".env" }\nexpect = "deny"\n'


def result(config, wanted, **keys):
    return judge_all([wanted], machine(config, **keys))[0]


@pytest.mark.parametrize(
    ("config", "wanted", "status"),
    [
        (WRITE, need("read .env", "deny"), "unmet"),
        # The file is absent, and is judged as if it were there.
        (HIDDEN, need("read .env", "deny"), "met"),
        (HIDDEN, need("read $HOME/app/.env", "deny"), "met"),
        (HIDDEN, need("read **/.env", "deny"), "met"),
        (PATHS + '"~/app/.env" = "deny"\n', need("read **/.env", "deny"), "unmet"),
        (
            PATHS + '"~/app/.env" = "deny"\n"~/app/*/.env" = "deny"\n',
            need("read **/.env", "deny"),
            "unmet",
        ),
        (PATHS + '"~/app/.env?*" = "deny"\n', need("read .env*", "deny"), "unmet"),
        # `~/.ssh` is absent, and would be hidden.
        (
            PATHS + '"~/.ssh" = "deny"\n[permissions.p.network]\nenabled = true\n',
            need("run git push git@a.test:a/b", "allow"),
            "unmet",
        ),
        (PATHS + '"~/.ssh/id" = "deny"\n', need("read ~/.ssh/**", "deny"), "unmet"),
        (PATHS + '"~/a/b/c" = "write"\n', need("write ~/a/**", "deny"), "unmet"),
        # It starts, and then fails: that is neither allowed nor denied.
        (WRITE, need("run git commit -m x", "allow"), "unmet"),
        (WRITE, need("run git commit -m x", "deny"), "unmet"),
        (WRITE, need("run git commit -m x", "allow", works=False), "met"),
        (WRITE, need("run npm test", "allow", works=True), "unknown"),
        (WRITE, need("run npx vite", "allow"), "unknown"),
        (WRITE, need("run $ rm -rf build", "allow"), "unmet"),
        (WRITE, need("run ls", "allow", sandboxed=False), "unmet"),
        (ONLINE, need("connect *", "deny"), "unmet"),
        (FILTERED + '"a.test" = "allow"\n', need("connect *", "deny"), "met"),
        (FILTERED + '"x.a.test" = "allow"\n', need("connect **.a.test", "deny"), "unmet"),
        (FILTERED + '"*.a.test" = "allow"\n', need("connect **.a.test", "allow"), "unmet"),
        (WRITE, need("write a", "allow", args=["-s", "read-only"]), "unmet"),
        (WRITE, need("write a", "deny", cwd="sub"), "met"),
        # Codex does not start, which is no denial.
        ("sandbox_mode = 1\n", need("read .env", "deny"), "unmet"),
        (PROFILE.replace('extends = ":workspace"', ""), need("read .env", "deny"), "unknown"),
        (WRITE + 'model_provider = "a"\n', need("write ~/a", "deny"), "unknown"),
    ],
)
def test_a_need_is_met_only_by_its_own_answer(config, wanted, status):
    assert result(config, wanted).status == status


@pytest.mark.parametrize("present", ["a/b/.env", "a/b/main.py"])
def test_a_folder_deeper_than_the_search_breaks_a_pattern_that_must_be_denied(present):
    config, wanted = HIDDEN + "glob_scan_max_depth = 2\n", need("read **/.env", "deny")
    assert result(config, wanted).status == "met"
    deep = result(config, wanted, files={present: ""})
    assert (deep.status, deep.explanation.action.path) == ("unmet", "/home/dev/app/a/b/.env")


def test_what_met_does_not_mean_is_said():
    assert result(WRITE, need("run npm test", "allow")).caveat == "starts"
    assert result(WRITE, need("run ls", "allow")).caveat == ""
    assert result(HIDDEN, need("read **/.env", "deny")).caveat == ""
    limited = HIDDEN + "glob_scan_max_depth = 9\n"
    assert result(limited, need("read **/.env", "deny")).caveat == "depth"


def test_automatic_review_is_no_prompt_unless_the_need_says_so():
    def asked(**keys):
        return result(
            WRITE + REVIEW, need("run git push", "ask", **keys), rules=rule("prompt", "git")
        )

    assert asked().status == "unmet"
    assert (asked(reviewer="any").status, asked(reviewer="any").caveat) == ("met", "reviewer")


@pytest.mark.parametrize(
    ("path", "link"),
    [("~/.ssh/id", "~/.ssh/id"), ("~/.ssh/**", "~/.ssh/id"), ("**/.env", "web/.env")],
)
def test_a_file_is_not_hidden_while_it_can_be_read_behind_its_link(path, link):
    config, keys = HIDDEN + '"~/.ssh" = "deny"\n', {"files": {"~/dot/k": ""}}
    found = result(config, need(f"read {path}", "deny"), links={link: "~/dot/k"}, **keys)
    assert (found.status, found.explanation.action.path) == ("unmet", "/home/dev/dot/k")


def test_a_reader_who_wants_a_command_stopped_is_not_told_how_to_make_it_work():
    def has_fix(expect):
        return any("fix." in code for code in result(WRITE, need("run git push", expect)).codes)

    assert (has_fix("allow"), has_fix("ask")) == (True, False)


@pytest.mark.parametrize(
    "action", ["read $SECRETS/key", "read *.{pem,key}", "run pip install -i https://a:b@a.test c"]
)
def test_words_with_no_one_meaning_or_with_a_login_are_refused(action):
    with pytest.raises(NeedsError):
        result(WRITE, need(action, "deny"))


@pytest.mark.parametrize(
    ("text", "line", "key"),
    [
        ("", 0, "needs.error.none"),
        ("needs = 1", 1, "needs.error.list"),
        ("needs = [1]", 1, "needs.error.field"),
        ("[[need]]\n", 1, "needs.error.outside"),
        (ROW + ROW.replace("expect", "expct"), 4, "needs.error.key"),
        (ROW + ROW.replace('"deny"', '"denied"'), 4, "needs.error.field"),
        (ROW + "works = true\n", 1, "needs.error.field"),
        # Even on another platform, so that Linux's CI finds it.
        (ROW + 'windows.expcet = "ask"\n', 1, "needs.error.key"),
        (ROW + 'expect = "ask"\n', 4, "reason.config.duplicate-key"),
        pytest.param(ROW * (MAX_NEEDS + 1), 0, "needs.error.many", id="many"),
    ],
)
def test_a_mistake_names_its_line(text, line, key):
    with pytest.raises(NeedsError) as caught:
        parse_needs(text, "n", "linux")
    assert (caught.value.location.line, caught.value.cause.key) == (line, key)


def test_a_need_can_differ_by_platform():
    text = ROW + 'windows = false\nmacos.expect = "allow"\n' + ROW + 'platform = "windows"\n'
    got = {p: [n.expect for n in parse_needs(text, "n", p)] for p in ("linux", "macos", "windows")}
    assert got == {"linux": ["deny"], "macos": ["allow"], "windows": ["deny"]}


def test_a_file_as_people_save_it_has_the_same_needs():
    saved = "\ufeff# 機密\r\n" + ROW.replace("\n", "\r\n")
    assert parse_needs(saved, "n", "linux")[0].row == parse_needs(ROW, "n", "linux")[0].row


@pytest.mark.parametrize("form", recipe_forms())
def test_a_recipe_reads_back_from_the_file_that_it_gives(form):
    needs = recipe_needs([form + "https://a.test/b" if "=" in form else form], "linux")
    assert [n.row for n in parse_needs(needs_text(needs), "n", "linux")] == [n.row for n in needs]


def test_the_builder_offers_each_recipe_in_each_of_its_forms():
    endings = {"": [""], "address": ["", "="], "list": ["="]}
    offered = [c.recipe + e for group in CHOICES.values() for c in group for e in endings[c.takes]]
    assert sorted(offered) == sorted(recipe_forms())


@pytest.mark.parametrize(
    "value", ["https://me:hunter2@a.test/", "https://a.test/?t=hunter2", "a.test; hunter2"]
)
def test_a_login_enters_no_recipe(value):
    with pytest.raises(NeedsError) as caught:
        recipe_needs([f"npm={value}"], "linux")
    assert "hunter2" not in str(caught.value)
    assert "hunter2" not in needs_text(recipe_needs(["host=https://me:hunter2@a.test/"], "linux"))
