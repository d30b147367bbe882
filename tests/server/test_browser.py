"""A whole contest in a real browser, played by two teams and the jury."""

import re

import pytest

from tests.server.hosting import PASSWORDS, serving, write_contest
from tests.support import PAIR, SUM

pytestmark = pytest.mark.slow

LONG = " ".join(["1000000"] * 30)
STATEMENT = "# Sum\n\nAdd $" + "+".join(f"a_{{{n}}}" for n in range(40)) + "$ up.\n"
TESTS = {"sample": ("1 2\n", "3\n"), "secret": ("-5 1\n", "-4\n")}


@pytest.fixture
def open_page(browser):
    """Opens a browser of one's own. In the end, none may have logged an error or left the server."""
    troubles = []
    contexts = []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("request", lambda each: each.url.startswith(url) or troubles.append(each.url))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("console", lambda each: "Policy" in each.text and troubles.append(each.text))
        page.on("dialog", lambda question: question.accept())
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []


def log_in(page, user):
    """By the keyboard alone."""
    page.get_by_label("User name").focus()
    page.keyboard.type(user)
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORDS[user])
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Log out").wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def sees(page, selector, pattern):
    page.locator(selector).filter(has_text=re.compile(pattern)).first.wait_for()


def paste(page, source, button="Submit"):
    follow(page, "Problems")
    follow(page, "Sum")
    page.get_by_label("Language").select_option("python")
    page.get_by_label("Or paste it").fill(source)
    press(page, button)


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def test_a_whole_contest(ws, open_page):
    lines = ("join_code: owl", "scoreboard_freeze_duration: 2h")
    problem = {"spec": "input: 'a: -9..9, b: -9..9'", "beside": {"statement.md": STATEMENT}}
    write_contest(ws, *lines, started=None, tests=TESTS, **problem)
    with serving(ws) as server:
        jury = open_page(server.url)
        ann = open_page(server.url, permissions=["clipboard-read"])
        zoe = open_page(server.url, viewport={"width": 340, "height": 640}, color_scheme="dark")
        public = open_page(server.url)
        follow(public, "Scoreboard")
        log_in(jury, "jury")
        log_in(ann, "ann")
        zoe.get_by_label("Your name").fill("Zoé <i>")
        zoe.get_by_label("code").fill("owl")
        press(zoe, "Join")
        follow(zoe, "Go to the problems")
        sees(public, "tbody tr", "Zoé <i>")
        assert zoe.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(13, 17, 23)"
        assert ann.get_by_role("link", name="Sum").count() == 0

        press(jury, "Start")
        follow(ann, "Sum")
        ann.get_by_role("button", name="Copy").first.click()
        assert ann.evaluate("navigator.clipboard.readText()") == "1 2\n"
        paste(ann, "print(", "Try the samples")
        sees(ann, "#details", "SyntaxError")
        paste(ann, PAIR + "print(abs(a + b))")
        sees(ann, "#verdict", "wrong answer")
        rejected = ann.url
        follow(zoe, "Sum")
        zoe.get_by_label("Upload your program").set_input_files(ws.write("z.py", SUM))
        assert fits_its_screen(zoe)
        press(zoe, "Submit")
        sees(zoe, "#verdict", "accepted")
        sees(public, "tbody tr", r"Zoé <i>00\s*\?1")

        follow(jury, "Questions")
        follow(ann, "Questions")
        ann.get_by_label("Your question").fill("Can it be negative?")
        press(ann, "Ask the jury")
        jury.get_by_label("Your answer").fill("Yes.")
        server.request("POST", "/clarifications", "jury", json={"text": "Pizza is here."})
        sees(jury, "#messages", "Pizza")  # and the half-written answer stays
        press(jury, "Answer everybody")
        sees(ann, "#messages", r"> Can it be negative\?\s+Yes\.")

        follow(jury, "Jury")
        press(jury, "Extend")
        sees(zoe, "header", r"2:1[34]:\d\d left")
        press(jury, "End now")
        sees(zoe, "header", "has ended")
        paste(ann, SUM)
        sees(ann, "#verdict", "accepted")
        press(jury, "Reveal the scoreboard")
        sees(public, "tbody tr:first-child", "1Zoé <i>1.*★")
        assert public.locator("tr[data-team=ann] td").all_inner_texts() == ["2", "0", "0", "−1"]

        ann.goto(rejected)
        press(jury, "Show teams counterexamples")
        sees(ann, "#finding", r"Input\s*Copy\s*(0 -1|-1 0)\s")
        for link in ("Problems", "Submissions", "Questions", "Scoreboard"):
            follow(zoe, link)
            assert fits_its_screen(zoe), link


def test_a_booklet_fits_a_phone_without_wrapping_its_samples(ws, open_page):
    ws.problem(tests={"sample": (LONG + "\n", "1\n")}, beside={"statement.md": STATEMENT})
    ws.judge("statement", "p", "--out", "p.html")
    page = open_page((ws.root / "p.html").as_uri(), viewport={"width": 340, "height": 640})
    assert fits_its_screen(page)
    long, short = (block.bounding_box() for block in page.locator(".sample pre").all())
    assert long["height"] < 2 * short["height"] and long["y"] < short["y"]
