"""A harness as data sets have them: one fork for a sample, all its tests in it, and no sandbox.

With a third argument, the path of a clone of LiveCodeBench, it runs that harness instead.
"""

import contextlib
import io
import json
import multiprocessing
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def run_tests(code: str, tests: list[dict[str, str]]) -> None:
    program = compile(code, "sample", "exec")
    for test in tests:
        signal.alarm(6)
        sys.stdin = io.StringIO(test["input"])
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(program, {"__name__": "__main__"})
        if printed.getvalue().split() != test["output"].split():
            sys.exit(1)


def passes(code: str, tests: list[dict[str, str]]) -> bool:
    process = multiprocessing.get_context("fork").Process(target=run_tests, args=(code, tests))
    process.start()
    process.join()
    return process.exitcode == 0


def with_live_code_bench(codes: list[str], tests: list[list[dict[str, str]]]) -> int:
    import importlib

    sys.path.insert(0, sys.argv[3])
    harness = importlib.import_module("lcb_runner.evaluation.compute_code_generation_metrics")
    columns = ({f"{key}s": [t[key] for t in own] for key in ("input", "output")} for own in tests)
    problems = [{"input_output": json.dumps(each)} for each in columns]
    results, _ = harness.evaluate_generations(problems, [[c] for c in codes], False, 2)
    return sum(all(test is True for test in own[0]) for own in results.values())


if __name__ == "__main__":
    rows, samples = ([*map(json.loads, Path(p).read_text().splitlines())] for p in sys.argv[1:3])
    by_id = {row["question_id"]: json.loads(row["public_test_cases"]) for row in rows}
    codes, tests = [s["code"] for s in samples], [by_id[s["task_id"]] for s in samples]
    if sys.argv[3:]:
        print(with_live_code_bench(codes, tests))
    else:
        with ProcessPoolExecutor(2) as pool:
            print(sum(pool.map(passes, codes, tests)))
