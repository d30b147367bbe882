"""How reliably `judge stress` reaches the least failing input within 10 s, and its throughput."""

import json
import os
import statistics
import sys
from collections.abc import Callable

from benchmarks.bench import ROOT, Bench, Words, show

ARRAY = "n: 1..10^5; a[n]: -10^9..10^9"
READ = "input()\na = list(map(int, input().split()))\n"
KADANE = """best = run = {}
for x in a:
    run = max(x, run + x)
    best = max(best, run)
print(best)"""
TOTAL = "print(sum(a))"
TOTAL_CPP = """#include <iostream>
int main() {
    long long x, sum = 0;
    for (std::cin >> x; std::cin >> x;) sum += x;
    std::cout << sum;
}
"""
ARRAY_BUGS = {
    "all-negative subarray: 1 value": (KADANE.format(0), KADANE.format("-10**18"), 1),
    "32-bit overflow: 3 values": ("print((sum(a) + 2**31) % 2**32 - 2**31)", TOTAL, 3),
    "needs 100 values: 100": ("print(sum(a[:99]))", TOTAL, 100),
}
GENERATE = """import resource, sys
from judge.format.generate.generator import generate
from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.parser import parse_format
from judge.model.problem import Excerpt
format = parse_format(Excerpt(sys.argv[1]))
format.render(generate(format, 1, Wish(LARGEST_SIZE)))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""
SEEDS = 10
OTHER_SEEDS = int(os.environ.get("SEEDS", SEEDS))
"""For the twenty other wrong solutions, which take most of the time."""


def trial(
    bench: Bench, words: Words, good: Callable[[str], bool], seeds: int = SEEDS
) -> tuple[int, list[float]]:
    """On how many seeds a good input came within 10 s, and the times."""
    runs = [
        bench.run([bench.judge, *words, "--json", "--seed", str(seed)], codes=(0, 1))
        for seed in range(1, seeds + 1)
    ]
    inputs = [json.loads(run.stdout).get("input") for run in runs]
    hits = (
        text and good(text) and run.seconds <= 10 for text, run in zip(inputs, runs, strict=True)
    )
    return sum(map(bool, hits)), [run.seconds for run in runs]


def rate(bench: Bench, words: Words) -> float:
    """The median of three searches that find nothing, start and end included."""
    command = [bench.judge, *words, "--json", "--seed", "1", "--seconds", "10"]
    runs = [bench.run(command) for _ in range(3)]
    rates: list[float] = [json.loads(run.stdout)["distinct"] / run.seconds for run in runs]
    return statistics.median(rates)


def row(name: str, hits: int, seconds: list[float]) -> list[str]:
    return [
        name,
        f"{hits}/{len(seconds)}",
        f"{statistics.median(seconds):.1f} s",
        f"{max(seconds):.1f} s",
    ]


def main(bench: Bench) -> None:
    def against(wrong: str, right: str, format: str) -> Words:
        paths = bench.write("wrong.py", READ + wrong), bench.write("right.py", READ + right)
        return ["stress", paths[0], "--against", paths[1], "--format", format]

    rows = []
    for name, (wrong, right, count) in ARRAY_BUGS.items():
        least = lambda text, count=count: len(text.split()) == count + 1  # noqa: E731
        rows.append(row(name, *trial(bench, against(wrong, right, ARRAY), least)))
    for problem in ("puyo-11559", "board-link"):
        for path in sorted((ROOT / "solutions" / problem).glob("wrong_*")):
            words = ["-C", ROOT, "stress", problem, path]
            if path.stem == "wrong_chain_per_group":
                eight = trial(bench, words, lambda text: sum(map(str.isalpha, text)) == 8)
                rows.append(row("Puyo, a chain per group: 8 puyos", *eight))
            else:
                rows.append(row(f"{problem}/{path.stem}", *trial(bench, words, bool, OTHER_SEEDS)))
    show(["case", "seeds within 10 s", "median", "slowest"], rows)

    small = against(TOTAL, TOTAL, "n: 5..10; a[n]: -10^9..10^9")
    compiled = ["stress", bench.write("total.cpp", TOTAL_CPP), *small[2:]]
    twin = bench.write("twin.py", (ROOT / "solutions/puyo-11559/reference.py").read_text())
    puyo = ["-C", ROOT, "stress", "puyo-11559", twin]
    searches = {
        "two Python solutions": small,
        "C++ against Python": compiled,
        "C++ against C++": [*compiled[:3], bench.write("same.cpp", TOTAL_CPP), *compiled[4:]],
        "Puyo, with a generator and a validator": puyo,
    }
    rates = [[name, f"{rate(bench, words):.0f}"] for name, words in searches.items()]
    show(["search", "distinct small inputs a second"], rates)

    graph = "n: 250000..250000, m: 500000..500000\ngraph n m simple connected"
    made = bench.run([sys.executable, "-c", GENERATE, graph])
    print(f"a graph of 500,000 edges takes {made.seconds:.1f} s and {made.stdout.strip()} MiB")

    pairs = "".join(f"{n + 2} {n + 3}\n" for n in range(500_000))
    for name, format, data in (
        ("on one line", "a[10^6]: 1..10^9", "123456789 " * 10**6),
        ("on 500,000 lines", "repeat 500000:\n    l: 1..10^9, r: l..10^9", pairs),
    ):
        bench.write("v/problem.yaml", f"input: |\n  {format}\n")
        files = ["--input", bench.write("in", data), "--output", bench.write("out", "")]
        seconds, mib, _ = bench.run([bench.judge, "add-test", "v", *files])
        print(f"add-test validates a million values {name} in {seconds:.1f} s, {mib:.0f} MiB")
