"""What `audit --fix` makes of the samples and the reference alone; and `judge run` on all."""

import json
import shutil

from benchmarks.bench import ROOT, Bench, show


def main(bench: Bench) -> None:
    rows = []
    for problem in ("puyo-11559", "board-link"):
        for part, kept in (
            ("problems", "*.*"),
            ("solutions", "reference.*"),
            ("testcases", "sample*"),
        ):
            for path in (ROOT / part / problem).glob(kept):
                bench.write(f"{part}/{problem}/{path.name}", path.read_text())
        seconds = bench.run([bench.judge, "audit", problem, "--fix"]).seconds
        wrong = sorted((ROOT / "solutions" / problem).glob("wrong_*"))
        judged = bench.run([bench.judge, "submit", problem, *wrong, "--json"], codes=(1,))
        results = json.loads(judged.stdout)["results"]
        missed = [each["solution"] for each in results if each["verdict"] == "AC"]
        rejected = f"{len(wrong) - len(missed)}/{len(wrong)}"
        rows.append(
            [problem, f"{seconds:.0f} s", len(results[0]["tests"]), rejected, " ".join(missed)]
        )
    show(["problem", "audit --fix", "tests", "wrong solutions rejected", "missed"], rows)

    for part in ("problems", "solutions", "testcases"):
        shutil.copytree(ROOT / part, bench.folder / "all" / part)
    everything = [bench.judge, "-C", "all", "run"]
    bench.run(everything)
    first_two, all_six = bench.side_by_side(
        [[*everything, "puyo-11559", "board-link"], everything], 3
    )
    print(f"judge run: {first_two.seconds:.1f} s for two problems, {all_six.seconds:.1f} s for six")
