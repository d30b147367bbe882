"""The protocol of the ICPC/Kattis format: exit codes 42 and 43, and a folder of feedback files."""

import io
from typing import BinaryIO, NamedTuple

from judge.checking.protocols.adapter import (
    NO_MESSAGE,
    READ_BYTES,
    Call,
    CheckResult,
    as_message,
    result_for_points,
)
from judge.model.errors import JudgeError
from judge.model.programs import Helper
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome

ACCEPTED, REJECTED = 42, 43
NEXT_PASS = "feedback/nextpass.in"
"""The file in which a checker asks for another pass, and gives its input."""

_FEEDBACK = "feedback/"
_JUDGE_MESSAGE = "feedback/judgemessage.txt"
_TEAM_MESSAGE = "feedback/teammessage.txt"
_SCORE = "feedback/score.txt"
_SCORE_MULTIPLIER = "feedback/score_multiplier.txt"
_TEXT_FILES = (_JUDGE_MESSAGE, _TEAM_MESSAGE, _SCORE, _SCORE_MULTIPLIER)


class Kattis(NamedTuple):
    """The adapter for a checker that is called as `checker INPUT ANSWER FEEDBACK/ < OUTPUT`."""

    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        files: dict[str, BinaryIO | None] = {"input": data, "answer": answer, "feedback": None}
        collect: tuple[str, ...] = (NEXT_PASS, *_TEXT_FILES)
        if self.helper.feedback is not None:  # all its files are kept from one pass to the next
            for name, content in self.helper.feedback.items():
                files[name] = io.BytesIO(content)
            collect = (_FEEDBACK,)
        args = ("input", "answer", _FEEDBACK, *self.helper.args)
        return Call(args, files, collect, stdin=output)

    def result(self, outcome: Outcome) -> CheckResult:
        if outcome.exit_code not in (ACCEPTED, REJECTED):
            raise JudgeError(f"exited with code {outcome.exit_code}, not 42 or 43")
        if NEXT_PASS in outcome.files:
            return self._next_pass(outcome)
        texts = {
            name: as_message(outcome.files[name].read(READ_BYTES))
            for name in _TEXT_FILES
            if name in outcome.files
        }
        if _SCORE in texts and _SCORE_MULTIPLIER in texts:
            raise JudgeError("wrote both score.txt and score_multiplier.txt")
        message = texts.get(_JUDGE_MESSAGE) or texts.get(_TEAM_MESSAGE)
        message = message or as_message(outcome.stderr)
        points = texts.get(_SCORE, texts.get(_SCORE_MULTIPLIER))
        if outcome.exit_code == REJECTED:
            return _rejection(points, message)
        full_points = self.helper.full_points if _SCORE in texts else 1.0
        return _acceptance(points, full_points, message)

    def _next_pass(self, outcome: Outcome) -> CheckResult:
        if self.helper.feedback is None:
            raise JudgeError("asked for another pass, but the spec has no 'passes:'")
        if outcome.exit_code == REJECTED:
            raise JudgeError("rejected the output, yet asked for another pass")
        feedback = {name: file.read() for name, file in outcome.files.items()}
        return CheckResult(Verdict.AC, share=1.0, handed_on=feedback)

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == ACCEPTED


def _rejection(points: str | None, message: str) -> CheckResult:
    if points and points.strip("0."):
        raise JudgeError("rejected the output, yet gave it a score")
    return CheckResult(Verdict.WA, message or NO_MESSAGE)


def _acceptance(points: str | None, full_points: float, message: str) -> CheckResult:
    if points is None:
        return CheckResult(Verdict.AC, message, 1.0)
    result = result_for_points(points, full_points, message)
    if result.verdict is Verdict.WA:  # the output was accepted, even though it earned nothing
        return result._replace(verdict=Verdict.PA)
    return result
