"""Formulas as people paste them, and what a page adds to a statement."""

import pytest

from judge.authoring.statement.spellings import respelt

TABLE = "| a | b |\n|---|---|\n"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"so \(n \le 5\) and $$$m$$$, $$$$$$k$$$$$$", r"so $n \le 5$ and $m$, $$k$$"),
        ("\\[\nx\n\\]", "$$\nx\n$$"),
        (r"so \[n \le 5\] holds", r"so $$n \le 5$$ holds"),
        (r"in \[1, 5\], a\[i\], `\(x\)`, \\(y), $a \\[2pt] b$", None),
        ("```\n\\(x\\)\n```\n\n    $$$y$$$", None),
        (TABLE + "| $|s| < 5$ | `a|b` |\n\n$|t|$", TABLE + "| $\\|s\\| < 5$ | `a\\|b` |\n\n$|t|$"),
        (TABLE + "| $ | $ |", None),
    ],
)
def test_formulas_are_respelt_and_nothing_else_is(written, read):
    assert respelt(written, pytest.fail) == (read or written)


def test_a_row_that_loses_its_end_gets_a_warning(ws):
    ws.problem(beside={"statement.md": TABLE + "| 1 | 2 | lost |"})
    assert "| lost |" in ws.judge("statement", "p", "--out", "p.html").stderr


def test_subtasks_are_listed_with_their_points_and_conditions(ws):
    subtasks = "[{name: tiny, points: 37, tests: ['1'], require: a < 9}]"
    ws.problem(
        f"input: 'a: 1..99, b: 1..99'\nsubtasks: {subtasks}", beside={"statement.md": "Add."}
    )
    ws.judge("statement", "p", "--out", "p.html")
    assert "<td>tiny</td><td>37</td><td><code>a &lt; 9</code>" in (ws.root / "p.html").read_text()


def test_a_recorded_dialogue_is_printed_whole(ws):
    interactor = "for n in range(40):\n    print(f'ask{n}', flush=True)\n    input()"
    solutions = {"reference.py": "for _ in range(40): print(input())"}
    beside = {"i.py": interactor, "statement.md": "Talk."}
    ws.problem("interactor: i.py", {"sample": ("\n",)}, solutions, beside)
    assert ws.judge("statement", "p", "--out", "p.html").stderr == ""
    assert (ws.root / "p.html").read_text().count("ask") >= 80
