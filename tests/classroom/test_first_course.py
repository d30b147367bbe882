"""What `grade` and `similar` do for a first course: twins, groups, feedback and copied work."""

import json
import re

import pytest

from judge import Session
from judge.similarity.features import Submitted, features_of
from judge.similarity.matches import similar_pairs
from tests.support import PAIR, SUM

TESTS = {"sample": ("1 2\n", "3\n"), "large": ("-500 1\n", "-499\n"), "small": ("-5 1\n", "-4\n")}
ABSOLUTE = PAIR + "print(abs(a + b))"

ORIGINAL = """
def count_primes(limit):
    sieve = [True] * (limit + 1)
    for i in range(2, limit + 1):
        if sieve[i]:
            for j in range(i * i, limit + 1, i):
                sieve[j] = False
    return sum(sieve[2:])

def read():
    return int(input().strip())
"""
DISGUISED = """
def get():  # reads it
    return int( input().strip() )
def solve(n):
    '''My own work.'''
    ok = [True]*(n+1)

    for p in range(2, n+1):
        if ok[p]:
            for q in range(p*p, n+1, p): ok[q] = False
    return sum(ok[2:])
"""
OTHERS = [
    "n = int(input())\nprint(len([k for k in range(2, n + 1) if all(k % d for d in range(2, k))]))",
    "n = int(input())\nfound = []\nk = 2\nwhile k <= n:\n    if not any(k % p == 0 for p in found):\n        found.append(k)\n    k += 1",
    "import math\ndef prime(k):\n    return math.factorial(k - 1) % k == k - 1\nprint(sum(map(prime, range(2, int(input()) + 1))))",
]


def grade(ws, *words, code=0):
    done = ws.judge("grade", "class", "--problem", "p", "--out", "out", "--json", *words, code=code)
    report = json.loads(done.stdout)
    report["totals"] = {row["student"]: row["total"] for row in report["marks"]}
    report["why"] = {row["student"]: row["why"] for row in report["by_hand"]}
    return report


def feedback(ws, student):
    page = (ws.root / f"out/feedback/{student}.html").read_text()
    return " ".join(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2]).split())


def test_identical_programs_get_one_mark_and_chance_is_flagged(ws):
    coin = "import random; print(random.choice([3, 4]))"
    ws.problem(tests={"1": ("", "3\n")}).files("class", {f"s{n}.py": coin for n in range(20)})
    first = grade(ws)
    assert len(set(first["totals"].values())) == 1
    assert "changes between runs" in first["why"]["s19"]
    ws.write("class/late.py", coin)
    second = grade(ws)
    assert second["judged"] == 0 and second["totals"]["late"] == first["totals"]["s0"]


def test_a_twins_feedback_does_not_name_the_other_student(ws):
    ws.problem(tests=TESTS).files("class", {"ann.py": "print(x)", "bob.py": "print(x)"})
    grade(ws)
    assert "ann" not in feedback(ws, "bob") and "NameError on line 1" in feedback(ws, "bob")


def test_a_group_gets_one_comment(ws):
    programs = {f"{name}.py": f"{ABSOLUTE} # {name}" for name in ("ann", "bo", "cy")}
    ws.problem(tests=TESTS).files("class", {**programs, "di.py": "print(0)", "ed.py": SUM})
    largest, other = grade(ws)["groups"]
    assert (largest["students"], other["students"]) == (["ann", "bo", "cy"], ["di"])
    assert (largest["test"], largest["input"]) == ("small", "-5 1\n")
    ws.write(
        "out/adjust.csv", f"student,problem,points,note\n{largest['id']},p,50,Signs!\ncy,p,60,\n"
    )
    assert grade(ws)["totals"] == {"ann": 50, "bo": 50, "cy": 60, "di": 0, "ed": 100}
    assert "Signs!" in feedback(ws, "cy") and "Signs!" not in feedback(ws, "di")


def test_partial_marks_are_offered_only_where_they_matter(ws):
    ws.problem("points: 3", TESTS).files("class", {"ann.py": ABSOLUTE})
    plain = ("grade", "class", "--problem", "p", "--out", "out")
    assert "--partial" in ws.judge(*plain).stdout
    assert "--partial" not in ws.judge(*plain, "--partial").stdout
    assert grade(ws, "--partial")["totals"] == {"ann": pytest.approx(1)}


def test_feedback_names_an_exception_but_no_hidden_data(ws):
    programs = {
        "ann.py": PAIR + "\nprint(a + b if a > 0 else {}[a])",
        "bo.py": "raise type('Error' + input().replace(' ', '_'), (Exception,), {})()",
        "cy.py": "print('Enter two numbers:', 3)",
    }
    ws.problem(tests=TESTS).files("class", programs)
    grade(ws)
    assert re.search(
        r"runtime error on hidden tests 1, 2: KeyError on line \d", feedback(ws, "ann")
    )
    assert "1 of 3 tests passed" in feedback(ws, "ann")
    assert "500" not in feedback(ws, "ann") + feedback(ws, "bo")
    assert "prompt" in feedback(ws, "cy") and "extract" not in feedback(ws, "cy")


@pytest.mark.parametrize(
    ("printed", "is_listed"),
    [
        ("How long is a side? the area is 16", True),
        ("the area is 16", True),
        ("Side lenght the area is 16.", True),
        ("Side length: the area is 15", False),
        ("Side length: the ares is 16", True),
        ("Side length: the axis is 16", False),
        ("Side length: the volume is 16", False),
    ],
)
def test_another_prompt_is_listed(ws, printed, is_listed):
    ws.problem(tests={"1": ("", "Side length: the area is 16\n")})
    ws.write("class/ann.py", f"print({printed!r})")
    assert ("ann" in grade(ws)["why"]) == is_listed


def test_one_notebook_answers_two_function_tasks(ws):
    for name in ("double", "halve"):
        ws.files(".", {f"problems/{name}-it/problem.yaml": f"function: {name}"})
        ws.files(f"testcases/{name}-it", {"1.in": f"{name}(0)", "1.out": "0"})
    cells = [
        {"cell_type": "code", "source": f"def {name}(n): return n"} for name in ("double", "halve")
    ]
    ws.files("class", {"ann/lab.ipynb": json.dumps({"cells": cells}), "bo/lab.ipynb": "{"})
    report = json.loads(ws.judge("grade", "class", "--out", "out", "--json", code=2).stdout)
    assert [row["total"] for row in report["marks"]] == [200, None]
    assert "not a notebook" in report["results"][-1]["message"]


@pytest.mark.parametrize("title", ["Lab 3\n", "Lab 3, spring;;\n\n", '"Lab 3";\nExported today\n'])
def test_a_roster_may_have_a_title(ws, title):
    ws.problem(tests=TESTS).write("class/ann.py", SUM)
    grade(ws, "--roster", ws.write("roster.csv", f"{title}username;grade\nann;\n"))
    assert (ws.root / "out/upload.csv").read_text() == f"{title}username;grade\nann;100\n"


def test_a_disguised_copy_comes_first(ws):
    others = {f"s{number}.py": code for number, code in enumerate(OTHERS)}
    ws.files("class", {"ann.py": ORIGINAL, "<i>bo.py": DISGUISED, **others, "cy.zip": "damaged"})
    found = json.loads(ws.judge("similar", "class", "--json", "--html", "pairs.html").stdout)
    first, second, *rest = found["pairs"]
    assert {first["a"], first["b"]} == {"ann", "<i>bo"} and len(rest) == 8
    assert first["score"] > 0.8 > 0.6 > second["score"]
    assert [each["student"] for each in found["not_read"]] == ["cy"]
    page = (ws.root / "pairs.html").read_text()
    assert "<i>" not in page and re.search(r'<mark class="match"> *for q in', page)

    starter = ws.write("given.py", ORIGINAL)
    pairs = json.loads(ws.judge("similar", "class", "--json", "--starter", starter).stdout)["pairs"]
    assert [pair["score"] for pair in pairs if {pair["a"], pair["b"]} == {"ann", "<i>bo"}] == [0]


def test_files_that_many_students_have_are_problems(ws):
    for student in ("ann", "bo"):
        ws.files(f"class/{student}", {"primes.py": ORIGINAL, "sum.py": SUM})
    ws.files("class/cy", {"renamed.py": DISGUISED, "sum.py": SUM})
    pairs = json.loads(ws.judge("similar", "class", "--json").stdout)["pairs"]
    assert sorted(pair["problem"] for pair in pairs) == ["primes"] * 3 + ["sum"] * 3


def test_a_copy_is_found_in_a_class_too_large_for_all_pairs():
    sources = [f"{OTHERS[n % 3]}\nprint({n})" for n in range(300)] + [ORIGINAL, DISGUISED]
    programs = [Submitted(str(n), "python", {"a": code}) for n, code in enumerate(sources)]
    pairs = similar_pairs({"p": programs}, [])
    assert (pairs[0].a, pairs[0].b) == ("300", "301") and len(pairs) < 7000


@pytest.mark.parametrize(
    ("languages", "comment"),
    [
        ("c cpp csharp d go java javascript kotlin php rust", "/* it's\n x */ // y"),
        ("python pypy ruby php", "# it's"),
        ("haskell", "{- a\n b -} -- it's"),
        ("ocaml pascal", "(* it's\n *)"),
        ("pascal", "{ it's }"),
    ],
)
def test_comments_names_and_layout_leave_the_shape_alone(ws, languages, comment):
    known = Session(workspace=ws.root).languages().by_id
    for language in languages.split():
        one = Submitted("", language, {"a": "total = twice(total, 1) + 2"})
        other = Submitted("", language, {"a": f"s={comment}\n  g(s,1)+2"})
        assert language in known and features_of(one).runs == features_of(other).runs


@pytest.mark.slow
def test_the_class_report_in_a_browser(ws, browser):
    programs = {"Yılmaz": ABSOLUTE, "ann": f"{ABSOLUTE} # mine", "bo": SUM}
    ws.problem(tests=TESTS).files(".", {"problems/q/problem.yaml": ""})
    ws.files("testcases/q", {"1.in": "1 2", "1.out": "3"})
    ws.files(
        "class", {f"{name}/{each}.py": code for name, code in programs.items() for each in "pq"}
    )
    ws.judge("grade", "class", "--out", "out")
    assert "imilar" not in feedback(ws, "ann")
    page = browser.new_page()
    errors = []
    page.on("pageerror", errors.append)
    page.goto((ws.root / "out/report.html").as_uri())
    names = page.locator("tbody th")

    page.get_by_role("button", name="p", exact=True).click()
    for _ in range(2):
        page.get_by_role("button", name="small").click()
    assert names.all_inner_texts()[0] == "bo"
    page.get_by_role("button", name="q", exact=True).click()
    assert names.all_inner_texts()[0] == "bo"

    page.get_by_label("Filter by name").fill("yilmaz")
    assert names.all_inner_texts() == ["Yılmaz"]
    page.locator("td.mark").click()
    page.get_by_role("button", name="Back to Yılmaz").click()
    assert page.locator("dialog pre .number").all_inner_texts()[:2] == ["1", "2"]
    page.keyboard.press("Escape")

    page.locator("#mistakes summary").click()
    assert "-5 1" in page.locator("#mistakes").inner_text()
    page.locator("#similar summary").first.click()
    left, right = (
        side.bounding_box() for side in page.locator("#similar [open] .pair > div").all()
    )
    assert left["y"] == right["y"] and page.locator("#similar [open] mark").count() > 0
    assert errors == []
