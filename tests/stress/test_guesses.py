"""Under a guessed format, the counterexample is one that the problem is likely to allow."""

import pytest

from tests.stress.test_schedule import words_of
from tests.stress.test_stress import READ, stress
from tests.support import need

SAMPLES = {"wrong1.in": "3\n7 20 9\n", "wrong2.in": "4\n9 8 30 5\n"}
TABLE_OF_40 = """
#include <stdio.h>
int main() {
    int n, value, sum = 0;
    volatile int *table = __builtin_calloc(40, sizeof(int));
    scanf("%d", &n);
    while (n-- && scanf("%d", &value)) sum += value + (value == 40 ? table[value] * 0 : 0);
    printf("%d\\n", sum);
}
"""


def test_a_failure_on_an_odd_input_gives_way_to_one_that_is_like_the_samples(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.state._PATIENCE_S", 60)
    ws.files(".", SAMPLES)
    wrong = READ + "print(sum(a) + (len(set(a)) < len(a) or len(a) > 4))"
    report = stress(ws, wrong, "--seconds", "60", source=())
    count, *values = report["input"].split()
    assert count == "5" and len(set(values)) == 5 and "oddities" not in report


def test_an_odd_input_is_reported_with_its_oddity_and_is_found_again(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.state._PATIENCE_S", 0.1)
    ws.files(".", SAMPLES)
    wrong = READ + "print(sum(a) + (len(set(a)) < len(a)))"
    report = stress(ws, wrong, "--seconds", "60", source=())
    assert "a has a value twice" in report["oddities"]

    seed = str(report["replay_seed"])
    said = ws.judge("stress", "wrong.py", "--against", "right.py", "--seed", seed, code=1).stdout
    assert "Unlike in the small tests, " in said and "a has a value twice" in words_of(said)


def test_shrinking_brings_a_huge_value_back_but_does_not_go_below_the_samples(ws):
    ws.files(".", SAMPLES)
    report = stress(ws, READ + "print(sum(a) + (max(a) > 500))", "--seconds", "60", source=())
    count, *values = map(int, report["input"].split())
    assert count == 3 and max(values) == 501 and min(values) >= 5


@pytest.mark.slow
def test_an_input_on_which_the_reference_reads_out_of_bounds_is_forbidden(ws):
    need("gcc")
    samples = {"a1.in": "3\n7 39 9\n", "a2.in": "4\n9 8 41 5\n"}
    wrong = READ + "print(sum(a) + (40 in a or len(a) > 6))"
    ws.files(".", {**samples, "a.py": wrong, "b.c": TABLE_OF_40})
    words = "stress", "a.py", "--against", "b.c", "--seconds", "60", "--seed", "1"
    count, *values = ws.json(*words, code=1)["input"].split()
    assert count == "7" and "40" not in values


@pytest.mark.slow
def test_a_doubtful_counterexample_gives_way_to_a_neighbour_that_is_like_the_samples(
    ws, monkeypatch
):
    monkeypatch.setattr("judge.stress.state._PATIENCE_S", 0)
    ws.files(".", SAMPLES)
    report = stress(ws, READ + "print(sum(a) + (len(a) > 6))", "--seconds", "60", source=())
    count, *values = report["input"].split()
    assert count == "7" and len(set(values)) == 7 and "oddities" not in report


@pytest.mark.slow
def test_a_few_numbers_grow_until_the_solution_fails_and_no_further(ws):
    ws.files(".", {"wrong1.in": "1 2\n", "wrong2.in": "3 5\n"})
    read = "n, m = map(int, input().split())\n"
    right = read + "while m > 5000: pass\nprint(n)"
    report = stress(ws, read + "print(n + (n > 300))", "--seconds", "60", right=right, source=())
    n, m = map(int, report["input"].split())
    assert n == 301 < m


# The sample `1`, `20 30 50` does not show that its first value counts the lines.
SUM_OF_TRIPLES = """
#include <stdio.h>
int main() {
    int n, value = 0, sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < 3 * n; i++) scanf("%d", &value), sum += value;
    printf("%d\\n", sum);
}
"""
FIRST_TWO_TRIPLES = "n, *a = map(int, open(0).read().split()); print(sum(a[:6]))"


@pytest.mark.slow
def test_the_reference_shows_which_value_is_a_count(ws):
    need("gcc")
    ws.files(".", {"a1.in": "1\n20 30 50\n", "a.py": FIRST_TWO_TRIPLES, "b.c": SUM_OF_TRIPLES})
    words = "stress", "a.py", "--against", "b.c", "--seconds", "60", "--seed", "1"
    count, *lines = ws.json(*words, code=1)["input"].splitlines()
    assert count == "3" and [len(line.split()) for line in lines] == [3, 3, 3]


# The sample `2`, `20 30` looks like a count and its array.
PRODUCT = """
#include <stdio.h>
int main() {
    long long a, b, c;
    scanf("%lld %lld %lld", &a, &b, &c);
    printf("%lld\\n", a * (b + c));
}
"""


@pytest.mark.slow
def test_the_reference_shows_that_a_value_is_no_count(ws):
    need("gcc")
    wrong = "a, b, c = map(int, open(0).read().split()); print(min(a, 2) * (b + c))"
    ws.files(".", {"a1.in": "2\n20 30\n", "a.py": wrong, "b.c": PRODUCT})
    words = "stress", "a.py", "--against", "b.c", "--seconds", "60", "--seed", "1"
    report = ws.json(*words, code=1)
    assert report["verdict"] == "WA" and len(report["input"].split()) == 3


@pytest.mark.slow
def test_a_failure_on_an_odd_input_gives_way_to_a_tle_at_a_common_bound(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.state._PATIENCE_S", 0)
    ws.files(".", SAMPLES)
    wrong = (
        READ + "while len(a) >= 2000: pass\nprint(sum(a) + (1 < len(a) < 9 and len(set(a)) == 1))"
    )
    report = stress(ws, wrong, "--seconds", "120", source=())
    assert report["verdict"] == "TLE" and int(report["input"].split()[0]) == 2000


@pytest.mark.slow
def test_an_input_after_which_the_reference_expects_more_is_forbidden(ws):
    need("gcc")
    reads_more_after_40 = SUM_OF_TRIPLES.replace("sum += value", "sum += value, i -= value == 40")
    wrong = "n, *a = map(int, open(0).read().split()); print(sum(a) + (n > 9))"
    samples = {"a1.in": "2\n39 39 41\n41 39 39\n", "a2.in": "1\n41 41 39\n"}
    ws.files(".", {**samples, "a.py": wrong, "b.c": reads_more_after_40})
    words = "stress", "a.py", "--against", "b.c", "--seconds", "60", "--seed", "1"
    count, *values = ws.json(*words, code=1)["input"].split()
    assert int(count) > 9 and "40" not in values


@pytest.mark.slow
def test_a_large_counterexample_gets_the_smallest_numbers_on_which_it_still_fails(ws, monkeypatch):
    monkeypatch.setattr("judge.stress.reduction._MOST_TRIES", 0)
    monkeypatch.setattr("judge.stress.state._PATIENCE_S", 0)
    ws.files(".", {"wrong1.in": "3\n7 7 9\n"})
    wrong = READ + "print(sum(a) + (len(a) > 4000 and max(a) > 50))"
    report = stress(ws, wrong, "--seconds", "120", source=())
    count, *values = map(int, report["input"].split())
    assert count > 4000 and 50 < max(values) <= 100


@pytest.mark.parametrize(("reference", "blames_the_guess"), [("print(", False), ("1 / 0", True)])
def test_an_error_shows_the_guessed_format_only_if_that_may_be_the_cause(
    ws, reference, blames_the_guess
):
    ws.files(".", {**SAMPLES, "wrong.py": READ + "print(sum(a))", "right.py": reference})
    done = ws.judge("stress", "wrong.py", "--against", "right.py", "--seconds", "2", code=2)
    assert ("To correct the guessed format" in done.stdout) == blames_the_guess
