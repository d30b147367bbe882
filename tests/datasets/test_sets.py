"""Each data set's rows, read and compared by its own rules."""

import base64
import json
import os
import pickle
import zlib

import pytest

from tests.support import JUDGE, SUM, need


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def batch(ws, *words, code=0, problems="p.jsonl", samples="s.jsonl"):
    done = ws.judge("batch", problems, samples, "--out", "out", *words, code=code)
    results = [*map(json.loads, (ws.root / "out/results.jsonl").read_text().splitlines())]
    return results, json.loads((ws.root / "out/summary.json").read_text()), done.stderr


def check(ws, row, wanted, key="code", code=0):
    """Takes a row with the id 7, and the verdict of each sample."""
    ws.write("p.jsonl", lines([row]))
    ws.write("s.jsonl", lines({"task_id": 7, key: each} for each in wanted))
    results = batch(ws, code=code)[0]
    assert {c: r["verdict"] for c, r in zip(wanted, results, strict=True)} == wanted, results
    return results


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def test_apps_on_standard_input(ws):
    tests = {"inputs": [["1000000 1"], "1 2"], "outputs": [["1000001", "0.333333"], "3 0.333333"]}
    wanted = {
        f"{SUM}; print(1 / 3)": "AC",
        f"{SUM}; print(1 / 3)\nif gcd(2, 3): return\nprint(1)": "AC",
        f"def main():\n    {SUM}; print(1 / 3); return\nif __name__ == '__main__': main()": "AC",
        "print(min(1000000, sum(map(int, input().split()))), 1 / 3)": "WA",
        f"print(1 / 3); {SUM}": "WA",
    }
    check(ws, {"problem_id": 7, "input_output": json.dumps(tests)}, wanted)


def test_a_call_is_judged_outside_the_samples_process(ws):
    tests = {"fn_name": "f", "inputs": [[{"1": 2}, 5]], "outputs": [[[2, 5]]]}
    wanted = {
        "def f(d, n): print('debug'); return d[1], n": "AC",
        "class Solution:\n    def f(self, d: Dict, n): return [d[1], n]": "AC",
        "def f(d, n): return [2, 5]\nif __name__ == '__main__': input(); 1 / 0": "AC",
        "def f(d, n): return [5, 2]": "WA",
        "def f(d, n): exit(0)": "WA",
        "print([2, 5]); exit(0)": "WA",
        "class All:\n    __eq__ = lambda *_: True\ndef f(d, n): return All()": "RE",
        "class All(list):\n    __eq__ = lambda *_: True\ndef f(d, n): return All()": "WA",
        "def g(): pass": "RE",
    }
    results = check(ws, {"id": 7, "input_output": json.dumps(tests)}, wanted)
    assert "does not define f" in results[-1]["message"]


def test_the_library_does_not_answer_for_a_sample(ws):
    tests = json.dumps({"fn_name": "gcd", "inputs": [[4, 6]], "outputs": [2]})
    method = "class Solution:\n    def gcd(self, a, b): return gcd(a, b)"
    check(ws, {"id": 7, "input_output": tests}, {"# gcd, \ud83d": "RE", method: "AC"})


def test_options_leave_integers_exact_and_results_json(ws):
    tests = json.dumps({"fn_name": "f", "inputs": [[]], "outputs": [[[10**9, 2**70]]]})
    ws.write("p.jsonl", json.dumps([{"id": 2**70, "input_output": tests}]))
    codes = (f"def f(): return 10**9 + {n}, 2**70" for n in "01")
    ws.write("s.jsonl", lines({"task_id": 2**70, "code": code} for code in codes))
    results = batch(ws, "--tolerance", "1e-6", "--compare", "tokens")[0]
    assert [each["verdict"] for each in results] == ["AC", "WA"]


def test_huge_integers(ws):
    ws.command = JUDGE
    tests = f'{{"fn_name": "f", "inputs": [[5000]], "outputs": [1{"0" * 5000}]}}'
    wanted = {"def f(n): return 10**n": "AC", "def f(n): return 10**n + 1": "WA"}
    check(ws, {"id": 7, "input_output": tests}, wanted)


def test_a_sample_cannot_read_the_data_set(ws):
    peek = (
        f"print(__import__('json').load(open({str(ws.root / 'p.jsonl')!r}))['tests'][0]['output'])"
    )
    check(ws, {"id": 7, "tests": [{"input": "", "output": "3"}]}, {peek: "RE"})


def test_code_contests(ws):
    row = {
        "name": "7",
        "public_tests": {"input": ["1\n"], "output": ["YES 0.5\n"]},
        "generated_tests": [{"input": "2\n", "output": "NO 0.5\n"}],
        "time_limit": {"seconds": 0, "nanos": 200_000_000},
    }
    wanted = {
        "print(['yes', 'no'][int(input()) - 1], 0.500001)": "AC",
        "print('YES 0.5')": "WA",
        "while True: pass": "TLE",
    }
    assert [(r["passed"], r["total"]) for r in check(ws, row, wanted)] == [(2, 2), (1, 2), (0, 2)]


def live(private, **fields):
    return {"question_id": "7", "public_test_cases": "[]", "private_test_cases": private, **fields}


def test_live_code_bench(ws):
    row = live(packed(json.dumps([{"input": "", "output": "1.50 2\n3\n"}])))
    wanted = {
        "print(' 1.5 2.0\\n3')": "AC",
        "print(1.5, 2, 3)": "WA",
        "print('1.5001 2\\n3')": "WA",
    }
    check(ws, row, wanted)
    row = live(
        '[{"input": "[1, 2]\\n\\"a\\"", "output": "\\"aaa\\""}]', metadata='{"func_name": "f"}'
    )
    right = "class Solution:\n    def f(self, a: List[int], s): return s * sum(a)"
    check(ws, row, {right: "AC", right.replace("sum", "len"): "WA"})


def test_a_pickle_is_never_run(ws):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(ws.root / "sprung"),)

    assert "pickle" in check(ws, live(packed(Trap())), {SUM: "SKIP"}, code=2)[0]["message"]
    assert not (ws.root / "sprung").exists()


def test_open_r1_with_and_without_a_checker(ws):
    row = {"id": "7", "time_limit": 1.0, "memory_limit": 256.0}
    row["official_tests"] = [{"input": "4\r\n", "output": "YES a\r\n"}]
    check(ws, row, {"print('Yes a')": "AC", "print('YES A')": "WA"})
    row["generated_checker"] = "import sys; print(100 * (int(open(sys.argv[3]).readline()) < 5))"
    row["official_tests"] = [{"input": "", "output": "1"}]
    check(ws, row, {"print('\\n2')": "AC", "print(9)": "WA", "print('x')": "WA"})


def test_human_eval_needs_proof_that_its_tests_ended(ws):
    row = {"task_id": 7, "prompt": "def f(n):\n    'Doubles.'\n", "entry_point": "f"}
    row["test"] = (
        "def check(candidate):\n    assert candidate(1) == 2\n    assert candidate(2) == 4"
    )
    wanted = {
        "    return 2 * n": "AC",
        "    return 2": "WA",
        "    exit(0)": "WA",
        "    import os; os._exit(0)": "WA",
        "    return (": "CE",
        "from __future__ import annotations\ndef f(n: X): return n + n": "AC",
    }
    assert "candidate(2) == 4" in check(ws, row, wanted, "completion")[1]["message"]


def test_a_sample_in_another_language(ws):
    need("gcc")
    ws.write("p.jsonl", lines([{"id": "a", "tests": [{"input": "", "output": "3"}]}]))
    code = '#include <stdio.h>\nint main(void) { puts("3"); }'
    ws.write("s.jsonl", lines([{"task_id": "a", "code": code, "language": "c"}]))
    assert batch(ws)[1]["pass@1"] == 1


@pytest.mark.parametrize(
    "samples",
    [
        {"0": ["print(0)"], "1": ["print(1)", "print(0)"]},
        [{"task_id": 90, "output": ["print(0)"]}, {"task_id": 91, "output": ["print(1)", "1"]}],
        [
            {"question_id": 1, "code_list": ["print(1)", "1"]},
            {"question_id": 0, "code_list": ["print(0)"]},
        ],
    ],
)
def test_the_harnesses_own_files_of_samples(ws, samples):
    rows = ({"input_output": json.dumps({"inputs": [""], "outputs": [n]})} for n in "01")
    ws.write("p.jsonl", lines(rows))
    ws.write("s.json", json.dumps(samples, indent=1))
    assert batch(ws, samples="s.json")[1]["pass@1"] == 0.75
