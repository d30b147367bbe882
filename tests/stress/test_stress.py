import pytest

from tests.support import COUNTER, PAIR, SUM, need

ARRAY = "n: 1..10^5; a[n]: -10^9..10^9"
READ = "input(); a = list(map(int, input().split()))\n"
TOTAL = READ + "print(sum(a))"
GENERATOR = """
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 40)
print(n)
print(*(random.randint(0, 10**9) for _ in range(n)))
"""


def stress(ws, wrong, *options, right=TOTAL, source=("--format", ARRAY), code=1):
    ws.files(".", {"wrong.py": wrong, "right.py": right})
    return ws.json(
        "stress", "wrong.py", "--against", "right.py", *source, "--seed", "1", *options, code=code
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wrong", "verdict", "count"),
    [
        ("print(max(sum(a), 0))", "WA", 1),
        ("print((sum(a) + 2**31) % 2**32 - 2**31)", "WA", 3),
        ("print(sum(a[:99]))", "WA", 100),
        ("print(sum(a) if len(a) < 4 else 1 // 0)", "RE", 4),
        ("print(sum(a)); x = b'x' * (len(a) > 1) * (99 << 20)", "MLE", 2),
        ("while len(a) > 1: pass\nprint(sum(a))", "TLE", 2),
    ],
)
def test_finds_and_shrinks_with_no_workspace(ws, wrong, verdict, count):
    time_limit = "0.2" if verdict == "TLE" else "10"  # which slow page faults cannot reach
    limits = ["--memory-limit", "64", "--time-limit", time_limit, "--seconds", "60"]
    report = stress(ws, READ + wrong, *limits)
    assert (report["verdict"], int(report["input"].split()[0])) == (verdict, count)
    assert int(report["expected"]) == sum(map(int, report["input"].split()[1:]))


@pytest.mark.slow
def test_a_python_generator_is_shrunk_the_same_with_any_workers(ws):
    ws.write("g.py", GENERATOR)
    wrong = READ + "print(sum(a) - (a != sorted(a)))"
    reports = [stress(ws, wrong, "-j", jobs, source=("--generator", "g.py")) for jobs in "13"]
    assert reports[0] == reports[1]
    assert reports[0]["input"] == "2\n1 0\n"


def test_another_generator_is_shrunk_through_the_format(ws):
    need("gcc")
    ws.write("g.c", 'int main(int n, char** v) { __builtin_printf("4\\n7 -5 %.5s 9\\n", v[1]); }')
    source = ("--generator", "g.c", "--format", ARRAY)
    assert stress(ws, READ + "print(sum(map(abs, a)))", source=source)["input"] == "1\n-1\n"


@pytest.mark.slow
def test_says_how_many_distinct_inputs_it_tried(ws):
    report = stress(ws, SUM, "--seconds", "60", right=SUM, source=("--format", "n: 1..5"), code=0)
    assert (report["found"], report["distinct"]) == (False, 5)


@pytest.mark.parametrize(
    ("generator", "reference", "words"),
    [
        ("print(1, 2)", SUM, "the same input"),
        ("print(0, 2)", SUM, "invalid input"),
        ("1/0", SUM, "the generator fails"),
        (
            "import random; print(random.randint(1, 9), 2)",
            "1/0",
            "the reference reference.py fails",
        ),
    ],
)
def test_other_programs_faults_are_named(ws, generator, reference, words):
    spec = "input: 'a: 1..9, b: 1..9'\ngenerator: g.py"
    ws.problem(spec, solutions={"reference.py": reference, "a.py": SUM}, beside={"g.py": generator})
    assert words in ws.refusal("stress", "p", "solutions/p/a.py")


@pytest.mark.slow
@pytest.mark.parametrize("jobs", "13")
def test_inputs_too_hard_for_the_reference_are_left_out(ws, jobs):
    slow = PAIR + "while a in (0, 2, 3): pass\nprint(a + b)"
    ws.problem("generator: g.py\ntime_limit: 0.2", {}, {"reference.py": slow}, {"g.py": COUNTER})
    ws.write("a.py", PAIR + "print(a + b + (a == 5))")
    report = ws.json("stress", "p", "a.py", "--seed", "0", "--seconds", "60", "-j", jobs)
    assert (report["input"], report["tries"]) == ("5 1\n", 3)


def test_a_reference_that_is_always_too_slow_is_named(ws):
    ws.files(".", {"a.py": SUM, "b.py": "while True: pass"})
    words = "a.py", "--against", "b.py", "--format", "n: 1..9", "--time-limit", "0.1"
    assert "smaller inputs" in ws.refusal("stress", *words)


def test_a_checker_that_crashes_is_shown_its_input(ws):
    beside = {"g.py": COUNTER, "c.py": "1 / 0"}
    ws.problem("generator: g.py\nchecker: c.py", {}, {"reference.py": SUM}, beside).write(
        "a.py", SUM
    )
    said = ws.judge("stress", "p", "a.py", "--seed", "0", code=3).stderr
    assert "ZeroDivisionError" in said and "Seed 0. The input starts:\n0 1" in said


@pytest.mark.slow
def test_a_checker_that_crashes_on_a_candidate_loses_no_counterexample(ws):
    checker = "import sys; 1 / (int(open(sys.argv[1]).read()) > 4); exit(1)"
    ws.problem(
        "input: 'n: 1..99'\nchecker: c.py\ngenerator: g.py",
        {},
        {"reference.py": SUM},
        {"c.py": checker, "g.py": "import sys; print(50 + int(sys.argv[-1]) % 50)"},
    )
    ws.write("a.py", SUM)
    assert ws.json("stress", "p", "a.py", code=1)["input"] == "5\n"


def test_a_module_that_is_nowhere_gets_a_hint(ws):
    assert "from beside your file" in ws.problem().test("import dsu")["message"]


@pytest.mark.slow
def test_a_failing_stored_test_is_shrunk_and_saved(ws):
    spec = "input: |\n  n: 1..50\n  a[n]: 0..10^9"
    ws.problem(spec, {"1": ("4\n1 2 123456789 3\n", "123456795\n")}, {"reference.py": TOTAL})
    ws.write("a.py", READ + "print(sum(a) + (123456789 in a))")
    assert "judge stress p a.py" in ws.judge("submit", "p", "a.py", code=1).stdout
    ws.write("g.py", "import sys; print(1); print(sys.argv[1][-3:].lstrip('0') or 0)")
    said = ws.judge("stress", "p", "a.py", "--generator", "g.py", "--save", "-v", code=1).stdout
    assert "stored test 1" in " ".join(said.split())
    assert (ws.root / "testcases/p/stress-1.in").read_text() == "1\n123456789\n"
    before = ws.snapshot()
    assert ws.json("stress", "p", "a.py", "--save")["saved"] == "stress-1"
    assert ws.snapshot() == before


@pytest.mark.slow
def test_puyos_chain_per_group_needs_eight_puyos(ws):
    wrong = "solutions/puyo-11559/wrong_chain_per_group.py"
    report = ws.copy_bundled("puyo-11559").json(
        "stress", "puyo-11559", wrong, "--seed", "1", code=1
    )
    assert sum(map(str.isalpha, report["input"])) == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("std::vector<int> v(n); return v[n * 99999999];", "Assertion"),
        ("int* volatile p = nullptr; return *p;", "null pointer"),
        ("volatile int zero = n - 1; return 7 / zero;", "division by zero"),
        ("return std::vector<int>().at(n);", "out_of_range"),
    ],
)
def test_a_crash_names_its_line(ws, statement, cause):
    need("g++")
    ws.problem().write(
        "my sol.cpp", f"#include <vector>\nint main(int n, char**) {{\n{statement}\n}}"
    )
    test = ws.json("submit", "p", "my sol.cpp")["results"][0]["tests"][0]
    assert test["verdict"] == "RE"
    assert (
        "SIG" in test["message"]
        and "my sol.cpp:3: " in test["message"]
        and cause in test["message"]
    )


def test_sanitize_exposes_a_read_that_passes_by_luck(ws):
    need("gcc")
    source = (
        'int a[4];\nint main(int n, char** v) { volatile int x = a[n + 3]; __builtin_puts("3"); }'
    )
    assert ws.problem().test(source, name="a.c")["verdict"] == "AC"
    test = ws.test(source, "--sanitize", name="a.c")
    assert test["verdict"] == "RE" and test["message"].startswith("a.c:2: ")


def test_an_input_that_differs_from_a_test_in_blanks_alone_is_saved(ws):
    solutions = {"reference.py": "print(len(open(0).read()))"}
    ws.problem("input: 'n: 1..1'", {"1": ("1", "1")}, solutions).write("a.py", "print(1)")
    assert ws.json("stress", "p", "a.py", "--save", code=1)["saved"] == "stress-1"


def test_the_result_comes_first_and_the_next_step_last(ws):
    ws.files(".", {"a.py": "print(1)", "b.py": "print(input())"})
    words = "stress", "a.py", "--against", "b.py", "--format", "n: 1..9", "--seed", "4"
    lines = ws.judge(*words, code=1).stdout.splitlines()
    assert lines[0].startswith("WA: ") and lines[-1].endswith("--seed 4 --save.")
    verbose = ws.judge(*words, "--verbose", code=1).stdout.splitlines()
    assert verbose[-2].startswith("Seed 4, ") and verbose[:-2] + verbose[-1:] == lines
