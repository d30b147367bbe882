"""Writes an input format out as a Python program that needs nothing but the standard library.

The program is the judge's own validation code with the parsed format, so the two cannot disagree.
"""

import ast
import inspect
from collections.abc import Mapping
from typing import Any

from judge.format.syntax import expression, rules
from judge.format.syntax import tree as syntax
from judge.format.syntax.tree import Format, Place
from judge.format.validate import line_reader, pieces
from judge.format.validate import validator as validate
from judge.model.text import shorten
from judge.model.units import count_of

_START = '''"""Checks an input against its format: exits with 42 if it is valid, and 43 if not."""

from __future__ import annotations

import sys
'''
_END = """
try:
    data = sys.stdin.buffer.read()
    for name in filter(FORMATS.__contains__, ["", *sys.argv[1:]]):
        validate(FORMATS[name], data)
except InvalidInputError as error:
    print(error, file=sys.stderr)
    sys.exit(43)
sys.exit(42)
"""


def _is_needed(statement: ast.stmt) -> bool:
    """Says whether to keep it. Python 3.8 could not evaluate the aliases of types."""
    match statement:
        case ast.ImportFrom(str(module)):
            return not module.startswith("judge")
        case ast.Assign([ast.Name(name)]):
            return name.isupper()
    return not isinstance(statement, ast.Expr)


def _written(value: Any) -> str:
    if isinstance(value, Place):
        return "None"
    if isinstance(value, frozenset):
        return f"frozenset({sorted(value)!a})"
    if isinstance(value, tuple):
        parts = "".join(f"{_written(each)}, " for each in value)
        return f"{type(value).__name__ if hasattr(value, '_fields') else ''}({parts})"
    return ascii(value)


def validator_source(format: Format, narrowed: Mapping[str, Format] | None = None) -> str:
    """Takes further formats, each under the argument that asks for it."""
    modules = expression, syntax, rules, pieces, line_reader, validate
    parts: tuple[Any, ...] = (shorten, count_of, *modules)
    trees = (ast.parse(inspect.getsource(part)) for part in parts)
    code = "\n\n".join(
        ast.unparse(each) for tree in trees for each in tree.body if _is_needed(each)
    )
    formats = {"": format, **(narrowed or {})}.items()
    table = "".join(f"    {name!a}: {_written(each)},\n" for name, each in formats)
    return f"{_START}{code}\n\nFORMATS = {{\n{table}}}\n{_END}"
