"""The slower ways to compare 50 MB against plain tokens."""

import random

from benchmarks.bench import Bench, show

COPY = "import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)\n"
LINES = 500_000


def main(bench: Bench) -> None:
    draw = random.Random(1)
    rows = [[draw.uniform(1, 9) for _ in range(10)] for _ in range(LINES)]
    answer = [" ".join(f"{each:.7f}" for each in row) for row in rows]
    outputs = {  # each is the input of a program that copies it
        "spaced": [f"{line} " for line in answer],
        "near": [" ".join(f"{each + 2e-7:.7f}" for each in row) for row in rows],
        "shuffled": draw.sample(answer, LINES),
    }
    for name, lines in outputs.items():
        bench.write(f"{name}/1.in", "\n".join(lines) + "\n")
        bench.write(f"{name}/1.out", "\n".join(answer) + "\n")
    cases = {
        "tokens, spaced otherwise": "spaced",
        "the same with a tolerance": "spaced --tolerance 1e-6",
        "tokens with a tolerance, every number differs": "near --tolerance 1e-6",
        "lines with a tolerance, every number differs": "near --tolerance 1e-6 --compare lines",
        "unordered lines, shuffled": "shuffled --compare unordered-lines",
    }
    copy = bench.write("copy.py", COPY)
    commands = [[bench.judge, "submit", *words.split(), copy] for words in cases.values()]
    runs = bench.side_by_side(commands, 3)
    show(
        ["50 MB", "time", "over the first"],
        [
            [name, f"{run.seconds:.2f} s", f"{run.seconds / runs[0].seconds:.1f}"]
            for name, run in zip(cases, runs, strict=True)
        ],
    )
