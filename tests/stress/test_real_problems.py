"""Stress with no format, no reference, a weak reference, or too little time."""

import json
import os
import signal

import pytest

from judge.checking.locate import opening
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import read_values
from judge.model.problem import Excerpt
from judge.report.failure import shows_in_full
from judge.report.style import Style
from judge.stress.growth import cut_down
from tests.cli.terminal import Terminal
from tests.stress.test_stress import ARRAY, READ, TOTAL, stress
from tests.support import SUM_CPP, burn, need

SAMPLES = {"wrong1.in": "3\n4 -2 4\n", "wrong1.out": "6\n", "wrong2.in": "2\n9 1\n"}
SAMPLES["wrong2.out"] = "10\n"


def test_infer_prints_only_the_draft(ws):
    ws.files(".", {**SAMPLES, "wrong.py": TOTAL})
    assert ws.judge("infer", "wrong.py").stdout == "n: 2..3\na[n]: -2..9\n"


def test_a_guess_stays_inside_the_samples_first_and_is_called_a_guess(ws):
    ws.files(".", SAMPLES)
    report = stress(ws, READ + "print(max(sum(a), 0))", source=())
    assert report["inferred"] and "beyond_samples" not in report
    assert report["input_format"] == "n: 2..3\na[n]: -2..9" and report["input"].startswith("2\n")
    said = ws.judge("stress", "wrong.py", "--against", "right.py", code=1).stdout
    assert "--format 'n: 2..3\na[n]: -2..9'" in said and "rests on a guessed format" in said


def test_a_guess_is_widened_and_what_the_reference_refuses_is_forbidden(ws):
    ws.files(".", SAMPLES)
    right = READ + "assert len(a) > 1\nprint(sum(a))"
    report = stress(ws, READ + "print(sum(a[:5]) + (len(a) == 1))", right=right, source=())
    assert report["beyond_samples"] and report["input"].startswith("6\n")


def test_samples_of_no_shape_are_named(ws):
    ws.files(".", {"a1.in": "1 2\n\n3 4 5\n\n\nx\n", "a2.in": "y\n", "a.py": "", "b.py": ""})
    assert "fit no shape" in ws.refusal("stress", "a.py", "--against", "b.py")


def test_a_stored_test_that_breaks_the_format_is_named_first(ws):
    ws.files(".", {**SAMPLES, "wrong.py": "print(0)", "right.py": TOTAL})
    words = "--against", "right.py", "--format", "n: 1..9; a[n]: 1..9"
    assert "wrong1 breaks the format" in ws.judge("stress", "wrong.py", *words, code=1).stderr


def test_a_solutions_own_constants_are_tried(ws):
    wrong = "s = input(); print(len(s) + (s == 'xylophone'))"
    source = ("--format", "s: [a-z]{1..20}")
    assert stress(ws, wrong, right="print(len(input()))", source=source)["input"] == "xylophone\n"


def test_stored_tests_are_mutated(ws):
    key = "48271 69621 16807 40692"
    ws.files(".", {"wrong1.in": f"5\n{key} 5\n", "wrong1.out": "175396\n"})
    wrong = READ + "print(sum(a) + (sum(a[:4]) * 7 == 1227737 and a[4:] != [5]))"
    assert key in stress(ws, wrong, "--seconds", "30")["input"]


@pytest.mark.slow
def test_without_a_reference_no_answer_is_compared(ws):
    ws.write("a.py", "print(0)")
    said = ws.judge("stress", "a.py", "--format", "n: 1..3", "--seconds", "0.5").stdout
    assert "no answer was compared" in " ".join(said.split()) and "No difference" not in said
    ws.write("a.py", READ + "assert len(a) < 10**5")
    report = ws.json("stress", "a.py", "--format", ARRAY, "--seconds", "2", "--seed", "1", code=1)
    assert (report["verdict"], report["compared"]) == ("RE", False)


def test_without_a_reference_sanitizers_hunt_too(ws):
    need("gcc")
    ws.write(
        "a.c", 'int a[9], n; int main() { __builtin_scanf("%d", &n); return a[n] & 0 * a[n]++; }'
    )
    report = ws.json("stress", "a.c", "--format", "n: 0..9", code=1)
    assert (report["verdict"], report["input"]) == ("RE", "9\n")


@pytest.mark.slow
def test_a_slow_solution_gets_its_growth(ws):
    ws.write("a.py", READ + "print(sum(1 for x in a for y in a))")
    report = ws.json("stress", "a.py", "--format", ARRAY, "--time-limit", "1", code=1)
    assert report["verdict"] == "TLE" and report["growth"].endswith("at n = 100000")


def test_ranges_keep_their_share_of_an_input_that_is_cut_down():
    format = parse_format(
        Excerpt("n: 1..1000, q: 1..1000\ns: [a]{n}\nrepeat q:\n  l: 1..n, r: l..n")
    )
    frame = read_values(format, b"1000 200\n" + b"a" * 1000 + b"\n" + b"200 900\n" * 200)
    assert cut_down(format, frame, 10) == b"10 2\naaaaaaaaaa\n2 9\n2 9\n"


@pytest.mark.slow
def test_a_trend_that_does_not_explain_the_tle_is_not_shown(ws):
    slow_only_at_the_top = burn("9 if len(a) > 60_000 else len(a) / 400_000")
    ws.write("a.py", READ + slow_only_at_the_top)
    report = ws.json("stress", "a.py", "--format", ARRAY, "--time-limit", "1", code=1)
    assert report["verdict"] == "TLE" and not report.get("growth")


@pytest.mark.slow
def test_under_a_guess_an_input_is_cut_down_to_a_size_that_is_still_too_slow(ws):
    ws.files(".", SAMPLES)
    quadratic = TOTAL + "\n" + burn("(len(a) / 20_000) ** 2")
    report = stress(ws, quadratic, "--time-limit", "1", "--seconds", "60", source=())
    assert report["verdict"] == "TLE" and report["growth"].endswith(" = 200000, a guessed bound")
    assert 20_000 <= int(report["input"].split()[0]) < 100_000


@pytest.mark.parametrize(
    "brute",
    [
        "f = lambda n: n and f(n - 1) + 1\nprint(f(n))",
        "for _ in range(n * 100): pass\nprint(n)",
    ],
)
def test_a_slow_or_shallow_brute_force_lowers_the_sizes(ws, brute):
    wrong, right = "n = int(input()); print(n + (n % 61 == 47))", "n = int(input())\n" + brute
    options = "--time-limit", "0.2", "--seconds", "60"
    report = stress(ws, wrong, *options, right=right, source=("--format", "n: 1..10^9"))
    assert int(report["input"]) % 61 == 47


def test_ctrl_c_keeps_the_best_so_far(ws):
    ws.files(
        ".", {"a.py": READ + "import time; time.sleep(.5); print(sum(a) % 999)", "b.py": TOTAL}
    )
    words = "--against", "b.py", "--format", "n: 99..99; a[n]: 1..10^9", "--seconds", "60", "--json"
    ours, theirs = os.openpty()  # progress is shown only on a terminal
    with ws.start("stress", "a.py", *words, stderr=theirs) as judge:
        Terminal(ours).read_until("shrinking")
        judge.send_signal(signal.SIGINT)
        report = json.loads(judge.stdout.read())
        assert judge.wait() == 130
    os.close(ours), os.close(theirs)
    assert report["interrupted"] and report["input"].startswith("99\n")


def test_an_interactive_failure_shows_its_dialogue(ws):
    interactor = (
        "import sys\nn = open(sys.argv[1]).read().strip(); print(n, flush=True)\nexit(input() != n)"
    )
    ws.files(".", {"i.py": interactor, "a.py": "print(min(int(input()), 7))"})
    report = ws.json("stress", "a.py", "--interactor", "i.py", "--format", "n: 1..99", code=1)
    assert report["input"] == "8\n" and "8" in str(report["dialogue"])


def test_a_rare_mistake_in_a_compiled_program_is_found(ws):
    need("g++")
    wrong = SUM_CPP.replace("a + b <<", "a + b + (a % 997 == 613 + 1) <<")
    ws.files(".", {"a.cpp": wrong, "b.cpp": SUM_CPP})
    words = "--format", "a: 1..10^6, b: 1..9", "--seconds", "60", "--seed", "1"
    report = ws.json("stress", "a.cpp", "--against", "b.cpp", *words, code=1)
    assert int(report["input"].split()[0]) % 997 == 614


@pytest.mark.slow
def test_a_format_of_only_large_inputs_gets_one_tried(ws):
    source = ("--format", "n: 10^5..10^5, m: 2*n..2*n; graph n m simple connected")
    assert stress(ws, "print(1)", "--seconds", "0.1", right="print(1)", source=source, code=0)[
        "tries"
    ]


@pytest.mark.parametrize(
    "format", ["s: [ab]{1..9}; t: [ab]{len(s)}", "n: 1..5; k[n]: 1..3; a[sum(k)]: 1..9"]
)
def test_lists_and_words_that_give_sizes_are_shrunk(ws, format):
    assert len(stress(ws, "print(0)", right="print(1)", source=("--format", format))["input"]) <= 6


def test_a_kind_of_line_that_cannot_be_is_named(ws):
    ws.write("a.py", "")
    format = "one of:;  x: 1..3;  x: 5..9 where x > 100"
    assert "line 3" in ws.judge("stress", "a.py", "--format", format, "--seconds", "0.2").stderr


def test_small_stored_tests_are_tried_however_short_the_time(ws):
    ws.files(".", SAMPLES)
    report = stress(ws, READ + "print(sum(a) + (a == [4, -2, 4]))", "--seconds", "0.01")
    assert report["input"] == SAMPLES["wrong1.in"]


def test_under_a_guess_a_slow_solution_fails_at_the_first_common_bound_that_is_too_much(ws):
    ws.files(".", SAMPLES)
    slow = READ + "while len(a) > 1500: pass\nprint(sum(a))"
    report = stress(ws, slow, "--time-limit", "0.3", "--seconds", "60", source=())
    assert report["verdict"] == "TLE" and report["beyond_samples"]
    count, *values = map(int, report["input"].split())
    assert 1500 < count <= 2000 and max(map(abs, values)) <= 10


@pytest.mark.slow
def test_under_a_guess_a_lone_number_gets_huge_at_last(ws):
    ws.files(".", {"wrong1.in": "7\n", "wrong1.out": "7\n"})
    rounding, right = "print(int(float(input())))", "print(input())"
    report = stress(ws, rounding, "--seconds", "60", right=right, source=())
    assert int(report["input"]) > 2**53 and report["beyond_samples"]


def test_a_reference_that_crashes_on_a_valid_corner_is_of_use_elsewhere(ws):
    solutions = {"reference.py": READ + "assert len(a) > 1\nprint(sum(a))"}
    spec = "input: |\n  n: 1..9\n  a[n]: 1..9\nvalidator: valid.py"
    ws.problem(spec, {"1": ("2\n1 2\n", "3\n")}, solutions, {"valid.py": ""})
    ws.files(".", {"wrong.py": READ + "print(sum(a[:3]))", "right.py": TOTAL})
    found = ws.judge("stress", "p", "wrong.py", "--seed", "1", code=1)
    assert "check the answer, since the reference reference.py fails" in found.stderr
    nothing = ws.judge("stress", "p", "right.py", "--seed", "1", "--seconds", "1", code=2)
    assert "the reference reference.py fails" in nothing.stderr


def test_under_a_guess_a_failing_sample_is_shown_as_it_is(ws):
    ws.files(".", SAMPLES)
    assert stress(ws, READ + "print(sum(map(abs, a)))", source=())["input"] == SAMPLES["wrong1.in"]
    said = ws.judge("stress", "wrong.py", "--against", "right.py", code=1).stdout
    assert "the stored test wrong1" in said and "rests on a guessed format" not in said


@pytest.mark.parametrize(
    ("format", "shown_lines", "is_cut"),
    [
        ("repeat 60:\n  x: 1..9", 60, False),
        ("repeat 61:\n  x: 1..9", 8, True),
        ("s: [a]{74}", 1, False),
        ("s: [a]{75}", 1, True),
    ],
)
def test_the_result_says_when_its_input_is_cut(ws, format, shown_lines, is_cut):
    ws.write("a.py", "exit(1)")
    said = ws.judge("stress", "a.py", "--format", format, code=1).stdout
    assert said.count("│") == shown_lines
    assert ("…" in said) == is_cut
    assert ("The input is not shown in full" in said) == is_cut


@pytest.mark.parametrize(("length", "is_whole"), [(200, True), (201, False)])
def test_a_very_long_line_counts_as_cut_on_a_wide_terminal_too(length, is_whole):
    data = b"a" * length + b"\n"
    wide = Style(colour=False, columns=500)
    assert shows_in_full(opening([data]), data, wide) == is_whole
