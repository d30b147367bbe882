"""Puts around a Python sample what its data set's harness would: names, a caller, or the tests.

Whatever goes before the sample is written on one line, so that the line numbers in a traceback
stay close to the sample's own. What goes after it is copied from a file in `programs/`.
"""

import ast
import importlib
import re
import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_PROGRAMS = Path(__file__).parent / "programs"
_SET_STREAMS_ASIDE = (
    "import os as _os, sys as _sys; _given, _out = _sys.stdin.buffer.read(), _os.dup(1); "
    "_os.dup2(2, 1); _sys.modules['solution'] = _sys.modules[__name__]; __name__ = 'solution'"
)
"""Keeps the input in `_given` and the real stdout in `_out`, and sends the sample's printing to
stderr. It also renames the module, so that the sample's `__main__` block does not run."""
_RAISE_LIMITS = (
    "__import__('sys').setrecursionlimit(600000); "
    "getattr(__import__('sys'), 'set_int_max_str_digits', abs)(0)"
)
_FUTURE_IMPORT = re.compile(r"(?m)^from __future__ import (\([^)]*\))?.*\n")
_BARE_NAME = re.compile(r"(?<![.\w])[A-Za-z]\w*")
"""A name that is not an attribute."""
_STAR_IMPORTED = (
    "typing string re datetime collections heapq bisect copy math random statistics itertools "
    "functools operator io sys json"
)
"""The modules whose names LiveCodeBench gives to samples. Those of APPS and TACO are among them."""


@cache
def _import_statements() -> Mapping[str, str]:
    """Returns the statement that provides each free name. Of two modules, the later one wins."""
    statements = {}
    for module in _STAR_IMPORTED.split():
        for name in _public_names(module):
            statements[name] = f"from {module} import {name}"
    for name in _public_names("builtins"):  # `pow` must stay Python's own, and not be math's
        statements.pop(name, None)
    for module in (*_STAR_IMPORTED.split(), "time", "fractions"):
        statements[module] = f"import {module}"
    statements["np"] = "import numpy as np"
    return statements


def _public_names(module: str) -> list[str]:
    """Returns the names that `from module import *` gives."""
    names = vars(importlib.import_module(module))
    return names.get("__all__") or [name for name in names if not name.startswith("_")]


def _prepend(line: str, code: str) -> str:
    """Puts a line at the top of the code, but after any `from __future__`, which must be first."""
    start = max((match.end() for match in _FUTURE_IMPORT.finditer(code)), default=0)
    return f"{code[:start]}{line}\n{code[start:]}"


def with_usual_names(code: str, function: str = "") -> str:
    """Imports those of the harnesses' free names that the code mentions, and raises its limits.

    `function` is the name of the function that the sample is meant to define, if there is one.
    """
    names = set(_BARE_NAME.findall(code))
    uses_numpy = re.search(r"\bnp\.[a-z]", code) and not re.search(r"\bnp\s*=", code)
    if not uses_numpy:
        names.discard("np")
    if not re.search(rf"\bdef\s+{re.escape(function)}\b", code):
        names.discard(function)  # or the library's `gcd` would answer for the sample
    statements = _import_statements()
    imports = [statements[name] for name in sorted(names) if name in statements]
    return _prepend("; ".join([_RAISE_LIMITS, *imports]), code)


def with_returns_as_exits(code: str) -> str:
    """Replaces each bare `return` outside a function by `raise SystemExit`.

    APPS runs a program inside a function, so its own solutions use `return` to exit.
    """
    if "return" not in code:
        return code
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
    lines = code.encode().splitlines(keepends=True)  # `ast` counts columns in bytes
    for row, column in sorted(_returns_outside_functions(tree), reverse=True):
        line = lines[row]
        lines[row] = line[:column] + b"raise SystemExit" + line[column + len("return") :]
    return b"".join(lines).decode()


def _returns_outside_functions(tree: ast.AST) -> list[tuple[int, int]]:
    """Returns the line and the column, both from 0, of each such `return` without a value."""
    places = []
    unvisited = [tree]
    while unvisited:
        node = unvisited.pop()
        if isinstance(node, ast.Return) and node.value is None:
            places.append((node.lineno - 1, node.col_offset))
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            unvisited.extend(ast.iter_child_nodes(node))
    return places


@cache
def _program(name: str) -> str:
    """Returns the code of a file in `programs/`, without its docstring."""
    source = (_PROGRAMS / f"{name}.py").read_text(encoding="utf-8")
    _, _, code = source.partition('"""\n\n')
    return code


def with_caller(code: str, function: str, *, has_number_keys: bool) -> str:
    """Returns a program that reads a list of arguments as JSON, and prints the result as JSON.

    With `has_number_keys`, a first argument such as {"1": 2} is passed as {1: 2}, as in APPS.
    """
    call = f"_call(globals(), {function!r}, {has_number_keys}, _given, _out)"
    return f"{_prepend(_SET_STREAMS_ASIDE, code)}\n\n{_program('caller')}\n{call}\n"


def with_tests(prompt: str, completion: str, tests: str, function: str) -> str:
    """Returns a program that prints its input only if the tests' `check` has run to its end.

    A sample that simply exits with 0 therefore prints nothing, and fails.
    """
    futures = "".join(match[0] for match in _FUTURE_IMPORT.finditer(completion))
    code = futures + prompt + _FUTURE_IMPORT.sub("", completion)
    call = f"_prove(lambda: check({function}), _given, _out)"
    return f"{_prepend(_SET_STREAMS_ASIDE, code)}\n{tests}\n\n{_program('prover')}\n{call}\n"


def as_cms_checker(checker: str) -> str:
    """Returns one of open-r1's checkers as a program that prints 1 or 0."""
    return f"{_program('open_r1')}\nmain({checker!r})\n"
