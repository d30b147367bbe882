"""`a_brute.*`, `a_gen.*` and `a_check.*` beside a solution stand in for options."""

import json

from tests.support import COUNTER, PAIR, SUM

WRONG = PAIR + "print(a + b + (a == 3))"
ACCEPTS_ALL = "import sys; sys.exit(0)"
QUICK = ("--seed", "0", "--seconds", "60")


def test_the_brute_force_and_the_generator_are_used_and_named(ws):
    others = {"a_gen.txt": "notes", "a_brute.o": "", "ab_gen.py": "1 / 0"}
    ws.files("c", {"a.py": WRONG, "a_brute.py": SUM, "a_gen.py": COUNTER, **others})
    done = ws.judge("stress", "c/a.py", "--json", *QUICK, code=1)
    assert json.loads(done.stdout)["input"] == "3 1\n"
    assert "using c/a_brute.py as the reference" in done.stderr
    assert "using c/a_gen.py as the generator" in done.stderr


def test_the_checker_is_used(ws):
    rejects = "import sys; print('never right', file=sys.stderr); sys.exit(1)"
    ws.files(".", {"a.py": SUM, "a_brute.py": SUM, "a_check.py": rejects})
    done = ws.judge("stress", "a.py", "--format", "a: 0..1, b: 0..1", *QUICK, code=1)
    assert "never right" in done.stdout
    assert "using a_check.py as the checker" in done.stderr


def test_options_win_even_over_files_that_are_ambiguous(ws):
    companions = {"a_brute.py": WRONG, "a_brute.c": "", "a_gen.py": "", "a_check.py": ACCEPTS_ALL}
    ws.files(".", {"a.py": WRONG, "right.py": SUM, **companions})
    options = ("--against", "right.py", "--format", "a: 1..3, b: 1..1", "--compare", "tokens")
    done = ws.judge("stress", "a.py", *options, *QUICK, code=1)
    assert "using" not in done.stderr


def test_the_problem_wins_and_that_is_said(ws):
    ws.problem("input: 'a: 1..3, b: 1..2'\ntolerance: 0.01", solutions={"reference.py": SUM})
    ws.files(".", {"a.py": WRONG, "a_brute.py": WRONG, "a_gen.py": "", "a_check.py": ACCEPTS_ALL})
    said = ws.judge("stress", "p", "a.py", *QUICK, code=1).stderr
    for name in ("a_brute.py", "a_gen.py", "a_check.py"):
        assert f"not using {name}, as the problem" in said


def test_two_files_for_one_role_are_refused(ws):
    ws.files(".", {"a.py": SUM, "a_brute.py": SUM, "a_brute.cpp": "", "a_gen.py": COUNTER})
    said = ws.refusal("stress", "a.py")
    assert "a_brute.cpp and a_brute.py could each be the reference" in said
    assert "--against" in said


def test_a_failed_submit_does_not_ask_for_a_reference_that_is_there(ws):
    ws.files(".", {"a.py": WRONG, "a-1.in": "3 1\n", "a-1.out": "4\n"})
    assert "--against" in ws.judge("a.py", code=1).stdout
    ws.write("a_brute.py", SUM)
    assert "--against" not in ws.judge("a.py", code=1).stdout
