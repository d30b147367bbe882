"""`batch` against harnesses with no sandbox, and how it grows with the samples."""

import json
import os
import random
import shutil
import sys

from benchmarks.bench import ROOT, Bench, Words, environment, show

SAMPLES_EACH = 10
CODE = """import sys
from collections import Counter

def main():
    n = int(input())
    values = list(map(int, sys.stdin.readline().split()))
    print(max(Counter(values).values()) + sum(sorted(values)[: n // 2]){})

main()
"""


def write_set(bench: Bench, samples: int) -> Words:
    """Half of the samples are wrong, each first on a test chosen at random."""
    draw = random.Random(samples)
    files = [bench.folder / f"{name}{samples}.jsonl" for name in ("problems", "samples")]
    with files[0].open("w") as rows, files[1].open("w") as lines:
        for name in map(str, range(samples // SAMPLES_EACH)):
            sizes, tests = draw.sample(range(1, 200), draw.randint(10, 20)), []
            for size in sizes:
                values = [draw.randrange(100) for _ in range(size)]
                answer = max(map(values.count, values)) + sum(sorted(values)[: size // 2])
                data = f"{size}\n{' '.join(map(str, values))}\n"
                tests.append({"input": data, "output": f"{answer}\n"})
            row = {"question_id": name, "public_test_cases": json.dumps(tests)}
            print(json.dumps(row), file=rows)
            for number in range(SAMPLES_EACH):
                mistake = f" + (n == {draw.choice(sizes)})" * (number % 2)
                code = f"{CODE.format(mistake)}# {name} {number}\n"
                print(json.dumps({"task_id": name, "code": code}), file=lines)
    return files


def main(bench: Bench) -> None:
    def start_afresh() -> None:
        for name in ("out", "cache"):
            shutil.rmtree(bench.folder / name, ignore_errors=True)

    def ours(files: Words) -> Words:
        return [bench.judge, "batch", *files, "--out", "out", "--json"]

    files, harness = write_set(bench, 2000), ROOT / "benchmarks/programs/fork_once.py"
    commands = {"judge": ours(files), "one fork a sample": ["python3", harness, *files]}
    if clone := os.environ.get("LIVECODEBENCH"):
        python = environment("harness", "numpy", "tqdm") / "python"
        commands["LiveCodeBench"] = [python, harness, *files, clone]
    judge, *others = bench.side_by_side([*commands.values()], 1, start_afresh)
    passed = {json.loads(judge.stdout)["verdicts"]["AC"], *(int(o.stdout) for o in others)}
    if passed != {1000}:
        sys.exit(f"1,000 samples are right, but the counts are {passed}")
    start_afresh()
    runs = dict(zip(commands, (judge, *others), strict=True))
    runs["judge, ten times the samples"] = bench.run(ours(write_set(bench, 20_000)))
    rows = [
        [name, f"{run.seconds:.1f} s", f"{run.seconds / judge.seconds:.2f}", f"{run.peak_mib:.0f}"]
        for name, run in runs.items()
    ]
    show(["2,000 samples", "time", "over the judge's", "MiB"], rows)
