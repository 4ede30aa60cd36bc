"""Typed words in the real worker, which has only the modules that were packed for it."""

from playwright.sync_api import expect

from playground.browsing import answer, open_playground


def test_an_international_name_is_converted(page, site_url):
    open_playground(page, site_url)
    page.select_option("[name=op]", "connect")
    page.fill("[name=target]", "https://例子。測試/")
    assert answer(page) == ["fails-may-ask"]
    expect(page.locator(".pg-asked")).to_contain_text("xn--fsqu00a.xn--g6w251d")
