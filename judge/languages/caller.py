"""Adds to a solution that is a function the program that calls it, `programs/caller.py`."""

from functools import cache
from pathlib import Path

from judge.languages.errors import CompileError
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.problem import RequiredFunction

_CALLER = Path(__file__).parent / "programs" / "caller.py"
_NAME_IN_BUILD = "caller_.py"


@cache
def _caller_code() -> bytes:
    return _CALLER.read_bytes()


def with_caller(sources: Sources, function: RequiredFunction, language: Language) -> Sources:
    """Returns the sources with the caller as their main file. The solution's own stay as they are.

    Raises CompileError for a language other than Python.
    """
    if not language.family.is_python:
        raise CompileError(f"this problem asks for the Python function {function.name}")
    solution, _ = sources.names
    last_line = f"\n\nmain({solution!a}, **{function._asdict()!a})\n"
    return sources._replace(
        files={**sources.files, _NAME_IN_BUILD: _caller_code() + last_line.encode()},
        main=_NAME_IN_BUILD,
        units=(*sources.units, _NAME_IN_BUILD),
        shown=solution,
        has_grader=True,
        supplied=sources.supplied | {_NAME_IN_BUILD},
    )
