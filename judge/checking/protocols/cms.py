"""The protocol of CMS: the checker prints the points, and writes its message to stderr."""

from typing import BinaryIO, NamedTuple

from judge.checking.protocols.adapter import (
    READ_BYTES,
    Call,
    CheckResult,
    as_message,
    result_for_points,
)
from judge.model.errors import JudgeError
from judge.model.programs import Helper
from judge.sandbox.command import Outcome

_STOCK_MESSAGES = {
    "translate:success": "the output is correct",
    "translate:partial": "the output is partly correct",
    "translate:wrong": "the output is not correct",
}


class Cms(NamedTuple):
    """The adapter for a checker that is called as `checker INPUT ANSWER OUTPUT`."""

    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        args = ("input", "answer", "output", *self.helper.args)
        return Call(args, {"input": data, "answer": answer, "output": output})

    def result(self, outcome: Outcome) -> CheckResult:
        if outcome.exit_code != 0:
            raise JudgeError(f"exited with code {outcome.exit_code}, not 0")
        points = as_message(outcome.stdout.readline(READ_BYTES))
        if not points:
            raise JudgeError("printed no points; is 'cms' really its protocol?")
        message = as_message(outcome.stderr).partition("\n")[0]
        message = _STOCK_MESSAGES.get(message.strip(), message)
        result = result_for_points(points, self.helper.full_points, message)
        if not message and result.share < 1:
            return result._replace(message=f"scored {points}")
        return result

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 0
