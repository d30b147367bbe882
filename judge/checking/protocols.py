"""How checkers and interactors are called, and how their answers are read.

A program that breaks its protocol is the judge's fault: that is a JudgeError, never WA.
"""

import re
from collections.abc import Mapping
from typing import BinaryIO, NamedTuple, Protocol

from judge.model.errors import JudgeError
from judge.model.problem import Helper
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome

_LONGEST_MESSAGE = 1000


class Ruling(NamedTuple):
    verdict: Verdict
    message: str = ""
    share: float = 0.0


class Call(NamedTuple):
    args: tuple[str, ...]
    files: Mapping[str, BinaryIO | None]
    collect: tuple[str, ...] = ()
    stdin: BinaryIO | None = None


class Adapter(Protocol):
    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        """For a checker; for an interactor if there is no `output`."""

    def ruling(self, outcome: Outcome) -> Ruling:
        """Reads a run that ended by itself."""

    def accepts_input(self, exit_code: int) -> bool:
        """Reads an input validator's exit code."""


def adapter_for(helper: Helper) -> Adapter:
    return Kattis(helper) if helper.protocol == "kattis" else Testlib(helper)


def _text(data: bytes) -> str:
    text = data.decode(errors="backslashreplace").strip()
    return text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…"


def _with_points(points: str, full_points: float, message: str) -> Ruling:
    try:
        share = float(points) / full_points
    except ValueError:
        raise JudgeError(f"gave points that are not a number: '{points[:40]}'") from None
    if not 0 <= share <= 1 + 1e-9:
        raise JudgeError(f"gave {points} points, but a test is worth 0 to {full_points:g}")
    if share >= 1 - 1e-9:
        return Ruling(Verdict.AC, message, 1.0)
    return Ruling(Verdict.PA if share else Verdict.WA, message, share)


class Testlib(NamedTuple):
    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        args = ("input", "output", "answer", *self.helper.args)
        if output is None:
            return Call(args, {"input": data, "answer": answer}, collect=("output",))
        return Call(args, {"input": data, "output": output, "answer": answer})

    def ruling(self, outcome: Outcome) -> Ruling:
        message = _text(outcome.stderr) or _text(outcome.stdout.read(4 * _LONGEST_MESSAGE))
        full_points = self.helper.full_points
        # The exit code of `_pc(n)` is n, which collides with the others.
        if partial := re.match(r"partially correct \((\d+)\)", message):
            return _with_points(partial[1], 100 if full_points == 1 else full_points, message)
        if outcome.exit_code == 0:
            return Ruling(Verdict.AC, message, 1.0)
        if outcome.exit_code in (1, 2, 4, 8):
            return Ruling(Verdict.WA, message or "rejected, with no message")
        if outcome.exit_code == 7:
            said = outcome.stderr.decode(errors="replace") + "\n" + message
            if points := re.search(r"^points\s+(\S+)", said, re.MULTILINE):
                return _with_points(points[1], full_points, message)
            raise JudgeError("exited with code 7, but did not print 'points X'")
        raise JudgeError(f"exited with code {outcome.exit_code}")

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 0


class Kattis(NamedTuple):
    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        names = ("judgemessage", "teammessage", "score", "score_multiplier")
        return Call(
            ("input", "answer", "feedback/", *self.helper.args),
            {"input": data, "answer": answer, "feedback": None},
            collect=("feedback/nextpass.in", *(f"feedback/{name}.txt" for name in names)),
            stdin=output,
        )

    def ruling(self, outcome: Outcome) -> Ruling:
        if outcome.exit_code not in (42, 43):
            raise JudgeError(f"exited with code {outcome.exit_code}, not 42 or 43")
        feedback = {
            name.removeprefix("feedback/").removesuffix(".txt"): _text(file.read(4096))
            for name, file in outcome.files.items()
        }
        if "nextpass.in" in feedback:
            raise JudgeError("asked for another pass; multi-pass problems are not supported")
        message = (
            feedback.get("judgemessage") or feedback.get("teammessage") or _text(outcome.stderr)
        )
        scores = [name for name in ("score", "score_multiplier") if name in feedback]
        if len(scores) > 1:
            raise JudgeError("wrote both score.txt and score_multiplier.txt")
        if outcome.exit_code == 43:
            if scores and feedback[scores[0]].strip("0."):
                raise JudgeError("rejected the output, yet gave it a score")
            return Ruling(Verdict.WA, message or "rejected, with no message")
        if not scores:
            return Ruling(Verdict.AC, message, 1.0)
        full_points = self.helper.full_points if scores == ["score"] else 1.0
        ruling = _with_points(feedback[scores[0]], full_points, message)
        # The output was accepted, even if it earned nothing.
        return ruling._replace(verdict=Verdict.PA) if ruling.verdict is Verdict.WA else ruling

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 42
