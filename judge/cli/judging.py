"""The body of `run` and `submit`: judges one round, or one on each save, and gives an exit code."""

from collections.abc import Sequence

from judge.cli import exits, report_files
from judge.cli.context import Context
from judge.cli.rounds import JudgingCommand, Round
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict


def judge_and_report(context: Context, command: JudgingCommand) -> int:
    """Runs the command, and returns its exit code. With --watch, it never returns."""
    report_files.check_writable(context.args)
    if context.args.watch:
        from judge.cli.watch import keep_judging

        keep_judging(context, command)
    only_round = Round(context, command)
    results = only_round.judge(context.progress)
    return only_round.left_out.exit_code(_exit_code(results))


def _exit_code(results: Sequence[SolutionResult]) -> int:
    if any(result.verdict is Verdict.JE for result in results):
        return exits.JUDGE_ERROR
    if all(result.ok for result in results):
        return exits.OK
    return exits.UNEXPECTED
