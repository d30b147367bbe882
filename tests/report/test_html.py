import pytest

from tests.support import SUM, need

pytestmark = pytest.mark.slow

NASTY = "<img src=x onerror=alert(1)>"
TESTS = {"sample": ("1 2\n", "3\n"), NASTY: ("2 2\n", "4\n")}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = need("chromium", "google-chrome", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Opens a file, and in the end checks that it loaded nothing else and logged no error."""
    page = browser.new_page()
    troubles = []
    page.on(
        "request", lambda request: request.is_navigation_request() or troubles.append(request.url)
    )
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda each: troubles.append(str(each)))

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    assert troubles == []
    assert page.locator("img").count() == 0
    page.close()


def names(page):
    return page.locator("tbody th").all_inner_texts()


def test_the_matrix_sorts_filters_and_shows_the_diff(ws, visit):
    solutions = {"b.py": SUM, "a.py": "print(3)", f"{NASTY}.py": f"print('</script>{NASTY}')"}
    ws.problem(tests=TESTS, solutions=solutions).judge("run", "--html", "r.html", code=1)
    page = visit(ws.root / "r.html")
    assert page.locator("td.mark").all_inner_texts() == ["W", "W", "✓", "W", "✓", "✓"]
    for _ in range(2):
        page.get_by_role("button", name="passed").click()
    assert names(page) == ["b.py", "a.py", f"{NASTY}.py"]
    page.select_option("#verdict", "WA")
    page.fill("#search", "IMG")
    assert names(page) == [f"{NASTY}.py"]
    page.locator("td.mark").first.click()
    assert page.locator("dialog mark").all_inner_texts() == ["3", "</script><img"]
    assert NASTY in page.locator("dialog").inner_text()


def test_a_class_has_charts_in_light_and_dark(ws, visit):
    ws.problem(tests=TESTS).problem(name="q")
    ws.files("class", {f"{NASTY}/p.py": "print(3)", "bo/p.py": SUM, "cy/p.py": f"{NASTY}("})
    ws.judge("grade", "class", "--out", "out")
    page = visit(ws.root / "out/report.html")
    titles = ["Spread of total marks", "Hardest tests", "Time against the limit"]
    assert page.locator("#charts h2").all_inner_texts() == titles
    assert "50% failed" in page.locator("#charts").inner_text()
    page.get_by_role("button", name="cy").click()
    assert "SyntaxError" in page.locator("dialog").inner_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="q", exact=True).click()
    assert "no file for q" in page.locator("tbody").inner_text()
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(
            page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
        )
    assert len(backgrounds) == 2
    assert NASTY in visit(ws.root / f"out/feedback/{NASTY}.html").locator("h1").inner_text()
