"""Search, with the questions that readers ask most, as they would type them."""

import pytest
from playwright.sync_api import expect

HOMES = {"zh-TW": "", "zh-CN": "zh-CN/", "en": "en/"}
# The page that answers, then the question in the order of HOMES.
QUESTIONS = [
    (
        "rules",
        "為什麼我的規則沒有生效",
        "为什么我写的规则不生效",
        "Why doesn't my rule do what I wrote?",
    ),
    (
        "network-switches",
        "網路開了還是連不上",
        "开了网络还是连不上",
        "Network is on, so why is there none?",
    ),
    (
        "platforms",
        "Windows 沙盒為什麼失敗",
        "Windows 沙箱启动失败",
        "Why does the Windows sandbox fail?",
    ),
    (
        "approvals",
        "完整存取權限為什麼還是被擋",
        "完全访问权限下为什么还被拒绝",
        "Why am I blocked under full access or never?",
    ),
    (
        "upgrading",
        "--full-auto 要改用什麼",
        "--full-auto 用什么替代",
        "What replaces --full-auto or exec -a?",
    ),
    (
        "auto-review",
        "自動審查為什麼一直拒絕",
        "自动审批为什么总是拒绝",
        "Why does automatic review refuse?",
    ),
    (
        "upgrading",
        "untrusted 無法啟動怎麼辦",
        "untrusted 启动不了怎么办",
        "untrusted stops startup; now what?",
    ),
    ("platforms", "bwrap 錯誤是什麼", "bwrap 报错是什么意思", "What is this bwrap error?"),
    (
        "upgrading",
        "為什麼 profiles 不能用了",
        "profiles 为什么失效了",
        "Why did my profiles stop working?",
    ),
    (
        "recipes/dev-server",
        "怎麼允許 localhost 或 Docker",
        "如何允许访问 localhost 和 Docker",
        "How do I allow localhost, sockets or Docker?",
    ),
    (
        "unattended",
        "MCP 呼叫為什麼被取消",
        "MCP 调用为什么被取消",
        "Why are MCP calls cancelled or prompted?",
    ),
    ("recipes/commit", "為什麼不能 commit", "为什么无法提交代码", "Why can't it commit?"),
    (
        "deleting",
        "刪除檔案前會先問我嗎",
        "删除文件前会询问吗",
        "When does it ask before an edit or delete?",
    ),
    (
        "recipes/hide-secrets",
        "怎麼不讓它讀取金鑰",
        "如何禁止读取密钥",
        "How do I stop it reading secrets?",
    ),
    (
        "recipes/install-packages",
        "套件快取為什麼寫入失敗",
        "包管理器缓存为什么报错",
        "Why do package caches fail?",
    ),
]


@pytest.fixture
def searcher(page, site_url):
    """Opens a deep page, and gives a function: query → results, relative to the language's home."""

    def open_language(language):
        home = site_url + HOMES[language]
        page.goto(home + "recipes/ci/")
        field = page.locator("header").get_by_role("searchbox")

        def search(query):
            field.fill("")
            expect(page.locator(".guide-search__panel")).to_be_hidden()
            field.fill(query)
            expect(page.locator(".guide-search__panel")).to_be_visible()
            links = page.locator(".guide-search li a").evaluate_all("(all) => all.map(a => a.href)")
            return [link.removeprefix(home) for link in links]

        return search

    return open_language


def pages_of(results):
    return [result.partition("#")[0].rstrip("/") for result in results]


@pytest.mark.parametrize(("column", "language"), list(enumerate(HOMES, 1)))
def test_each_ranked_question_finds_its_page_in_the_top_three(searcher, column, language):
    search = searcher(language)
    tops = {(row[column], row[0]): pages_of(search(row[column]))[:3] for row in QUESTIONS}
    assert {asked: top for asked, top in tops.items() if asked[1] not in top} == {}


@pytest.mark.parametrize("language", HOMES)
def test_a_pasted_error_finds_its_entry(searcher, page, site_url, language):
    page.goto(f"{site_url}{HOMES[language]}errors/")
    headings = page.locator("h3").evaluate_all(
        "(all) => all.map((h) => [h.id, h.querySelector('code').textContent])"
    )
    assert len(headings) >= 30
    search = searcher(language)
    pasted = {f"errors/#{anchor}": f"2027-01-05 ERROR {text}" for anchor, text in headings}
    assert {
        want: top for want, text in pasted.items() if want not in (top := search(text)[:3])
    } == {}


@pytest.mark.parametrize("language", ["zh-TW", "zh-CN"])
def test_synonyms_and_the_other_script_give_the_same_pages(searcher, language):
    search = searcher(language)
    for words in (["沙盒", "沙箱"], ["核准", "批准", "审批"], ["工作区", "工作空间", "工作區"]):
        first, *others = (set(pages_of(search(word))[:3]) for word in words)
        assert len(first) == 3 and all(len(other & first) >= 2 for other in others)


@pytest.mark.parametrize("language", HOMES)
def test_identifiers_are_found_in_the_readers_language_only(searcher, language):
    search = searcher(language)
    for typed in ("writable_roots", "writable_ro"):
        found = pages_of(search(typed))
        assert "writable-paths" in found[:3]
        assert not any(name.startswith(("http", "en/", "zh-CN/")) for name in found)


def test_a_query_stays_text(searcher, page):
    search = searcher("en")
    assert search("zzqqxx") == []
    expect(page.locator(".guide-search [role=status]")).to_contain_text("Nothing found")
    for query in ("<img src=x> sandbox", "(((*+\\", "constructor __proto__", "𠮷" * 900):
        search(query)
        assert page.locator(".guide-search img").count() == 0


def test_the_keyboard_is_enough(page, site_url):
    page.goto(site_url + "en/")
    page.keyboard.press("/")
    page.keyboard.type("glossary")
    expect(page.locator(".guide-search li b").first).to_have_text("Glossary")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(site_url + "en/reference/glossary/")
