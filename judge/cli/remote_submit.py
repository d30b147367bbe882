"""`judge submit --server`: sends a program to a contest, and prints its verdict."""

from pathlib import Path

from judge.app.remote import ContestClient
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.model.errors import UsageError
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.report.feedback import feedback_lines


def submit_to_server(context: Context) -> int:
    """Sends all the files on the command line as one submission."""
    args = context.args
    _refuse_local_options(context)
    paths = [Path(name) for name in (args.problem, *args.files)]
    client = ContestClient(args.server)
    sent = client.submit(paths, args.label, args.language)
    context.say(context.style.wrap(f"Sent to problem {sent.label} as {sent.language}: {sent.url}"))
    fields = client.wait_for_feedback(sent)
    if not fields["counts"]:
        context.say("This submission does not count for the standings.")
    context.say(*feedback_lines(fields, context.style))
    context.say_json(json_report.document({"submission": sent.id, "url": sent.url, **fields}))
    return exits.OK if fields["verdict"] == Verdict.AC else exits.UNEXPECTED


def _refuse_local_options(context: Context) -> None:
    """Refuses an option such as `--test`, with which the user may not expect a real submission."""
    local = [*arguments.JUDGING, *arguments.SPEC, "--keep"]
    for option in arguments.given_among(context.args, local):
        if option not in ("--json", "--language"):
            raise UsageError(f"{option} cannot be used with --server", "Leave one of them out.")
