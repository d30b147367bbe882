"""Puts around a Python sample what its data set's harness would: names, a caller, or the tests."""

import ast
import importlib
import re
import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path

PRELOADED = "_ast bisect collections copy functools heapq itertools json math random re typing"
"""Imported once for all runs: most samples want some of these, and the syntax check the first."""

_PROGRAMS = Path(__file__).parent / "programs"
# What a sample prints goes to stderr, its main block stays shut, and the real input is set aside.
_ASIDE = (
    "import os as _os, sys as _sys; _given, _out = _sys.stdin.buffer.read(), _os.dup(1); "
    "_os.dup2(2, 1); _sys.modules['solution'] = _sys.modules[__name__]; __name__ = 'solution'"
)
_FUTURE = r"(?m)^from __future__ import (\([^)]*\))?.*\n"
_LIMITS = (
    "__import__('sys').setrecursionlimit(600000); "
    "getattr(__import__('sys'), 'set_int_max_str_digits', abs)(0)"
)
# As in LiveCodeBench, which has those of APPS and TACO too. The later module wins a name.
_STARRED = (
    "typing string re datetime collections heapq bisect copy math random statistics itertools "
    "functools operator io sys json builtins"
)


@cache
def _imports() -> Mapping[str, str]:
    found: dict[str, str] = {}
    for module in _STARRED.split():
        names = vars(importlib.import_module(module))
        public = names.get("__all__") or (name for name in names if not name.startswith("_"))
        found |= {name: f"from {module} import {name}" * (module != "builtins") for name in public}
    whole = {*_STARRED.split(), "time", "fractions"} - {"builtins"}
    return found | {name: f"import {name}" for name in whole} | {"np": "import numpy as np"}


def _after_any_future(line: str, code: str) -> str:
    futures = re.finditer(_FUTURE, code)
    start = max((each.end() for each in futures), default=0)
    return f"{code[:start]}{line}\n{code[start:]}"


def with_usual_names(code: str, function: str = "") -> str:
    """Imports, of the names that those harnesses give for free, the ones that the code has."""
    known, words = _imports(), set(re.findall(r"(?<![.\w])[A-Za-z]\w*", code))
    words -= (
        set() if re.search(r"\bnp\.[a-z]", code) and not re.search(r"\bnp\s*=", code) else {"np"}
    )
    if not re.search(rf"\bdef\s+{re.escape(function)}\b", code):
        words.discard(function)  # or the library's `gcd` would answer for the sample
    lines = filter(None, (known.get(word) for word in sorted(words)))
    return _after_any_future("; ".join([_LIMITS, *lines]), code)


def with_returns_as_exits(code: str) -> str:
    """APPS runs a program inside a function, and its own solutions `return` for `exit()`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            waiting: list[ast.AST] = [ast.parse(code)] if "return" in code else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
    lines, places = code.encode().splitlines(keepends=True), []
    while waiting:
        if isinstance(node := waiting.pop(), ast.Return) and node.value is None:
            places.append((node.lineno - 1, node.col_offset))
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            waiting += ast.iter_child_nodes(node)
    for row, at in sorted(places, reverse=True):
        lines[row] = lines[row][:at] + b"raise SystemExit" + lines[row][at + len("return") :]
    return b"".join(lines).decode()


@cache
def _program(name: str) -> str:
    return (_PROGRAMS / f"{name}.py").read_text(encoding="utf-8").partition('"""\n\n')[2]


def with_caller(code: str, function: str, has_number_keys: bool) -> str:
    """Returns a program that reads a list of arguments as JSON, and prints the result as JSON."""
    call = f"_call(globals(), {function!r}, {has_number_keys}, _given, _out)"
    return f"{_after_any_future(_ASIDE, code)}\n\n{_program('caller')}\n{call}\n"


def with_tests(prompt: str, completion: str, tests: str, function: str) -> str:
    """Returns a program that prints its input only if `check` has run to its end."""
    futures = "".join(each[0] for each in re.finditer(_FUTURE, completion))
    code = futures + prompt + re.sub(_FUTURE, "", completion)
    call = f"_prove(lambda: check({function}), _given, _out)"
    return f"{_after_any_future(_ASIDE, code)}\n{tests}\n\n{_program('prover')}\n{call}\n"


def as_cms_checker(checker: str) -> str:
    """Returns one of open-r1's checkers as a program that prints 1 or 0."""
    return f"{_program('open_r1')}\nmain({checker!r})\n"
