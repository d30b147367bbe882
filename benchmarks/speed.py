"""Whole commands against online-judge-tools, with a bare shell loop as the floor."""

import itertools
import time

from benchmarks.bench import SUM, Bench, Words, environment, show

CPP = """#include <bits/stdc++.h>
int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }
"""
BUILD = "g++ -O2 -std=gnu++20 -o sum sum.cpp"
LINE = "123456789 " * 9 + "123456789"


def shell_loop(folder: str, program: str) -> str:
    """Two at a time, with no limits, no sandbox and no comparison."""
    half = f'(for test in {folder}/*[{{}}].in; do {program} < "$test" > /dev/null; done)'
    return f"{half.format('02468')} & {half.format('13579')}; wait"


def wait_for_header(bench: Bench) -> None:
    deadline = time.monotonic() + 120
    while all("draft-" in str(path) for path in bench.folder.glob("cache/**/*.gch")):
        if time.monotonic() > deadline:
            raise SystemExit("no precompiled header was made")
        time.sleep(0.2)


def main(bench: Bench) -> None:
    oj = environment("peer", "online-judge-tools==11.5.1", "setuptools") / "oj"
    for count in (3, 500, 5000):
        bench.sums(f"t{count}", count)
    bench.write("sum.py", SUM)
    bench.write("sum.cpp", CPP)
    bench.write("flood.py", f'for _ in range(500): print("{LINE} \\n" * 1000, end="")\n')
    bench.write("big/0.in", "\n")
    with bench.write("big/0.out", "").open("w") as answer:
        answer.writelines(itertools.repeat(f"{LINE}\n", 500_000))

    def ours(folder: str, source: str) -> Words:
        return [bench.judge, "submit", folder, source, "-j2"]

    def three_ways(
        folder: str, source: str, program: str, first: str = "", mode: str = ""
    ) -> list[Words]:
        peer = f"{first}{oj} t -j2 -d {folder} -c '{program}' {mode}"
        floor = first + shell_loop(folder, program)
        return [ours(folder, source), ["sh", "-c", peer], ["sh", "-c", floor]]

    edits = itertools.count()

    def edit() -> None:
        bench.write("sum.cpp", f"{CPP}// edit {next(edits)}\n")

    bench.run(["sh", "-c", BUILD])
    bench.run(ours("t3", "sum.py"))
    first_build = bench.run(ours("t3", "sum.cpp"))
    wait_for_header(bench)
    cases = {
        "3 tests, Python": bench.side_by_side(three_ways("t3", "sum.py", "python3 sum.py"), 9),
        "500 tests, Python": bench.side_by_side(three_ways("t500", "sum.py", "python3 sum.py"), 3),
        "500 tests, C++, built": bench.side_by_side(three_ways("t500", "sum.cpp", "./sum"), 5),
        "edit C++, 3 tests": bench.side_by_side(
            three_ways("t3", "sum.cpp", "./sum", f"{BUILD} || exit; "), 3, edit
        ),
        "50 MB of output": bench.side_by_side(
            three_ways("big", "flood.py", "python3 flood.py", mode="-N"), 3
        ),
    }
    rows = [
        [
            name,
            *(f"{each.seconds:.2f} s" for each in (judge, peer, floor)),
            f"{peer.seconds / judge.seconds:.1f}x",
            f"{judge.peak_mib:.0f} / {peer.peak_mib:.0f}",
        ]
        for name, (judge, peer, floor) in cases.items()
    ]
    show(["work", "judge", "oj", "shell loop", "oj / judge", "MiB, judge / oj"], rows)
    few, many = bench.side_by_side([ours("t500", "sum.py"), ours("t5000", "sum.py")], 3)
    print(f"5,000 tests: {many.seconds:.1f} s, {many.seconds / few.seconds:.1f} times 500 tests")
    print(f"first C++ build, before the header is precompiled: {first_build.seconds:.2f} s")
