"""100,000 exchanges under the judge, against the same two programs joined by plain pipes."""

from benchmarks.bench import Bench, show

PROGRAMS = {
    "py": (
        "for n in range(100_000):\n    print(n, flush=True)\n    assert int(input()) == n\n",
        "for _ in range(100_000):\n    print(input(), flush=True)\n",
    ),
    "c": (
        "#include <stdio.h>\nint main() { int x; for (int n = 0; n < 100000; n++) {"
        ' printf("%d\\n", n); fflush(stdout); if (scanf("%d", &x) != 1 || x != n) return 1; } }',
        "#include <stdio.h>\nint main() { int x; for (int n = 0; n < 100000; n++) {"
        ' if (scanf("%d", &x) != 1) return 1; printf("%d\\n", x); fflush(stdout); } }',
    ),
}


def main(bench: Bench) -> None:
    bench.run(["mkfifo", "back"])
    rows = []
    for language, (interactor, solution) in PROGRAMS.items():
        bench.write(f"{language}/problem.yaml", f"time_limit: 20\ninteractor: i.{language}\n")
        bench.write(f"{language}/1.in", "")
        paths = [
            bench.write(f"{language}/i.{language}", interactor),
            bench.write(f"s.{language}", solution),
        ]
        commands = [f"python3 {path}" for path in paths]
        if language == "c":
            commands = [f"{path}.bin" for path in paths]
            for path in paths:
                bench.run(["gcc", "-O2", path, "-o", f"{path}.bin"])
        judged = [bench.judge, "submit", language, paths[1]]
        bench.run(judged)
        plain = ["sh", "-c", f"{commands[0]} < back | {commands[1]} > back"]
        ours, floor = bench.side_by_side([judged, plain], 7)
        ratio = f"{ours.seconds / floor.seconds:.2f}x"
        rows.append([language, f"{ours.seconds:.2f} s", f"{floor.seconds:.2f} s", ratio])
    show(["programs", "judge submit", "plain pipes", "ratio"], rows)
