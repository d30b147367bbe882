"""Grading's rate for each test against that of `submit`, and how it grows with the class."""

from benchmarks.bench import SUM, Bench, show

TESTS = 20


def main(bench: Bench) -> None:
    bench.write("problems/sum/problem.yaml", "")
    bench.sums("testcases/sum", TESTS)
    bench.sums("many", 2000)
    submit = [bench.judge, "submit", "many", bench.write("sum.py", SUM)]
    bench.run(submit)
    rows = []
    for students in (1000, 10_000):
        for number in range(students):  # all different, so that none is found in the build cache
            bench.write(f"class{students}/s{number}/sum.py", f"{SUM}# {students} {number}\n")
        before = bench.run(submit)
        run = bench.run([bench.judge, "grade", f"class{students}", "--out", f"out{students}"])
        submit_rate = 2 * 2000 / (before.seconds + bench.run(submit).seconds)
        rate = students * TESTS / run.seconds
        figures = (
            f"{run.seconds:.0f} s",
            f"{rate:.0f}",
            f"{submit_rate:.0f}",
            f"{rate / submit_rate:.0%}",
        )
        rows.append([f"{students:,}", *figures, f"{run.peak_mib:.0f}"])
    show(["submissions", "time", "tests a second", "submit's", "share", "MiB"], rows)
