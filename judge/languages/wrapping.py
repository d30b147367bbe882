"""Puts around a sample what its data set's harness would: a prompt, free names, or the tests.

The free names are written on one line, so that the line numbers in a traceback stay close to the
sample's own.
"""

import ast
import importlib
import re
import warnings
from collections.abc import Mapping
from functools import cache

from judge.languages.errors import CompileError
from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.problem import Task, Wrapping

_RAISE_LIMITS = (
    "__import__('sys').setrecursionlimit(600000); "
    "getattr(__import__('sys'), 'set_int_max_str_digits', abs)(0)"
)
_FUTURE_IMPORT = re.compile(r"(?m)^from __future__ import (\([^)]*\))?.*\n")
_BARE_NAME = re.compile(r"(?<![.\w])[A-Za-z]\w*")
"""A name that is not an attribute."""
_IMPORT_LINE = re.compile(r"(?m)^(?:#include|import |using ).*\n")
_STAR_IMPORTED = (
    "typing string re datetime collections heapq bisect copy math random statistics itertools "
    "functools operator io sys json"
)
"""The modules whose names LiveCodeBench gives to samples. Those of APPS and TACO are among them."""


def wrapped(sources: Sources, task: Task, language: Language) -> Sources:
    """Returns the sources with their main file wrapped. Raises CompileError."""
    wrapping = task.wrapping
    assert wrapping
    if not is_for(wrapping, language):
        if wrapping.allows_other_languages:
            return sources
        raise CompileError(f"this problem takes only {wrapping.language}")
    code = with_prompt(sources.files[sources.main].decode(errors="replace"), wrapping)
    if wrapping.may_return:
        code = _with_returns_as_exits(code)
    if wrapping.has_usual_names:
        code = _with_usual_names(code, task.function.name if task.function else "")
    if wrapping.tests:
        code = f"{code}\n{wrapping.tests}"
    for pattern, replacement in wrapping.edits:
        code = re.sub(pattern, replacement, code)
    return sources._replace(files={**sources.files, sources.main: code.encode(errors="replace")})


def is_for(wrapping: Wrapping, language: Language) -> bool:
    return wrapping.language == ("python" if language.family.is_python else language.id)


def with_prompt(code: str, wrapping: Wrapping) -> str:
    """Returns a completion after its prompt, or a whole program as the tests can follow it."""
    if not wrapping.prompt:
        return code
    if not (wrapping.whole_if and re.search(wrapping.whole_if, code, re.MULTILINE)):
        futures = "".join(match[0] for match in _FUTURE_IMPORT.finditer(code))
        return futures + wrapping.prompt + _FUTURE_IMPORT.sub("", code)
    for _ in range(wrapping.closed_blocks):
        code = code.rstrip().removesuffix("}")
    imports = _IMPORT_LINE.findall(wrapping.prompt) if wrapping.closed_blocks else []
    return "".join(imports) + code  # the tests rely on the prompt's imports


@cache
def _import_statements() -> Mapping[str, str]:
    """Returns the statement that provides each free name. Of two modules, the later one wins."""
    statements = {}
    for module in _STAR_IMPORTED.split():
        for name in _public_names(module):
            # The sample's Python may be older than the judge's, and lack the name.
            statements[name] = f"import {module} as _; {name} = getattr(_, {name!r}, None)"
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


def _with_usual_names(code: str, function: str) -> str:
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


def _with_returns_as_exits(code: str) -> str:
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
