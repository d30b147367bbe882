"""How many of the juries' wrong solutions `stress` and `audit --fix` expose, on real contests.

The problems are listed in contests.yaml. Clone each of its repositories into one folder, at the
listed commit. Then `CONTESTS=folder make bench ONLY=contests` measures the held-out part, and
`CONTESTS=folder python -m benchmarks.contests --help` shows how to measure less, or the other part.
`CONTESTS_KEEP` may name a folder in which the workspaces and the builds are kept between runs.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.bench import Bench, show
from benchmarks.contests_setup import (
    CommandFailedError,
    Judge,
    Prepared,
    fresh_copy,
    prepare,
    read_entries,
    refusal_of,
)

ROWS = {
    1: "stress, as imported, with the validators and a format",
    2: "stress, with the samples and one accepted solution",
    3: "the tests of audit --fix",
}
_STRESS_OUTCOMES = ("valid", "forbidden", "nothing", "error")
_REJECTING_VERDICTS = ("WA", "TLE", "RE", "MLE", "OLE")


def main(bench: Bench) -> None:
    _measure(_parse(["--judge", str(bench.judge)]), bench.folder, bench.env)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.contests", description=__doc__)
    parser.add_argument("problems", nargs="*", help="default: all of the half")
    parser.add_argument("--half", choices=("dev", "held-out"), default="held-out")
    parser.add_argument(
        "--rows",
        type=int,
        nargs="*",
        choices=ROWS,
        default=list(ROWS),
        help="which to measure; with none, the workspaces are only prepared",
    )
    parser.add_argument("--judge", type=Path, default=Path(sys.executable).with_name("judge"))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--audit-seconds", help="default: that of judge audit")
    parser.add_argument("--import-again", action="store_true", help="replace kept workspaces")
    return parser.parse_args(words)


def _measure(options: argparse.Namespace, temporary: Path, env: Mapping[str, str]) -> None:
    folder = Path(os.environ.get("CONTESTS_KEEP") or temporary).resolve()
    judge = Judge(options.judge.absolute(), {**env, "XDG_CACHE_HOME": str(folder / "cache")})
    problems = _prepared_problems(options, folder, judge)
    _show_corpus(problems)
    for row in options.rows:
        print(f"\nRow {row}: {ROWS[row]}", flush=True)
        if row == 3:
            _audit_row(problems, judge, options)
        else:
            _stress_row(problems, judge, options.seed, is_bare=row == 2)


def _prepared_problems(options: argparse.Namespace, folder: Path, judge: Judge) -> list[Prepared]:
    if not os.environ.get("CONTESTS"):
        sys.exit("set CONTESTS to the folder of clones; see benchmarks/contests.py")
    clones = Path(os.environ["CONTESTS"])
    entries = {entry.id: entry for entry in read_entries() if entry.half == options.half}
    if unknown := set(options.problems) - set(entries):
        sys.exit(f"{min(unknown)} is not in the {options.half} half: {', '.join(entries)}")
    problems = []
    for name in options.problems or entries:
        problem = Prepared(name, folder / options.half / name)
        if options.import_again or not problem.verdicts_file.exists():
            try:
                prepare(entries[name], clones, problem, judge)
            except CommandFailedError as error:
                print(f"{name}: LEFT OUT, since it could not be prepared: {error}", flush=True)
                continue
            print(f"{name}: prepared", flush=True)
        problems.append(problem)
    return problems


def _show_corpus(problems: Sequence[Prepared]) -> None:
    verdicts = [verdict for problem in problems for verdict in problem.sample_verdicts().values()]
    usable = sum(len(problem.wrong_solutions()) for problem in problems)
    failing = sum(verdict in _REJECTING_VERDICTS for verdict in verdicts)
    show(
        ["problems", "wrong solutions", "of those, fail a sample", "left out: do not run here"],
        [[len(problems), usable, failing, len(verdicts) - usable]],
    )


def _passing_the_samples(problem: Prepared) -> list[str]:
    """Returns the names of the wrong solutions that only a new input can expose."""
    return [name for name, verdict in problem.sample_verdicts().items() if verdict == "AC"]


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})" if total else ""


def _stress_row(problems: Sequence[Prepared], judge: Judge, seed: str, *, is_bare: bool) -> None:
    outcomes: Counter[str] = Counter()
    hard_outcomes: Counter[str] = Counter()
    for problem in problems:
        workspace = problem.bare if is_bare else problem.imported
        for solution in problem.wrong_solutions():
            started = time.perf_counter()
            try:
                outcome, detail = _stress(problem, workspace, solution, judge, seed)
            except CommandFailedError as error:
                outcome, detail = "error", str(error)
            seconds = time.perf_counter() - started
            print(
                f"{outcome:9} {seconds:3.0f} s {problem.id}/{solution.name}: {detail}", flush=True
            )
            outcomes[outcome] += 1
            if solution.name in _passing_the_samples(problem):
                hard_outcomes[outcome] += 1
    rows = [["all", *_shares(outcomes)], ["that pass the samples", *_shares(hard_outcomes)]]
    show(["wrong solutions", *_STRESS_OUTCOMES], rows)


def _shares(outcomes: Counter[str]) -> list[str]:
    return [_share(outcomes[outcome], outcomes.total()) for outcome in _STRESS_OUTCOMES]


def _stress(
    problem: Prepared, workspace: Path, solution: Path, judge: Judge, seed: str
) -> tuple[str, str]:
    """Returns the outcome of one search, and a few words about it."""
    words = ["stress", problem.id, solution, "--seconds", "10", "--seed", seed]
    result = judge.document(workspace, *words)
    if not result["found"]:
        return "nothing", f"{result['tries']} inputs"
    data = result["input"].encode()
    detail = f"{result['verdict']} on {len(data)} bytes, after {result['tries']} inputs"
    refusal = refusal_of(data, problem, judge)
    if refusal:
        return "forbidden", f"{detail}; {refusal}"
    return "valid", detail


def _audit_row(problems: Sequence[Prepared], judge: Judge, options: argparse.Namespace) -> None:
    rejected = 0
    hard_rejected = 0
    clean = 0
    passing_when_clean: list[str] = []
    for problem in problems:
        if not problem.wrong_solutions():
            continue
        started = time.perf_counter()
        workspace = fresh_copy(problem.setter, problem.folder / "audited")
        is_clean, detail = _audit(problem, workspace, judge, options)
        seconds = time.perf_counter() - started
        passing = _not_rejected(problem, workspace, judge)
        total = len(problem.wrong_solutions())
        print(f"{total - len(passing)} of {total} {seconds:3.0f} s {problem.id}: {detail}")
        for name in passing:
            print(f"  not rejected: {name}")
        sys.stdout.flush()
        rejected += total - len(passing)
        hard_rejected += len(set(_passing_the_samples(problem)) - set(passing))
        if is_clean:
            clean += 1
            passing_when_clean += passing
    everything = sum(len(problem.wrong_solutions()) for problem in problems)
    hard = sum(len(_passing_the_samples(problem)) for problem in problems)
    slow = sum(name.startswith("time_limit_exceeded") for name in passing_when_clean)
    rows = [
        ["wrong solutions rejected", _share(rejected, everything)],
        ["the same, of those that pass the samples", _share(hard_rejected, hard)],
        ["problems called clean", clean],
        ["wrong solutions that pass on those", len(passing_when_clean)],
        ["slow ones among them", slow],
    ]
    show(["measure", "figure"], rows)


def _audit(
    problem: Prepared, workspace: Path, judge: Judge, options: argparse.Namespace
) -> tuple[bool, str]:
    """Runs `audit --fix`. Returns whether it said "clean", and a few words about it."""
    words = ["audit", problem.id, "--fix", "--seed", options.seed]
    if options.audit_seconds:
        words += ["--seconds", options.audit_seconds]
    try:
        report = judge.document(workspace, *words)["problems"][0]
    except CommandFailedError as error:
        return False, f"error, {error}"
    state = "clean" if report["clean"] else "not clean"
    return report["clean"], f"{state}, {len(report['added'])} tests added"


def _not_rejected(problem: Prepared, workspace: Path, judge: Judge) -> list[str]:
    """Returns the names of the wrong solutions that a workspace's tests do not reject."""
    wrong = problem.wrong_solutions()
    try:
        results = judge.document(workspace, "submit", problem.id, *wrong, "--fail-fast")["results"]
    except CommandFailedError as error:
        print(f"{problem.id}: judging failed, so none counts as rejected: {error}")
        return [path.name for path in wrong]
    passing = [result for result in results if result["verdict"] not in _REJECTING_VERDICTS]
    return [Path(result["solution"]).name for result in passing]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _measure(_parse(sys.argv[1:]), Path(scratch), os.environ)
