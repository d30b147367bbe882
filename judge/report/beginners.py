"""Words a result for a beginner, on a page that may give away nothing of the hidden tests.

A program can write anything to stderr. So of a crash only two things are passed on: the name of a
well-known exception, and a line of the student's own source.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from judge.model.results import TestResult
from judge.model.verdict import Verdict

_PYTHON_ERRORS = [
    name for name in vars(builtins) if name.endswith(("Error", "Exception", "Iteration"))
]
_OTHER_ERRORS = """
    ArithmeticException ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException
    IndexOutOfBoundsException NullPointerException NumberFormatException InputMismatchException
    NoSuchElementException ClassCastException ConcurrentModificationException StackOverflowError
    IllegalArgumentException NegativeArraySizeException FormatException NullReferenceException
    IndexOutOfRangeException DivideByZeroException RangeError NoMethodError ArgumentError
    out_of_range invalid_argument bad_alloc length_error
"""
_KNOWN_ERROR = re.compile(rf"\b({'|'.join([*_PYTHON_ERRORS, *_OTHER_ERRORS.split()])})\b")
_PYTHON_FRAME = re.compile(r'(?m)^  File "([^"\n]+)", line (\d{1,6})')
_OTHER_FRAME = re.compile(r"([\w.-]+\.\w+):(\d{1,6})\b")
_SIGNALS = {
    "SIGSEGV": "an invalid memory access",
    "SIGFPE": "an arithmetic error, such as a division by zero",
    "SIGABRT": "an abort, as after a failed assertion",
}
# A clause that names an option or a key of the spec, which only the teacher can change.
_FOR_THE_TEACHER = re.compile(
    r"(?:;|, unless|, or list) (?=[^;\n]*?(?:(?<= )--[a-z]{2}|'[a-z_]+:'|language_limits))[^;\n)]*"
)


class HiddenOutcome(NamedTuple):
    """The hidden tests that ended in the same way."""

    numbers: list[int]
    verdict: Verdict
    crash: str
    """What the exception or the signal was and where, or ""."""
    code: str
    """The line of the student's source at which it happened, or ""."""


def hidden_outcomes(tests: Iterable[TestResult], sources: Mapping[str, str]) -> list[HiddenOutcome]:
    numbers = defaultdict(list)
    for number, test in enumerate(tests, 1):
        crash = _crash_of(test, sources) if test.verdict is Verdict.RE else ("", "")
        numbers[(test.verdict, *crash)].append(number)
    return [HiddenOutcome(own, *outcome) for outcome, own in numbers.items()]


def _crash_of(test: TestResult, sources: Mapping[str, str]) -> tuple[str, str]:
    stderr = test.stderr
    python_frames = _PYTHON_FRAME.findall(stderr)
    if python_frames:  # Python puts the exception and the innermost frame last
        last_traceback = stderr.rpartition('\n  File "')[2]
        unindented = [line for line in last_traceback.split("\n")[1:] if line[:1].strip()]
        error = _KNOWN_ERROR.match("".join(unindented[:1]))
        frames = python_frames[::-1]
    else:
        error = _KNOWN_ERROR.search(stderr)
        frames = _OTHER_FRAME.findall(stderr)
    if error is None and not python_frames:
        return next((words for name, words in _SIGNALS.items() if name in test.message), ""), ""
    what = error[0] if error else "an exception"
    for name, number in frames:
        lines = sources.get(name, "").split("\n")
        if name in sources and 1 <= int(number) <= len(lines):
            place = f" of {name}" if len(sources) > 1 else ""
            return f"{what} on line {int(number)}{place}", lines[int(number) - 1].strip()
    return what, ""


def for_student(message: str) -> str:
    """Returns one of the judge's messages without its advice to the teacher."""
    return _FOR_THE_TEACHER.sub("", message)
