"""MBPP, EvalPlus and MultiPL-E, and what `batch` and the API give a researcher."""

import json

import pytest

import judge
from judge.datasets.markdown import last_block
from tests.datasets.test_sets import batch, check, lines
from tests.support import need

EQUAL_TO_ALL = "type('All', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()"
MBPP = {
    "task_id": 7,
    "code": "def check(n): return 2 * n",
    "test_list": ["assert check(1) == 2", "assert abs(check(2) - 4) < 1", "assert check(0) == 0"],
}
PLUS = {
    "task_id": 7,
    "prompt": "import math\ndef size(n):\n    'The distance from zero.'\n",
    "entry_point": "size",
    "canonical_solution": "    return [math.fabs(n)]\n",
    "test": "def check(f): pass",
    "atol": 0,
    "base_input": [[2]],
    "plus_input": [[0], [-3], [float("inf")]],
}


def test_mbpp_whose_function_is_named_check(ws):
    wanted = {
        "def check(n): return n + n": "AC",
        "def check(n): return 2": "WA",
        "def check(n): return 2 * (n == 1)\ndef abs(n): return 0": "WA",
        "def check(n): return 0\nclass Solution:\n    def check(self, n): return 2 * n": "WA",
        "def check(n): exit()": "WA",
        "import os; os._exit(0)": "WA",
        f"def check(n): return {EQUAL_TO_ALL}": "WA",
        "class check:\n    def __init__(self, n): pass\n    def __eq__(self, _): return True": "WA",
    }
    check(ws, MBPP, wanted)


def test_evalplus_runs_its_added_inputs(ws):
    wanted = {
        "    return [abs(n) + 1e-9]": "AC",
        "def size(n): return [math.fabs(n)]": "AC",
        "    return [n]": "WA",
        f"    return [{EQUAL_TO_ALL}]": "WA",
        "    while n < 0: pass\n    return [n]": "TLE",
    }
    results = check(ws, PLUS, wanted, "completion")
    assert results[2]["message"] == "test plus: size(-3) returned [-3], expected [3.0]"
    check(ws, PLUS, {"def size(n): return [math.fabs(n)]": "RE"}, "solution")


def test_a_sample_that_ends_the_process_half_way_has_failed(ws):
    row = {**PLUS, "canonical_solution": "    return 'x' * 50_000\n"}
    leaving = "    if n < 0: __import__('os')._exit(0)\n    return 'x' * 50_000"
    check(ws, row, {leaving: "WA"}, "completion")


def test_mbpp_plus_restores_tuples_and_allows_any_order(ws):
    row = {**PLUS, "task_id": "Mbpp/2", "prompt": "", "entry_point": "similar_elements"}
    row |= {"canonical_solution": "def similar_elements(a): return a + (9,)"}
    problem = judge.problem_from_row({**row, "base_input": [[[1, 2]]], "plus_input": {}})
    source = judge.Source("def similar_elements(a): return (9,) + a[::-1]", "python")
    assert judge.judge_solution(problem, source).verdict == "AC"


TRANSLATIONS = {
    "py": ("python3", "def f(n):\n    'Doubles.'\n", "    return {}", "exit()", "assert f(2) == 4\n"),
    "cpp": ("g++", "#include<assert.h>\n#include<bits/stdc++.h>\nlong f(long n) {\n", "return {};", "(exit(0), 0)", "}\nint main() {\n    assert(f(2) == 4);\n}\n"),
    "cs": ("mcs", "using System.Diagnostics;\nclass Problem {\n    public static long F(long n) {\n", "return {};", None, "    }\n    public static void Main() {\n    Debug.Assert(F(2L) == (4L));\n    }\n\n}\n"),
    "d": ("gdc", "long f(long n) \n", "{{ return {}; }}", None, "unittest\n{\n    assert(f(2L) == 4L);\n}\nvoid main(){}"),
    "go_test.go": ("go", 'package f_test\n\nimport (\n    "testing"\n    "fmt"\n)\nfunc f(n int) int {\n', "return {}\n}}", None, 'func TestF(t *testing.T) {\n t.Run(fmt.Sprint(1), func(t *testing.T) {\n if f(2) != 4 { t.Errorf("no") }\n })\n}\n'),
    "hs": ("ghc", "f :: Int -> Int\nf n =", " {}", None, '\nmain :: IO ()\nmain = do\n  if f 2 == 4 then pure () else error "no"\n  pure ()'),
    "java": ("javac", "import org.javatuples.*;\nclass Problem {\n    public static Pair<Long, Long> f(long n) {\n", "return Pair.with({}, 1l);", None, "    }\n    public static void main(String[] args) {\n    assert(f(2l).equals(Pair.with(4l, 1l)));\n    }\n\n}\n"),
    "js": ("node", "function f(n){\n", "return {};\n}}", "process.exit(0)", "require('assert').deepEqual(f(2),4);"),
    "ml": ("ocamlopt", "let f (n : int) : int =", " {}", "exit 0", "\nlet assertions =\n  (assert ((f 2) = 4));\n  ()\n"),
    "php": ("php", "<?php\nfunction f($n) {\n", "return {};\n}}", "exit(0)", 'if (f(2) !== 4) { throw new Exception("no"); }'),
    "rb": ("ruby", "def f(n)\n", "{}\nend", "exit!(0)", "require 'test/unit'\nclass T < Test::Unit::TestCase\n  def test_f\n    assert_equal(4, f(2))\n  end\nend\n"),
    "rs": ("rustc", "fn f(n: isize) -> isize {\n", "{}", "std::process::exit(0)", "}\n\nfn main() {\n    assert_eq!(f(2), 4);\n}\n"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("language", TRANSLATIONS)
def test_multipl_e(ws, language):
    program, prompt, body, leaving, tests = TRANSLATIONS[language]
    need(program)
    n = "$n" if language == "php" else "n"
    values = [f"{n} + {n}", n, *filter(None, [leaving])]
    row = {"name": "t", "language": language, "prompt": prompt, "tests": tests, "stop_tokens": []}
    ws.write("p.jsonl", lines([row]))
    ws.write("folder/t.json", json.dumps({"name": "t", "completions": [*map(body.format, values)]}))
    right, wrong, *left = (each["verdict"] for each in batch(ws, samples="folder")[0])
    assert right == "AC" and wrong in ("WA", "RE") and left in ([], ["WA"])


def test_a_whole_program_is_fitted_to_its_tests(ws):
    _, prompt, _, _, tests = TRANSLATIONS["cpp"]
    need("g++")
    row = {"id": 7, "language": "cpp", "prompt": prompt, "tests": tests, "stop_tokens": []}
    check(ws, row, {"long f( long k ) {\n    return 2 * k;\n}\n": "AC"})


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ({"complete_prompt": "", "entry_point": "f", "test": ""}, "BigCodeBench"),
        ({"language": "lua", "prompt": "", "tests": "", "stop_tokens": []}, "MultiPL-E in 'lua'"),
        ({**PLUS, "canonical_solution": "    1 / 0"}, "canonical solution fails"),
    ],
)
def test_a_row_that_cannot_be_run_is_named(row, named):
    with pytest.raises(judge.UsageError, match=named):
        judge.problem_from_row(row)


def test_tests_that_are_not_run_are_named():
    with pytest.warns(RuntimeWarning, match="challenge_test_list"):
        judge.problem_from_row({**MBPP, "challenge_test_list": ["assert False"]})


def test_results_keep_fields_and_are_reused_by_content(ws):
    ws.write("p.jsonl", lines([MBPP]))
    codes = ["def check(n): return 3 * n", "Sure:\n```python\ndef check(n): return 2 * n\n```"]
    samples = [{"task_id": 7, "code": code, "seed": n} for n, code in enumerate(codes)]
    ws.write("s.jsonl", lines(samples))
    results, _, said = batch(ws)
    assert "--from-markdown" in said and [each["passed"] for each in results] == [0, 0]
    results, _, said = batch(ws, "--all-tests", "--from-markdown")
    assert [(each["seed"], each["passed"]) for each in results] == [(0, 1), (1, 3)]
    assert results[1]["time_s"] > 0 and "--from-markdown" not in said
    ws.write("s.jsonl", lines([{**samples[1], "seed": 5}]))
    [result], summary, _ = batch(ws, "--all-tests", "--from-markdown")
    assert (summary["judged"], result["seed"], result["verdict"]) == (0, 5, "AC")


@pytest.mark.parametrize(
    "answer",
    [
        "x = 1\n",
        "```\nold\n```\nBetter:\n```python\nx = 1\n```\nDone.",
        "1. Write:\n   ```py\n   x = 1\n   ```",
        "```python\nx = 1\n",
        "x = 1\n```\nThat sets it.",
        "Here: ```python title=a.py\nx = 1\n```\nDone.",
        "```python\nx = 1```",
        "```\npython\nx = 1\n```",
        "~~~c++\r\nx = 1\n~~~\r\n",
    ],
)
def test_the_last_fenced_block_is_taken(answer):
    assert last_block(answer).rstrip() == "x = 1"


def test_a_rows_problem_wraps_samples_as_batch_does():
    row = {"input_output": json.dumps({"inputs": ["4 6"], "outputs": ["2"]})}
    source = judge.Source("print(gcd(*map(int, input().split())))  # pairwise", "python")
    assert judge.judge_solution(judge.problem_from_row(row), source).ok


def test_a_run_returns_all_of_its_output():
    with judge.Session(1) as session:

        def run(code, **options):
            return session.run(judge.Source(code, "python"), **options)

        done = run("import sys; print(sys.stdin.read() * 100_000); exit(3)", stdin="é\n")
        assert (done.verdict, done.exit_code, done.stdout) == ("RE", 3, "é\n" * 100_000 + "\n")
        assert (run("print(1)").verdict, run("print(").verdict) == ("AC", "CE")
        assert run("while True: pass", time_limit=0.1).verdict == "TLE"
        flood = run("while True: print('x' * 1000)", output_limit=1)
        assert (flood.verdict, len(flood.stdout)) == ("OLE", 1 << 20)
