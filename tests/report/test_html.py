import pytest

from tests.support import SUM

pytestmark = pytest.mark.slow

NASTY = "<img src=x onerror=alert(1)>"
TESTS = {"sample": ("1 2\n", "3\n"), NASTY: ("2 2\n", "4\n")}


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
    page.get_by_role("button", name="p", exact=True).click()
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


def class_page(ws, visit, size):
    sources = (SUM, "print(3)", "print(0)")
    files = {f"Zoé with a rather long family name {n:03}/p.py": sources[n % 3] for n in range(size)}
    ws.problem("title: Sums\nscoring: sum\npoints: 10", TESTS).problem("points: 5", name="q").files(
        "class", files
    )
    ws.judge("grade", "class", "--out", "out")
    return visit(ws.root / "out/report.html")


def test_a_teacher_sorts_and_filters_500_students_and_keeps_that(ws, visit):
    page = class_page(ws, visit, 500)
    page.get_by_role("button", name="total of 15").click()
    assert names(page)[0].endswith("002")
    page.get_by_role("button", name="167 with 4.5+").click()
    page.fill("#search", "  ZOE with a rather long family name 00 ")
    for step in (lambda: None, page.reload, page.get_by_role("button", name="p", exact=True).click):
        step()
        assert [name[-3:] for name in names(page)] == ["001", "004", "007"]
    page.get_by_role("button", name="All problems").click()
    page.locator("tbody th button").first.click()
    shown = page.locator("dialog").inner_text()
    assert all(words in shown for words in ("5 of 15", "print(3)", "missing", "Slowest test"))


def test_the_keyboard_reaches_the_rows_and_focus_is_seen(ws, visit):
    page = class_page(ws, visit, 50)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent").endswith("000")
    for key in ["Tab"] * 45 + ["Shift+Tab"] * 40:
        page.keyboard.press(key)
    focused, heading = (
        page.locator(":focus").bounding_box(),
        page.locator("thead th").first.bounding_box(),
    )
    assert focused["y"] >= heading["y"] + heading["height"]


def test_feedback_fits_a_phone_and_reveals_on_request(ws, visit):
    queries = "".join(f"{n}\n" for n in range(40))
    ws.problem(
        "title: Echo", {"sample": (queries, queries), "hidden": ("7\n" * 9000 + "8\n39\n9\n",) * 2}
    ).problem(name="q")
    ws.files(
        "class/al",
        {"p.py": "print(open(0).read().replace('39', 'x' * 300))", "q.py": "print(" + "y" * 300},
    )
    ws.judge("grade", "class", "--out", "out", "--reveal")
    page = visit(ws.root / "out/feedback/al.html")
    page.set_viewport_size({"width": 360, "height": 640})
    assert (
        page.locator("#total").inner_text() == "Total: 0 of 200"
        and "Echo" in page.locator("table").inner_text()
    )
    box = page.locator("table").bounding_box()
    assert box["y"] + box["height"] < 640
    assert page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('pre')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    texts = page.locator("pre").all_inner_texts()
    assert texts[0].count("\n") == 40 and any(
        text.startswith("8997") and "900239" in text for text in texts
    )
    colours = [
        page.locator(each).first.evaluate("e => getComputedStyle(e).color")
        for each in (".right mark", "pre:not(.right) mark")
    ]
    assert colours[0] != colours[1]


def test_every_failed_dialogue_is_shown(ws, visit):
    talker = "import sys; print(open(sys.argv[1]).read(), flush=True); exit(input() != 'yes')"
    ws.problem(
        "interactor: i.py",
        {"1": ("one",), "2": ("two",)},
        {"a.py": "input(); print('no')"},
        {"i.py": talker},
    )
    ws.judge("run", "--html", "r.html", code=1)
    page = visit(ws.root / "r.html")
    assert "limit, 2 s" in page.locator("#charts").inner_text()
    page.locator("td.mark").last.click()
    assert "< two\n> no" in page.locator("dialog").inner_text()


def test_outputs_stand_side_by_side_and_the_focus_comes_back(ws, visit):
    ws.problem(tests=TESTS, solutions={"a.py": "print(3)"}).judge("run", "--html", "r.html", code=1)
    page = visit(ws.root / "r.html")
    page.locator("td.mark.WA").click()
    expected, output = (block.bounding_box() for block in page.locator(".pair pre").all())
    assert expected["y"] == output["y"] and expected["x"] < output["x"]
    page.keyboard.press("Escape")
    assert page.locator(":focus").inner_text() == "a.py"
