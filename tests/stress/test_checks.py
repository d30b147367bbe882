"""Stress runs every check that was asked for, and says when it cannot."""

from dataclasses import replace

import pytest

from judge.engine.runner import Runner
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

RIGHT, WRONG = "print(1, int(input()) - 1)", "input(); print(0, 0)"
READ = "import sys\ngiven, out, answer = (open(p).read().split() for p in sys.argv[1:4])\n"
ADDS_UP = READ + "exit(sum(map(int, out)) != int(given[0]))"
NEED_ANSWERS = [
    READ + "exit(out != answer)",
    READ + "exit(int(out[0]) < int(answer[0]))",
    READ + "exit(any(a != b for a, b in zip(out, answer)))",
]
SHORT = ("--format", "n: 2..9", "--seed", "1", "--seconds", "1")


def test_a_checker_judges_without_a_reference(ws):
    ws.files(".", {"c.py": ADDS_UP, "right.py": RIGHT, "wrong.py": WRONG})
    report = ws.json("stress", "wrong.py", "--checker", "c.py", *SHORT, code=1)
    assert (report["verdict"], report["input"]) == ("WA", "2\n")
    assert ws.json("stress", "right.py", "--checker", "c.py", *SHORT, code=0)["compared"]


@pytest.mark.parametrize("checker", NEED_ANSWERS, ids=["rejects", "crashes", "accepts"])
def test_a_checker_that_needs_an_answer_gives_no_verdict(ws, checker):
    ws.files(".", {"c.py": checker, "a.py": RIGHT})
    assert "--against" in ws.refusal("stress", "a.py", "--checker", "c.py", *SHORT)


def test_crashes_are_still_found_if_the_problems_checker_needs_an_answer(ws):
    ws.problem("checker: c.py", {"1": ("2\n", "1 1\n")}, beside={"c.py": NEED_ANSWERS[0]})
    ws.write("a.py", "print(1, 1); assert input() != '7'")
    assert ws.json("stress", "p", "a.py", *SHORT, code=1)["verdict"] == "RE"
    ws.write("a.py", RIGHT)
    assert "need an answer" in ws.judge("stress", "p", "a.py", *SHORT).stderr


def test_a_checker_runs_after_an_interactor_without_a_reference(ws):
    talk = "import sys; print(open(sys.argv[1]).read().strip(), flush=True); open(sys.argv[2], 'w').write(input())"
    ws.files(".", {"c.py": ADDS_UP, "i.py": talk, "right.py": RIGHT, "wrong.py": WRONG})
    words = ("--checker", "c.py", "--interactor", "i.py", *SHORT)
    assert ws.json("stress", "wrong.py", *words, code=1)["verdict"] == "WA"
    assert not ws.json("stress", "right.py", *words, code=0)["found"]


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("--tolerance 0.1", "--tolerance has no effect"),
        ("--compare exact", "--compare has no effect"),
        ("--ignore-case --checker c.py --against b.py", "--ignore-case does nothing"),
        ("--against b.py --interactor i.py", "--against has no effect"),
        ("--against a.py", "the solution itself"),
        ("--generator g.py", "--format only validates"),
        ("--sanitize", "--sanitize does nothing"),
    ],
)
def test_an_option_that_is_ignored_gets_a_warning(ws, words, warning):
    generator = "import sys; print(2 + int(sys.argv[1]) % 8)"
    ws.files(".", {"a.py": RIGHT, "b.py": RIGHT, "c.py": ADDS_UP, "g.py": generator})
    ws.write("i.py", "print(5, flush=True); input()")
    assert warning in ws.judge("stress", "a.py", *words.split(), *SHORT).stderr


def test_an_ignored_option_gets_only_one_warning(ws):
    ws.files(".", {"a.py": RIGHT, "c.py": ADDS_UP})
    words = "--checker", "c.py", "--tolerance", "1e-6", "--sanitize", *SHORT
    warnings = ws.judge("stress", "a.py", *words).stderr
    assert (warnings.count("--tolerance"), warnings.count("--sanitize")) == (1, 1)


def test_a_stored_test_that_the_validator_refuses_is_no_counterexample(ws):
    ws.problem(tests={"1": ("0\n", "0\n")})
    ws.files(".", {"a.py": RIGHT, "v.py": "exit(int(input()) < 2)"})
    assert "1 is invalid" in ws.judge("stress", "p", "a.py", "--validator", "v.py", *SHORT).stderr


def test_inputs_that_could_not_be_judged_do_not_pass(ws):
    tests = {"1": ("2\n", "1 1\n"), "2": ("9\n", "1 8\n")}
    checker = READ + "exit(3 if given == ['3'] else 0)"
    ws.problem("checker: c.py", tests, {"reference.py": RIGHT}, {"c.py": checker})
    ws.write("a.py", RIGHT)
    said = ws.judge("stress", "p", "a.py", "--seed", "1", "--seconds", "3", code=3).stderr
    assert "not every input could be judged" in said


def test_a_checker_with_the_wrong_protocol_is_not_said_to_need_an_answer(ws):
    ws.files(".", {"c.py": "", "a.py": RIGHT})
    refusal = ws.refusal("stress", "a.py", "--checker", "c.py", "--protocol", "cms", *SHORT)
    assert "its protocol" in " ".join(refusal.split()) and "seems to need" not in refusal


def test_a_failure_of_the_machine_is_not_blamed_on_a_guessed_format(ws, monkeypatch):
    conclude = Runner.conclude

    def fail_on_five(runner, test, run):
        result = conclude(runner, test, run)
        if test.input != b"5\n":
            return result
        return replace(result, verdict=Verdict.JE, message="no memory", unknown=Unknown.MACHINE)

    monkeypatch.setattr(Runner, "conclude", fail_on_five)
    tests = {"1": ("2\n", "1 1\n"), "2": ("9\n", "1 8\n")}
    ws.problem(tests=tests, solutions={"reference.py": RIGHT}).write("a.py", RIGHT)
    error = ws.judge("stress", "p", "a.py", "--seed", "1", "--seconds", "3", code=3).stderr
    assert "no memory" in error and "guessed format" not in error


def test_a_stored_answer_that_is_empty_is_a_real_answer(ws):
    checker = READ + "exit(given == ['7'] and out != answer)"
    tests = {"1": ("2\n", "1 1\n"), "2": ("7\n", "")}
    ws.problem("checker: c.py", tests, beside={"c.py": checker}).write("a.py", RIGHT)
    done = ws.judge("stress", "p", "a.py", "--format", "n: 2..6", "--seconds", "1", code=1)
    assert done.stdout.startswith("WA") and "need an answer" not in done.stderr
