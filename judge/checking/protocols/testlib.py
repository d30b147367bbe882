"""The protocol of testlib.h: the exit code is the verdict, and stderr holds the message.

Two things complicate it. `_pc(n)`, for partial points, exits with n, which may look like any other
verdict unless stderr says "partially correct (n)". And a checker that is given the name of a report
file writes its message there instead, without those words.
"""

import re
from typing import BinaryIO, NamedTuple

from judge.checking.protocols import kattis
from judge.checking.protocols.adapter import (
    NO_MESSAGE,
    READ_BYTES,
    Call,
    CheckResult,
    as_message,
    result_for_points,
)
from judge.model.errors import JudgeError, UnclearCheckerError
from judge.model.programs import Helper
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome

_OK, _WRONG_ANSWER, _WRONG_FORMAT, _DIRT, _POINTS, _UNEXPECTED_EOF = 0, 1, 2, 4, 7, 8
_REJECTIONS = (_WRONG_ANSWER, _WRONG_FORMAT, _DIRT, _UNEXPECTED_EOF)
_TESTSYS_OFFSET = 50  # compiled for that system, `_pc(n)` exits with 50 + n
_PERCENT = 100
_REPORT_BYTES = 1 << 16

_FILE_ARGUMENTS = ("input", "output", "answer")
_OPTIONS_WITH_A_VALUE = ("--testset", "--group")
_VERDICT_WORDS = r"ok\b|wrong (answer|output)|FAIL|points |partially correct \("
_BARE_NUMBER = r"[-+]?[0-9]*\.?[0-9]+\.?(e[-+]?\d+)?\s*"
_REJECTING_WORDS = r"(?i)(wa|wrong|incorrect|rejected)\b|(no|false)\s*$"

_PRINTS_A_NUMBER = (
    "only prints a number and exits with 0, which to testlib means AC; "
    "if that number is the score, give it 'protocol: cms' (--protocol cms)"
)
_REJECTS_IN_WORDS = (
    "calls an output wrong but exits with 0, which to testlib means AC; make it exit with 1"
)
_HIDES_PARTIAL_POINTS = (
    "writes a report file, where _pc(n) looks like exit code n; add -appes to args"
)


class Testlib(NamedTuple):
    """The adapter for a checker that is called as `checker INPUT OUTPUT ANSWER [REPORT]`."""

    helper: Helper

    @property
    def report_file(self) -> str | None:
        """Returns the argument that testlib takes for the name of its report file, if any."""
        previous = ""
        for word in self.helper.args:
            if previous not in _OPTIONS_WITH_A_VALUE and not word.startswith("-"):
                is_in_its_folder = re.fullmatch(r"(\./)?\w[^/]*", word) is not None
                return word if is_in_its_folder and word not in _FILE_ARGUMENTS else None
            previous = word
        return None

    def call(self, data: BinaryIO, answer: BinaryIO, output: BinaryIO | None) -> Call:
        args = (*_FILE_ARGUMENTS, *self.helper.args)
        report = (self.report_file,) if self.report_file else ()
        if output is None:  # an interactor writes the output, for a checker to judge
            return Call(args, {"input": data, "answer": answer}, collect=("output", *report))
        return Call(args, {"input": data, "output": output, "answer": answer}, collect=report)

    def result(self, outcome: Outcome) -> CheckResult:
        printed = as_message(outcome.stdout.read(READ_BYTES))
        report = self._report(outcome)
        parts = [report, outcome.stderr.decode(errors="replace")]
        words = "\n".join(part for part in parts if part) or printed
        if report is not None and not re.match(_VERDICT_WORDS, report):
            return self._provisional_result(words, outcome.exit_code)
        result = self._verdict(words, outcome.exit_code)
        if outcome.exit_code == _OK:
            return self._with_doubts(result, printed.partition("\n")[0], words)
        return result

    def accepts_input(self, exit_code: int) -> bool:
        return exit_code == _OK

    def _report(self, outcome: Outcome) -> str | None:
        file = outcome.files.get(self.report_file or "")
        if file is None:
            return None
        return _report_as_words(file.read(_REPORT_BYTES), outcome.exit_code)

    def _provisional_result(self, words: str, exit_code: int) -> CheckResult:
        """Returns the best reading of a report that does not name its verdict."""
        try:
            result = self._verdict(words, exit_code)
        except JudgeError as error:
            result = CheckResult(Verdict.JE, f"{self.helper.path.name} {error}\n{words}")
        return result._replace(doubt=_HIDES_PARTIAL_POINTS, needs_stderr=True)

    def _verdict(self, words: str, exit_code: int) -> CheckResult:
        message = as_message(words.encode())
        full_points = self.helper.full_points
        partial_points = _partial_points(words, exit_code)
        if partial_points is not None:
            scale = _PERCENT if full_points == 1 else full_points
            return result_for_points(partial_points, scale, message)
        if exit_code == _OK:
            return CheckResult(Verdict.AC, message, 1.0)
        if exit_code == _POINTS:
            return result_for_points(_stated_points(words), full_points, message)
        if exit_code in (kattis.ACCEPTED, kattis.REJECTED):
            raise JudgeError(f"exited with code {exit_code}; does it need 'protocol: kattis'?")
        if exit_code not in _REJECTIONS:
            raise JudgeError(f"exited with code {exit_code}")
        if re.match(r"(?i)usage:", words):
            raise JudgeError("printed its usage; it is called with INPUT OUTPUT ANSWER")
        return CheckResult(Verdict.WA, message or NO_MESSAGE)

    def _with_doubts(self, result: CheckResult, first_line: str, words: str) -> CheckResult:
        """Adds a warning to the result of a checker that exited with 0 but may not mean AC.

        If it plainly does not, and the user has not stated the protocol, this raises
        UnclearCheckerError.
        """
        if re.fullmatch(_BARE_NUMBER, first_line):
            number = float(first_line)
            is_full_score = number in (self.helper.full_points, _PERCENT)
            result = result._replace(doubt=_PRINTS_A_NUMBER, may_be_a_score=is_full_score)
            contradicts = not is_full_score and 0 <= number <= max(1, self.helper.full_points)
        elif re.match(_REJECTING_WORDS, first_line or words):
            result = result._replace(doubt=_REJECTS_IN_WORDS)
            contradicts = True
        else:
            return result
        if contradicts and not self.helper.is_protocol_stated:
            advice = "If it does mean AC, give it 'protocol: testlib'"
            raise UnclearCheckerError(f"{result.doubt}. {advice}")
        return result


def without_report_file(helper: Helper) -> Helper:
    """Returns a testlib program without the argument that keeps its verdict off stderr."""
    report = Testlib(helper).report_file
    return helper._replace(args=tuple(word for word in helper.args if word != report))


def _stated_points(words: str) -> str:
    """Returns the X of the last "points X", preferring one that starts a line."""
    found = re.findall(r"(?m)^points\s+(\S+)", words) or re.findall(r"points (\d\S*)", words)
    if not found:
        raise JudgeError("exited with code 7, but did not print 'points X'")
    return str(found[-1])


def _partial_points(words: str, exit_code: int) -> str | None:
    """Returns the n of `_pc(n)`, if the checker's own words say so and the exit code agrees.

    A checker may quote the solution's output, in which a contestant can print the same words.
    """
    for match in re.finditer(r"partially correct \((\d{1,9})\)|wrong (?:answer|output)", words):
        if match[1] is None:
            if exit_code in (_WRONG_ANSWER, _WRONG_FORMAT):
                return None  # a rejection, and what follows may be quoted
        elif _is_genuine(int(match[1]), exit_code, before=words[: match.start()]):
            return match[1]
    return None


def _is_genuine(points: int, exit_code: int, before: str) -> bool:
    """Says whether "partially correct (points)", after the text `before`, is the verdict."""
    if exit_code in (_WRONG_ANSWER, _WRONG_FORMAT):
        starts_a_line = not before or before.endswith("\n")
        return points == exit_code and starts_a_line
    if exit_code in _REJECTIONS:
        return points == exit_code
    return (exit_code - points) % 256 in (0, _TESTSYS_OFFSET) or not before.strip()


def _report_as_words(report: bytes, exit_code: int) -> str:
    """Returns what testlib would have printed on stderr, had it been given no report file."""
    text = report.decode(errors="replace").strip()
    xml = re.search(r"(?s)<result\b([^>]*)>(.*)</result>", text)
    if xml:
        return _xml_as_words(attributes=xml[1], message=xml[2])
    if re.match(_VERDICT_WORDS, text):
        return text
    if exit_code == _POINTS and re.match(r"[0-9.]+(\s|$)", text):
        return f"points {text}"
    if max(_REJECTIONS) < exit_code <= _PERCENT:
        return f"partially correct ({exit_code}) {text}"
    return text


def _xml_as_words(attributes: str, message: str) -> str:
    """Reads the report that the option `-appes` asks for."""
    from html import unescape

    values = dict(re.findall(r'(\w+)\s*=\s*"([^"]*)"', attributes))
    words_by_outcome = {
        "accepted": "ok",
        "partially-correct": f"partially correct ({values.get('pctype')})",
        "points": f"points {values.get('points')}",
        "fail": "FAIL",
    }
    return f"{words_by_outcome.get(values.get('outcome', ''), 'wrong answer')} {unescape(message)}"
