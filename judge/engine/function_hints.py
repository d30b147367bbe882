"""The hints for a solution that is a function. None of them holds any of a test's data."""

import difflib
import re

from judge.checking.calls import PRINTED_MARK
from judge.model.hints import Hint, HintKind
from judge.model.problem import RequiredFunction
from judge.model.results import TestResult

_DEFINITION = re.compile(r"(?m)^([ \t]*)def +(\w{1,80})")
_FORBIDDEN_USE = re.compile(r"line \d+ uses \w+, which is not allowed here")
_MOST_NAMED = 5


def about_function(function: RequiredFunction, code: str, failure: TestResult) -> Hint | None:
    """Names the mistakes that beginners make with a function as such."""
    text = ""
    if failure.message == f"it does not define {function.name}":
        text = _about_missing(function.name, code)
    elif _FORBIDDEN_USE.fullmatch(failure.message):
        text = failure.message
    elif f"None{PRINTED_MARK}\n" in failure.output and " returned None," in failure.message:
        text = f"{function.name} prints something but returns None; use return in place of print"
    return Hint(HintKind.FUNCTION, text) if text else None


def _about_missing(name: str, code: str) -> str:
    definitions = _DEFINITION.findall(code)
    if not re.search(r"(?m)^class Solution\b", code) and any(
        indent and defined == name for indent, defined in definitions
    ):
        return f"{name} is defined inside something else; start its 'def' at the left margin"
    names = {defined.lower(): defined for _, defined in definitions}
    if name in names.values():
        return f"the definition of {name} failed, or was undone"
    for similar in difflib.get_close_matches(name.lower(), names, n=1):
        return f"the function must be called {name}, but it is called {names[similar]}"
    if names:
        return f"there is no function {name}, only {', '.join(list(names.values())[:_MOST_NAMED])}"
    return f"there is no function {name}; start it with 'def {name}(...):'"
