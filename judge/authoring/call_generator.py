"""Makes a generator for a problem that names a function, from the calls in its tests."""

import re
from pathlib import Path

from judge.checking.literals import parse_value
from judge.model.errors import UsageError
from judge.model.problem import Problem, RequiredFunction
from judge.model.programs import NOWHERE, Helper, Source
from judge.workspace.text import open_test_file

_PROGRAM = Path(__file__).parent / "programs" / "calls.py"
_LONGEST_EXAMPLE_BYTES = 5000
_MOST_EXAMPLES = 200
_NAMES_IN_REPRS = 'inf, nan = float("inf"), float("nan")'


def call_generator(problem: Problem, function: RequiredFunction) -> Helper:
    """Returns a generator of calls that are like the tests' own. Raises UsageError."""
    calls = []
    for test in problem.tests:
        with open_test_file(test.input, problem) as file:
            lines = file.read(_LONGEST_EXAMPLE_BYTES).decode(errors="replace").splitlines()
        calls += [arguments for line in lines if (arguments := _arguments_in(line, function.name))]
    if not calls:
        trouble = f"no test calls {function.name} with plain values, from which to make more calls"
        raise UsageError(trouble, "Give a --generator that prints a call.")
    last_lines = f"{_NAMES_IN_REPRS}\nmain({function.name!a}, {calls[:_MOST_EXAMPLES]!a})\n"
    code = _PROGRAM.read_text(encoding="utf-8") + last_lines
    return Helper(NOWHERE / "calls.py", source=Source(code, "python"))


def _arguments_in(line: str, name: str) -> list[object] | None:
    call = re.fullmatch(rf"{name}\((.*)\)", line.strip())
    try:
        arguments = parse_value(f"[{call[1]}]" if call else line)
    except ValueError:
        return None
    return arguments if isinstance(arguments, list) else None
