"""How a search spends its time, and what it says about that."""

import json

import pytest

from judge.format.generate.proposer import Wish
from judge.format.syntax.parser import parse_format
from judge.format.worst_cases.catalogue import worst_cases
from judge.model.problem import Excerpt
from judge.stress.format_work import made_input
from judge.stress.input_source import Draw
from judge.stress.lanes import DrawIndex, Lane
from judge.stress.replay import DrawAddress, address_in, seed_leading_to
from judge.stress.suspects import Suspects
from tests.stress.test_stress import READ, TOTAL, stress
from tests.support import SUM, SUM_CPP, burn, need

QUICKSORT = """
#include <stdio.h>
int a[200000], n;
void sort(int low, int high) {
    if (low >= high) return;
    int last = low, t;
    for (int i = low + 1; i <= high; i++)
        if (a[i] < a[low]) { last++; t = a[i]; a[i] = a[last]; a[last] = t; }
    t = a[low]; a[low] = a[last]; a[last] = t;
    sort(low, last - 1);
    sort(last + 1, high);
}
int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    sort(0, n - 1);
    printf("%d\\n", a[n / 2]);
}
"""
UP_TO_5000 = ("--format", "n: 1..5000; a[n]: 1..9")
ONLY_AT_MAXIMUM = READ + "print(sum(a) + (len(a) == 5000))"


def words_of(text):
    return " ".join(text.split())


@pytest.fixture
def short_opening(monkeypatch):
    monkeypatch.setattr("judge.stress.plan._BEFORE_STORED", 2)


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_the_first_input_after_the_opening_is_a_largest_one(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    report = stress(ws, ONLY_AT_MAXIMUM, "--seconds", "60", source=UP_TO_5000)
    assert report["tries"] == 3 and report["input"].startswith("5000\n")

    again = stress(ws, ONLY_AT_MAXIMUM, "--seed", str(report["replay_seed"]), source=UP_TO_5000)
    assert (again["tries"], again["replay_seed"]) == (1, report["replay_seed"])
    assert again["input"] == report["input"]


@pytest.mark.parametrize("lane", Lane)
def test_a_replay_seed_names_its_draw_and_keeps_the_inputs(lane):
    address = DrawAddress(2, lane, 12345)
    seed = seed_leading_to(address, 77)
    assert (address_in(seed), seed % 2**31, address_in(77)) == (address, 77, None)


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_quicksort_with_the_first_element_as_pivot_is_exposed(ws):
    need("gcc")
    ws.files(".", {"a.c": QUICKSORT, "b.py": READ + "print(sorted(a)[len(a) // 2])"})
    options = "--format", "n: 1..10^5; a[n]: 1..10^9", "--time-limit", "0.5", "--seconds", "60"
    report = ws.json("stress", "a.c", "--against", "b.py", *options, "--seed", "1", code=1)
    assert report["verdict"] == "TLE"


@pytest.mark.usefixtures("short_opening")
def test_the_worst_case_that_found_the_failure_is_named(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    wrong = READ + "print(sum(a) + (len(set(a)) > 400 and a == sorted(a)))"
    ws.files(".", {"a.py": wrong, "b.py": TOTAL})
    options = "--format", "n: 1..500; a[n]: 1..10^9", "--seconds", "60", "--seed", "1"
    said = ws.judge("stress", "a.py", "--against", "b.py", *options, code=1).stdout
    assert "Found as WA on " in said and "sorted" in said


def test_a_search_that_tried_little_says_so(ws):
    ws.files(".", {"a.py": TOTAL, "b.py": TOTAL})
    words = "stress", "a.py", "--against", "b.py", *UP_TO_5000, "--seconds", "0.001"
    said = words_of(ws.judge(*words).stdout)
    assert "too few inputs" in said and "No random input reached the stated n = 5000" in said
    report = ws.json(*words, code=0)
    assert (report["few_inputs"], report["unreached"]) == (True, ["n = 5000"])


@pytest.mark.usefixtures("short_opening")
def test_a_maximum_that_was_reached_is_not_reported(ws, monkeypatch):
    draws = {Lane.SMALL: 2, Lane.LARGE: 4, Lane.WORST: 1}
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", draws)
    source = ("--format", "n: 1..5000; a[n]: 1..9; s: [ab]{1..300}")
    assert stress(ws, TOTAL, "--seconds", "60", source=source, code=0)["unreached"] == []


def test_a_search_that_tried_every_input_is_not_called_short(ws):
    report = stress(ws, SUM, "--seconds", "60", right=SUM, source=("--format", "n: 1..3"), code=0)
    assert not report["few_inputs"]


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_stored_tests_are_varied_when_the_validator_refuses_random_inputs(ws):
    key = "48271 69621 16807"
    spec = "input: |\n  a: 1..10^9, b: 1..10^9, c: 1..10^9\n  n: 1..10^9\nvalidator: v.py"
    beside = {
        "v.py": "a, b, c = map(int, input().split()); assert (a * 31 + b) * 31 + c == 48563489"
    }
    solutions = {"reference.py": "input(); print(input())"}
    ws.problem(spec, {"1": (f"{key}\n500\n", "500\n")}, solutions, beside)
    ws.write("a.py", "input(); n = int(input()); print(n + (n == 250))")
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "--seed", "1", code=1)
    assert report["input"] == f"{key}\n250\n" and report["validated"]


@pytest.mark.slow
@pytest.mark.parametrize("saved", [{}, {"stress-1": ("2\n", "2\n")}])
def test_an_input_must_fit_one_of_the_groups_of_a_validator(ws, saved):
    spec = """
input: 'n: 1..99'
validator:
  - {program: v.py, args: ['1', '5'], tests: [low]}
  - {program: v.py, args: ['20', '30'], tests: [high]}
"""
    beside = {"v.py": "import sys; assert int(sys.argv[1]) <= int(input()) <= int(sys.argv[2])"}
    tests = {"low": ("1\n", "1\n"), "high": ("20\n", "20\n"), **saved}
    ws.problem(spec, tests, {"reference.py": "print(input())"}, beside)
    ws.write("a.py", "print(min(int(input()), 5))")
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "--seed", "1", code=1)
    assert 20 <= int(report["input"]) <= 30

    ws.judge("audit", "p", "--fix", "--seconds", "20", code=None)
    stored = {int(path.read_text()) for path in (ws.root / "testcases/p").glob("*.in")}
    assert len(stored) > 3 and stored <= {*range(1, 6), *range(20, 31)}


def test_under_a_guess_the_values_of_a_failing_sample_are_not_lowered(ws):
    ws.files(".", {"wrong1.in": "2\n10 90\n", "wrong2.in": "4\n71 53 37 88\n"})
    report = stress(ws, READ + "print(sum(a) + (len(a) == 4))", source=())
    values = report["input"].split()[1:]
    assert len(values) == 4 and len(set(values)) > 1


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_failure_under_cpython_alone_is_none_for_pypy(ws):
    need("pypy3")
    only_cpython = "import sys; n = int(input())\nif sys.implementation.name == 'cpython':\n"
    wrong = only_cpython + "    n += n == 7\nprint(n + (n == 9))"
    source = ("--format", "n: 1..9", "--language", "pypy", "--seconds", "60")
    assert stress(ws, wrong, right="print(input())", source=source)["input"] == "9\n"


@pytest.mark.slow
def test_a_wrong_stand_in_for_the_reference_gives_no_counterexample(ws):
    need("pypy3")
    need("g++")
    spec = "input: 'a: 1..3, b: 1..1'\nlanguages: {reference.py: pypy}"
    reference = "import __pypy__\n" + SUM  # which CPython cannot predict
    solutions = {"reference.py": reference, "quick.cpp": SUM_CPP.replace("a + b <<", "a * b <<")}
    ws.problem(spec, {}, solutions).write("a.py", "a = int(input().split()[0]); print(a % 3 + 1)")
    run = ws.judge("stress", "p", "a.py", "--seconds", "60", code=1)
    assert "quick.cpp screens inputs" in run.stderr and "expected 4, got 1" in run.stdout


def test_a_rare_invalid_input_is_no_counterexample(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.lanes._ENOUGH_TO_TRUST", 0)
    monkeypatch.setattr("judge.stress.search._MOST_DRAWS_WITHOUT_NEW_INPUT", 150)
    beside = {"v.py": "assert input() != '4'"}
    ws.problem("input: 'n: 1..5'\nvalidator: v.py", {}, {"reference.py": "print(input())"}, beside)
    ws.write("a.py", "n = int(input()); print(n + (n == 4))")
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "--seed", "1", code=0)
    assert report["refused"] > 0 and report["distinct"] == 4


def test_a_search_names_the_worst_cases_that_it_had_no_time_for(ws):
    ws.files(".", {"a.py": TOTAL, "b.py": TOTAL})
    words = "stress", "a.py", "--against", "b.py", *UP_TO_5000, "--seconds", "0.001"
    assert "were not run at the largest size: sorted, " in words_of(ws.judge(*words).stdout)
    assert "all-equal" in ws.json(*words, code=0)["untried_worst_cases"]


def test_the_draw_that_was_slow_at_a_medium_size_goes_first():
    suspects = Suspects(catalogue=range(0, 8, 2), time_limit_s=2)
    for index, seconds in enumerate((0.010, 0.002, 0.011, 0.3, 0.012, 0.013)):
        suspects.record(DrawIndex(index), seconds)
    assert suspects.has_suspect
    order = [suspects.next_at_largest_size().number for _ in range(12)]
    assert order[:5] == [3, 5, 0, 4, 2] and sorted(order) == list(range(12))


def test_every_second_screened_draw_is_a_new_tweak_of_one_of_the_slowest():
    suspects = Suspects(catalogue=range(0), time_limit_s=2)
    for index, seconds in enumerate((0.3, 0.001, 0.2, 0.002, 0.1)):
        suspects.record(DrawIndex(index), seconds)
    screened = [suspects.next_to_screen() for _ in range(60)]
    assert screened[::2] == [DrawIndex(number) for number in range(30)]
    assert {index.number for index in screened[1::2]} == {0, 2, 4} and len(set(screened)) == 60


@pytest.mark.parametrize(("seconds", "is_run"), [(0.31, False), (0.6, True)])
def test_a_tweak_is_run_at_the_largest_size_only_if_it_has_changed_something(seconds, is_run):
    suspects = Suspects(catalogue=range(0), time_limit_s=2)
    for index, time in enumerate((0.3, 0.01, 0.01, 0.01, 0.01)):
        suspects.record(DrawIndex(index), time)
    assert suspects.next_at_largest_size() == DrawIndex(0)
    tweaked = DrawIndex(0, tweaks=(2,))
    suspects.record(tweaked, seconds)
    assert (suspects.next_at_largest_size() == tweaked) is is_run


def test_a_long_input_among_short_ones_is_no_suspect():
    suspects = Suspects(catalogue=range(0), time_limit_s=2)
    for index, seconds in enumerate((0.05, 0.002, 0.052, 0.002, 0.002)):
        suspects.record(DrawIndex(index), seconds)
    assert not suspects.has_suspect


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_mistake_that_needs_one_small_count_beside_a_large_one_is_found(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    read = "n, k, goal = map(int, input().split()); total = sum(map(int, input().split()))\n"
    wrong = read + "print(n > 4000 and k == 1 and 50 < goal < total < 10 * n)"
    source = ("--format", "n: 1..5000, k: 1..n, goal: 1..10^18; a[n]: 0..10^9")
    report = stress(ws, wrong, "--seconds", "120", right="print(False)", source=source)
    assert report["verdict"] == "WA" and "worst_case" not in report


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_mistake_at_a_single_threshold_is_found_and_found_again(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.schedule._LONGEST_RUN_FOR_THRESHOLDS_S", 60)
    monkeypatch.setattr("judge.stress.threshold_inputs._MOST_S", 60)
    right = "print(int(input()) * 7 >= 7**19)"
    wrong = right.replace(">=", ">")
    options = {"right": right, "source": ("--format", "n: 1..10^18")}
    report = stress(ws, wrong, "--seconds", "120", **options)
    assert int(report["input"]) == 7**18

    monkeypatch.setattr("judge.stress.schedule._LONGEST_RUN_FOR_THRESHOLDS_S", 0)
    again = stress(ws, wrong, "--seed", str(report["replay_seed"]), **options)
    assert again["input"] == report["input"]


SLOW_BEYOND_50 = READ + "while len(a) > 50: pass\nprint(sum(a))"
SHORT_LIMIT = "--time-limit", "0.3", "--seconds", "60"


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_limits_are_checked_on_inputs_that_the_reference_cannot_answer(ws):
    wrong = READ + "while len(a) > 4000: pass\nprint(sum(a))"
    ws.problem("input: |\n  n: 1..5000\n  a[n]: 1..9", {}, {"reference.py": SLOW_BEYOND_50})
    ws.write("a.py", wrong)
    run = ws.judge("stress", "p", "a.py", *SHORT_LIMIT, "--save", code=1)
    assert "TLE" in run.stdout and "cannot be kept as a test" in words_of(run.stdout)
    assert "not saved, as the reference cannot answer it" in run.stderr
    assert not list((ws.root / "testcases/p").glob("*.in"))


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_crash_beyond_the_reference_gets_an_answer_once_it_is_shrunk(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", {Lane.SMALL: 0})
    wrong = READ + "assert len(a) < 20\nprint(sum(a))"
    report = stress(ws, wrong, *SHORT_LIMIT, "-j", "1", right=SLOW_BEYOND_50, source=UP_TO_5000)
    count, *values = map(int, report["input"].split())
    assert (count, report["compared"], int(report["expected"])) == (20, True, sum(values))


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_inputs_without_an_answer_are_counted_apart(ws, monkeypatch):
    draws = {Lane.SMALL: 2, Lane.LARGE: 1, Lane.WORST: 2}
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", draws)
    wrong = READ + "print(sum(a) + (len(a) > 50))"
    report = stress(ws, wrong, *SHORT_LIMIT, right=SLOW_BEYOND_50, source=UP_TO_5000, code=0)
    assert report["uncompared"] == 3 and report["largest"] < 200


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_run_that_comes_near_the_limit_is_reported(ws, monkeypatch):
    draws = {Lane.SMALL: 2, Lane.LARGE: 1, Lane.WORST: 0}
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", draws)
    slow = READ + burn("1.1 * (len(a) == 5000)") + "print(sum(a))"
    options = "--time-limit", "2", "--seconds", "60"
    assert stress(ws, slow, *options, source=UP_TO_5000, code=0)["slowest_s"] >= 1.1
    assert stress(ws, TOTAL, *options, source=UP_TO_5000, code=0)["slowest_s"] is None


@pytest.mark.usefixtures("short_opening")
@pytest.mark.parametrize("jobs", ["1", "3"])
def test_a_failure_on_a_large_input_is_found_with_any_number_of_workers(ws, monkeypatch, jobs):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    report = stress(ws, ONLY_AT_MAXIMUM, "--seconds", "60", "-j", jobs, source=UP_TO_5000)
    assert report["input"].startswith("5000\n")


@pytest.mark.usefixtures("short_opening")
def test_a_fault_that_only_a_large_input_shows_ends_the_other_lanes_too(ws):
    ws.files(".", {"a.py": TOTAL, "b.py": READ + "assert len(a) < 5000\nprint(sum(a))"})
    words = "stress", "a.py", "--against", "b.py", *UP_TO_5000, "--seconds", "3000", "-j", "3"
    assert "the reference b.py fails" in ws.refusal(*words)


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_a_kind_of_line_that_the_validator_refuses_is_left_out_of_large_inputs(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    spec = """
input: |
  q: 1..3000
  repeat q:
    one of:
      "+", x: 1..10^9
      "-", y: 1..10^9
validator: v.py
"""
    beside = {"v.py": "assert '-' not in open(0).read()"}
    ws.problem(spec, {}, {"reference.py": "print(input())"}, beside)
    ws.write("a.py", "print(min(int(input()), 2999))")
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "--seed", "1", code=1)
    assert report["input"].count("+") == 3000


def test_a_long_random_list_of_queries_repeats_itself_only_if_that_is_wished():
    format = parse_format(Excerpt("repeat 300: a: 1..10^9, b: a..10^9"))
    for seed in range(5):
        lines = made_input(format, seed, Wish(1, different_rounds=100), None, None).splitlines()
        assert lines == lines[:100] * 3
    lines = made_input(format, 0, Wish(1), None, None).splitlines()
    assert lines != lines[:100] * 3


def test_large_inputs_get_the_order_of_the_tests_if_the_validator_wants_it(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    monkeypatch.setattr("judge.stress.plan._BEFORE_STORED", 2)
    spec = "input: |\n  n: 1..3000\n  repeat n: size: 1..10^9, time: 1..10^9\nvalidator: v.py"
    beside = {"v.py": "t = list(map(int, open(0).read().split()))[2::2]; assert t == sorted(t)"}
    tests = {"1": ("2\n9 1\n4 5\n", "2\n")}
    ws.problem(spec, tests, {"reference.py": "print(input())"}, beside)
    # Worst cases have both columns in order, or few different values.
    wrong = """
n, *rest = map(int, open(0).read().split())
sizes, times = rest[::2], rest[1::2]
is_random = len(set(times)) > 2900 and sizes not in (sorted(sizes), sorted(sizes)[::-1])
print(n + is_random)
"""
    ws.write("a.py", wrong)
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "--seed", "1", code=1)
    assert report["validated"] and "worst_case" not in report


def test_a_worst_case_is_not_named_if_random_values_fail_too(ws):
    ws.files(".", {"a.py": READ + "print(sum(a) + (len(a) > 2))", "b.py": TOTAL})
    seed = str(seed_leading_to(DrawAddress(0, Lane.SMALL, 6), 1))  # the first small worst case
    words = "stress", "a.py", "--against", "b.py", *UP_TO_5000, "--seed", seed, "-v"
    said = words_of(ws.judge(*words, code=1).stdout)
    assert "1 input tried" in said and "worst case" not in said and "Found as" not in said


@pytest.mark.usefixtures("short_opening")
def test_a_large_input_that_is_cut_short_does_not_cost_the_replay_seed(ws):
    wrong = "n = int(input()); print(n + (n == 5))"
    source = ("--format", "n: 1..10^5; repeat n: s: /[a-z]{9}/ distinct")
    report = stress(ws, wrong, "--seconds", "60", "-j", "3", right="print(input())", source=source)
    assert report["replay_seed"] > 2**31


@pytest.mark.slow
def test_a_random_input_on_which_the_validator_hangs_is_left_out(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.validators._SMALL_INPUT_S", 0.2)
    spec = "input: 'n: 1..4'\nvalidator: {program: v.py, time_limit: 600}"
    beside = {"v.py": "n = int(input())\nwhile n < 4: pass"}
    ws.problem(spec, {}, {"reference.py": "print(input())"}, beside).write("a.py", "print(0)")
    run = ws.judge("stress", "p", "a.py", "--seconds", "60", "--seed", "1", "--json", code=1)
    assert json.loads(run.stdout)["input"] == "4\n" and "v.py breaks a limit" in run.stderr

    ws.files("testcases/p", {"1.in": "4\n", "1.out": "4\n"})
    audit = ws.judge("audit", "p", "--fix", "--seconds", "5", code=None)
    assert "v.py breaks a limit" in audit.stderr and "JE" not in audit.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_rounds_are_not_copied_if_the_validator_refuses_that(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", {Lane.SMALL: 2, Lane.LARGE: 1})
    spec = "input: |\n  n: 1..15000\n  repeat n: a: 1..10^9, b: a..10^9\nvalidator: v.py"
    beside = {"v.py": "lines = list(open(0)); assert len(set(lines)) == len(lines)"}
    ws.problem(spec, {}, {"reference.py": "print(input())"}, beside)
    ws.write("a.py", "print(min(int(input()), 14999))")
    report = ws.json("stress", "p", "a.py", "--seconds", "60", "-j", "1", "--seed", "1", code=1)
    assert report["input"].startswith("15000\n") and "worst_case" not in report


@pytest.mark.slow
@pytest.mark.usefixtures("short_opening")
def test_an_input_without_an_answer_is_not_saved_beside_a_single_file(ws):
    right = "n = int(input())\nwhile n > 10**6: pass\nprint(n)"
    ws.files(".", {"a.py": "n = int(input()); assert n < 10**18; print(n)", "b.py": right})
    words = "stress", "a.py", "--against", "b.py", "--format", "n: 1..10^18", *SHORT_LIMIT
    assert "not saved" in ws.judge(*words, "--save", code=1).stderr
    assert not list(ws.root.glob("*.in"))


@pytest.mark.slow
def test_a_medium_worst_case_is_not_blamed_for_what_any_long_input_does(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    seed = str(seed_leading_to(DrawAddress(0, Lane.SCREENING, 0), 1))
    report = stress(ws, READ + "print(sum(a) + (len(a) > 5000))", "--seed", seed)
    assert report["tries"] == 1 and "worst_case" not in report


def test_a_worst_case_about_the_bounds_is_not_named_once_its_numbers_are_narrowed():
    cases = {case.name: case for case in worst_cases(parse_format(Excerpt("a[9]: 1..10^9")))}
    assert Draw(1, 9, worst_case=cases["primes"]).description == "large primes"
    assert Draw(1, 9, worst_case=cases["primes"], reach=100).description == ""
    assert Draw(1, 9, worst_case=cases["sorted"], is_skewed=True).description == "sorted values"


def test_a_stray_input_that_breaks_the_format_and_has_no_answer_is_left_out(ws):
    ws.files(".", {"a.py": TOTAL, "b.py": TOTAL, "a1.in": "1\nword\n"})
    words = "stress", "a.py", "--against", "b.py", *UP_TO_5000, "--seconds", "0.001"
    assert "a1 is invalid, so it is left out" in ws.judge(*words).stderr
