"""`judge batch`: scores a model's samples on a data set."""

import argparse
from pathlib import Path
from typing import Any

from judge.app.batch import BatchRequest, batch
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.units import count_of
from judge.report import json_report

EXAMPLES = (
    ("judge batch problems.jsonl samples.jsonl --out results", "judge the samples; give pass@1"),
    ("judge batch test.parquet samples.jsonl --out results --k 1,10", "give pass@10 as well"),
)


def _parse_ks(text: str) -> list[int]:
    """Reads a list such as `1,10`."""
    parse_k = arguments.whole_number(1, 100_000)
    return sorted({parse_k(word) for word in text.replace(" ", "").split(",")})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problems", metavar="PROBLEMS", type=Path, help="JSON Lines, plain or gzipped, or Parquet")
    add(
        "samples",
        metavar="SAMPLES",
        type=Path,
        help="lines of task_id and code, or a set's own shape",
    )
    add("--out", metavar="DIR", type=Path, required=True, help="for results.jsonl and summary.json")
    add("--k", metavar="N,...", type=_parse_ks, default=[1], help="for pass@k (default: 1)")
    add("--all-tests", action="store_true", help="go on after a sample's first failed test")
    add("--from-markdown", action="store_true", help="take a chat answer's last fenced block")
    add("--scheduler", metavar="ADDRESS", help="judge on this Dask cluster")
    arguments.add_shared(parser, "--json", *arguments.OVERRIDES, "-j", "--cold", "--no-sandbox")


def main(context: Context) -> int:
    args = context.args
    if args.scheduler and args.jobs:
        context.warn("-j has no effect with --scheduler: the workers' threads decide")
    request = BatchRequest(
        args.problems,
        args.samples,
        args.out,
        args.k,
        args.scheduler,
        arguments.overrides_from(args),
        args.all_tests,
        args.from_markdown,
    )
    summary: dict[str, Any] = batch(context.session, request, context.options, context.progress)
    context.say(
        _counts_line(summary),
        *(f"{key} {value:.4f}" for key, value in summary.items() if key.startswith("pass@")),
        f"Wrote results.jsonl and summary.json in {context.shown(args.out.resolve())}",
    )
    context.say_json(json_report.document(summary))
    if summary["not_judged"]:
        context.warn(f"not judged, so left out of pass@k: {summary['not_judged']:,}")
    return _exit_code(summary)


def _counts_line(summary: dict[str, Any]) -> str:
    """Returns a line such as `2 samples of 1 problem (HumanEval): 1 AC, 1 WA`."""
    samples = count_of(summary["samples"], "sample")
    problems = count_of(summary["problems"], "problem")
    sets = ", ".join(summary["sets"]) or "no known set"
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in summary["verdicts"].items())
    return f"{samples} of {problems} ({sets}): {verdicts}"


def _exit_code(summary: dict[str, Any]) -> int:
    """Returns success if every sample was judged, however many of them failed."""
    if "JE" in summary["verdicts"]:
        return exits.JUDGE_ERROR
    if summary["not_judged"] or summary["bad_problems"]:
        return exits.BAD_USAGE
    return exits.OK
