import pytest

FORMAT = "t: 1..99; repeat t:;  n: 1..9;  repeat n:;   x: -9..9"
LISTS = [[1], [2, 3], [4], [-5, 1], [6, 1, 1]]
LOOP = """
s = 0
for case in range(1, int(input()) + 1):
    a = [int(input()) for _ in range(int(input()))]
    {}
"""


def failure(ws, body, answers, *options, lists=LISTS, spec="", reference=None):
    data = f"{len(lists)}\n" + "".join(f"{len(a)}\n" + "".join(f"{x}\n" for x in a) for a in lists)
    solutions = {"reference.py": LOOP.format(reference)} if reference else {}
    ws.problem(spec, {"1": (data, "".join(f"{each}\n" for each in answers))}, solutions)
    ws.write("a.py", LOOP.format(body))
    return ws.judge("submit", "p", "a.py", *options, code=1).stdout.replace("\n  ", " ")


SUMS = [sum(a) for a in LISTS]


@pytest.mark.parametrize(
    ("body", "answers", "words"),
    [
        ("print(sum(map(abs, a)))", SUMS, "case 4 of 5 fails alone too"),
        ("print(sum(a) + (a == [1]))", SUMS, "case 1 of 5 fails alone too"),
        ("len(a) < 3 and print(sum(a))", SUMS, "case 5 of 5 fails alone too"),
        ("a == [4] or print(sum(a))", SUMS, "case 3 of 5 fails alone too"),
        ("print(sum(a) + 0 // (a[0] - 4))", SUMS, "case 3 of 5 fails alone too"),
        ("s += sum(a); print(s)", SUMS, "case 2 of 5 passes alone"),
        (
            "print(f'Case #{case}:', max(a[0], 0))",
            [f"Case #{n}: {a[0]}" for n, a in enumerate(LISTS, 1)],
            "case 4 of 5 fails alone",
        ),
        (
            "print(*map(abs, a), sep='\\n')",
            [x for a in LISTS for x in a],
            "case 4 of 5 fails alone",
        ),
    ],
)
def test_the_case_is_found_and_confirmed(ws, body, answers, words):
    assert words in failure(ws, body, answers, "--format", FORMAT)


def test_only_that_case_is_shown(ws):
    shown = failure(ws, "s += sum(a); print(s)", SUMS, "--format", FORMAT)
    texts = shown[shown.index("input of case 2") : shown.index("Run this")]
    assert [line.split()[0] for line in texts.split("│")[1:]] == ["1", "2", "2", "3", "5", "6"]


def test_cases_of_equal_length_need_no_format(ws):
    assert "case 2 of 3 fails alone" in failure(
        ws, "print(abs(a[0]))", [1, -2, 3], lists=[[1], [-2], [3]]
    )


@pytest.mark.parametrize(
    ("body", "answers", "options"),
    [
        ("s += a[0]; case == 3 and print(s + 1)", [6], {}),  # one answer for all
        ("s += a[0]; print(s + (case == 3))", [1, 3, 6], {}),  # queries on one state
        (
            "s += a[0]; print(s + (case == 3))",
            [1, 3, 6],
            {
                "reference": "s += a[0]; print(s)",
                "spec": "input: |\n  " + FORMAT.replace("; ", "\n  "),
            },
        ),
    ],
)
def test_rounds_that_are_no_separate_cases_are_not_called_so(ws, body, answers, options):
    assert "alone" not in failure(ws, body, answers, lists=[[1], [2], [3]], **options)


def test_cases_of_unequal_length_are_told_apart_by_a_guess(ws):
    shown = " ".join(failure(ws, "print(sum(map(abs, a)))", SUMS).split())
    assert "case 4 of 5 fails alone too (if each case stands by itself)" in shown
