"""How checkers and interactors are called, and how their answers are read.

A program that breaks its protocol is the judge's fault: that is a JudgeError, never WA.
"""

import io
import re
from collections.abc import Callable, Mapping
from typing import BinaryIO, NamedTuple, Protocol

from judge.model.errors import JudgeError, UnclearCheckerError
from judge.model.programs import Helper
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome

NEXT_PASS = "feedback/nextpass.in"
_LONGEST_MESSAGE = 1000
_VERDICT_WORDS = r"ok\b|wrong (answer|output)|FAIL|points |partially correct \("
_REJECTIONS = (1, 2, 4, 8)
_BARE_NUMBER = r"[-+]?[0-9]*\.?[0-9]+\.?(e[-+]?\d+)?\s*"
_REJECTING_WORDS = r"(?i)(wa|wrong|incorrect|rejected)\b|(no|false)\s*$"
_PERCENT = 100
_CMS_MESSAGES = {
    "translate:success": "the output is correct",
    "translate:partial": "the output is partly correct",
    "translate:wrong": "the output is not correct",
}


class CheckResult(NamedTuple):
    verdict: Verdict
    message: str = ""
    share: float = 0.0
    doubt: str = ""
    """Why the program may have meant something else, for a warning."""
    needs_stderr: bool = False
    """Whether a report file took the words that would tell, so that a run without it says more."""
    handed_on: Mapping[str, bytes] | None = None
    """If it asks for another pass, its feedback files, with the next input in NEXT_PASS."""


class Call(NamedTuple):
    args: tuple[str, ...]
    files: Mapping[str, BinaryIO | None]
    collect: tuple[str, ...] = ()
    stdin: BinaryIO | None = None


class Adapter(Protocol):
    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        """Returns the call of a checker or, if there is no `output`, of an interactor."""

    def result(self, outcome: Outcome) -> CheckResult:
        """Reads a run that ended by itself."""

    def accepts_input(self, exit_code: int) -> bool:
        """Reads an input validator's exit code."""


def adapter_for(helper: Helper) -> Adapter:
    return _ADAPTERS[helper.protocol](helper)


def _text(data: bytes) -> str:
    return shorten(data.strip(), _LONGEST_MESSAGE)


def _with_points(points: str, full_points: float, message: str) -> CheckResult:
    try:
        earned = float(points)
    except ValueError:
        raise JudgeError(f"gave points that are not a number: '{shorten(points)}'") from None
    share = earned / full_points if full_points else 1.0
    if not (earned >= 0 and share <= 1 + 1e-9):
        raise JudgeError(f"gave {points} points, but a test is worth 0 to {full_points:g}")
    if share >= 1 - 1e-9:
        return CheckResult(Verdict.AC, message, 1.0)
    return CheckResult(Verdict.PA if share else Verdict.WA, message, share)


def without_report_file(helper: Helper) -> Helper:
    """Returns a testlib program as it is called to give its verdict on stderr."""
    report = Testlib(helper).report_file
    return helper._replace(args=tuple(each for each in helper.args if each != report))


class Testlib(NamedTuple):
    helper: Helper

    @property
    def report_file(self) -> str | None:
        """Returns the argument that testlib would take for a file to write its verdict to."""
        args = self.helper.args
        plain = (
            word
            for before, word in zip(("", *args), args, strict=False)
            if before not in ("--testset", "--group") and not word.startswith("-")
        )
        name = next(plain, "")
        inside = re.fullmatch(r"(\./)?\w[^/]*", name) and name not in ("input", "output", "answer")
        return name if inside else None

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        args = ("input", "output", "answer", *self.helper.args)
        report = tuple(filter(None, [self.report_file]))
        if output is None:
            return Call(args, {"input": data, "answer": answer}, collect=("output", *report))
        return Call(args, {"input": data, "output": output, "answer": answer}, collect=report)

    def result(self, outcome: Outcome) -> CheckResult:
        printed = _text(outcome.stdout.read(4 * _LONGEST_MESSAGE))
        file = outcome.files.get(self.report_file or "")
        report = _report_as_words(file.read(1 << 16), outcome.exit_code) if file else ""
        said = "\n".join(filter(None, [report, outcome.stderr.decode(errors="replace")])) or printed
        if file and not re.match(_VERDICT_WORDS, report):
            doubt = "writes a report file, where _pc(n) looks like exit code n; add -appes to args"
            try:
                result = self._read(said, outcome.exit_code)
            except JudgeError as error:
                result = CheckResult(Verdict.JE, f"{self.helper.path.name} {error}\n{said}")
            return result._replace(doubt=doubt, needs_stderr=True)
        result = self._read(said, outcome.exit_code)
        if outcome.exit_code == 0:
            return result._replace(doubt=self._doubt_about_acceptance(printed, said))
        return result

    def _doubt_about_acceptance(self, printed: str, said: str) -> str:
        """Returns why a checker that exited with 0 may not have meant to accept the output.

        Such a checker was probably written for another protocol. Unless the user has stated the
        protocol, guessing AC could be wrong, so this raises UnclearCheckerError.
        """
        first_line = printed.partition("\n")[0]
        if re.fullmatch(_BARE_NUMBER, first_line):
            number = float(first_line)
            is_unclear = 0 <= number <= max(1, self.helper.full_points) or number == _PERCENT
            doubt = (
                "only prints a number and exits with 0, which to testlib means AC; "
                "if that number is the score, give it 'protocol: cms' (--protocol cms)"
            )
        elif re.match(_REJECTING_WORDS, first_line or said):
            is_unclear = True
            doubt = (
                "calls an output wrong but exits with 0, which to testlib means AC; "
                "make it exit with 1"
            )
        else:
            return ""
        if is_unclear and not self.helper.is_protocol_stated:
            raise UnclearCheckerError(f"{doubt}. If it does mean AC, give it 'protocol: testlib'")
        return doubt

    def _read(self, said: str, exit_code: int) -> CheckResult:
        message = _text(said.encode())
        full_points = self.helper.full_points
        if (partial := _partial_points(said, exit_code)) is not None:
            return _with_points(partial, 100 if full_points == 1 else full_points, message)
        if exit_code == 0:
            return CheckResult(Verdict.AC, message, 1.0)
        if exit_code in _REJECTIONS:
            if re.match(r"(?i)usage:", said):
                raise JudgeError("printed its usage; it is called with INPUT OUTPUT ANSWER")
            return CheckResult(Verdict.WA, message or "rejected, with no message")
        if exit_code == 7:
            points = re.findall(r"(?m)^points\s+(\S+)", said) or re.findall(r"points (\d\S*)", said)
            if points:
                return _with_points(points[-1], full_points, message)
            raise JudgeError("exited with code 7, but did not print 'points X'")
        hint = "; does it need 'protocol: kattis'?" if exit_code in (42, 43) else ""
        raise JudgeError(f"exited with code {exit_code}{hint}")

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 0


def _partial_points(said: str, exit_code: int) -> str | None:
    """Finds the n of testlib's `_pc(n)`. Its exit code is n, which collides with the others."""
    for found in re.finditer(r"partially correct \((\d{1,9})\)|wrong (?:answer|output)", said):
        before = said[: found.start()]
        if not found[1]:
            if exit_code in (1, 2):
                return None  # what follows may be the solution's own words
        elif exit_code in _REJECTIONS:
            if int(found[1]) == exit_code and (exit_code > 2 or before[-1:] in "\n"):
                return found[1]
        elif (exit_code - int(found[1])) % 256 in (0, 50) or not before.strip():
            return found[1]
    return None


def _report_as_words(report: bytes, exit_code: int) -> str:
    """Returns what testlib would have printed on stderr, had it been given no report file."""
    text = report.decode(errors="replace").strip()
    if found := re.search(r"(?s)<result\b([^>]*)>(.*)</result>", text):
        from html import unescape

        fields = dict(re.findall(r'(\w+)\s*=\s*"([^"]*)"', found[1]))
        words = {
            "accepted": "ok",
            "partially-correct": f"partially correct ({fields.get('pctype')})",
            "points": f"points {fields.get('points')}",
            "fail": "FAIL",
        }
        return f"{words.get(fields.get('outcome', ''), 'wrong answer')} {unescape(found[2])}"
    if re.match(_VERDICT_WORDS, text):
        return text
    if exit_code == 7 and re.match(r"[0-9.]+(\s|$)", text):
        return f"points {text}"
    return f"partially correct ({exit_code}) {text}" if 8 < exit_code <= 100 else text


class Cms(NamedTuple):
    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        args = ("input", "answer", "output", *self.helper.args)
        return Call(args, {"input": data, "answer": answer, "output": output})

    def result(self, outcome: Outcome) -> CheckResult:
        if outcome.exit_code:
            raise JudgeError(f"exited with code {outcome.exit_code}, not 0")
        points = _text(outcome.stdout.readline(4096))
        message = _text(outcome.stderr).partition("\n")[0]
        message = _CMS_MESSAGES.get(message.strip(), message)
        result = _with_points(points, self.helper.full_points, message)
        return (
            result if message or result.share == 1 else result._replace(message=f"scored {points}")
        )

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 0


class Kattis(NamedTuple):
    helper: Helper

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        names = ("judgemessage", "teammessage", "score", "score_multiplier")
        wanted = (NEXT_PASS, *(f"feedback/{name}.txt" for name in names))
        kept = {name: io.BytesIO(each) for name, each in (self.helper.feedback or {}).items()}
        return Call(
            ("input", "answer", "feedback/", *self.helper.args),
            {"input": data, "answer": answer, "feedback": None, **kept},
            collect=wanted if self.helper.feedback is None else ("feedback/",),
            stdin=output,
        )

    def result(self, outcome: Outcome) -> CheckResult:
        if outcome.exit_code not in (42, 43):
            raise JudgeError(f"exited with code {outcome.exit_code}, not 42 or 43")
        if NEXT_PASS in outcome.files:
            if self.helper.feedback is None:
                raise JudgeError("asked for another pass, but the spec has no 'passes:'")
            if outcome.exit_code == 43:
                raise JudgeError("rejected the output, yet asked for another pass")
            kept = {name: file.read() for name, file in outcome.files.items()}
            return CheckResult(Verdict.AC, share=1.0, handed_on=kept)
        feedback = {
            name.removeprefix("feedback/").removesuffix(".txt"): _text(file.read(4096))
            for name, file in outcome.files.items()
            if name.endswith(".txt")
        }
        message = (
            feedback.get("judgemessage") or feedback.get("teammessage") or _text(outcome.stderr)
        )
        scores = [name for name in ("score", "score_multiplier") if name in feedback]
        if len(scores) > 1:
            raise JudgeError("wrote both score.txt and score_multiplier.txt")
        if outcome.exit_code == 43:
            if scores and feedback[scores[0]].strip("0."):
                raise JudgeError("rejected the output, yet gave it a score")
            return CheckResult(Verdict.WA, message or "rejected, with no message")
        if not scores:
            return CheckResult(Verdict.AC, message, 1.0)
        full_points = self.helper.full_points if scores == ["score"] else 1.0
        result = _with_points(feedback[scores[0]], full_points, message)
        # The output was accepted, even if it earned nothing.
        return result._replace(verdict=Verdict.PA) if result.verdict is Verdict.WA else result

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == 42


_ADAPTERS: Mapping[str, Callable[[Helper], Adapter]] = {
    "testlib": Testlib,
    "kattis": Kattis,
    "cms": Cms,
}
