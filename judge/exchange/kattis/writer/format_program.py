"""Writes an input format out as a Python program that needs nothing but the standard library.

The program holds whole, unchanged copies of the judge's own validation modules, and the parsed
format as a literal, so the two validators cannot disagree. It is a single file, which every judge
that reads Kattis packages can run: at its start, it loads the copies as modules.
"""

from collections.abc import Mapping
from enum import Enum
from importlib import resources
from typing import Any

from judge.format.syntax.position import FormatPosition
from judge.format.syntax.tree import Format

COPIED_MODULES = (
    "judge.format.syntax.expression",
    "judge.format.syntax.tree",
    "judge.format.syntax.rules",
    "judge.format.validate.errors",
    "judge.format.validate.marks",
    "judge.format.validate.numerals",
    "judge.format.validate.pieces",
    "judge.format.validate.line_reader",
    "judge.format.validate.columns",
    "judge.format.validate.edge_reader",
    "judge.format.validate.input_reader",
)
"""The stand-alone modules, which run on Python 3.8. Each imports only those before it."""

_PROGRAM = '''\
"""Checks an input against its format: exits with 42 if it is valid, and 43 if not."""

import re
import sys
import types

MODULES = {{
{modules}}}

for name, source in MODULES.items():
    sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, "exec"), vars(sys.modules[name]))

from judge.format.syntax.expression import Constant, Function, Name, Operation, ValueType
from judge.format.syntax.tree import Edges, Format, Item, ItemKind, Line, OneOf, Repeat
from judge.format.syntax.tree import Require, Total
from judge.format.validate.errors import InvalidInputError
from judge.format.validate.input_reader import InputReader

# The format under "" always applies. Each of the others applies if it is named as an argument.
FORMATS = {{
{formats}}}


def fits_pattern(item, word):
    return re.fullmatch(item.pattern, word) is not None


try:
    data = sys.stdin.buffer.read()
    for name in ["", *sys.argv[1:]]:
        if name in FORMATS:
            InputReader(FORMATS[name], data, fits_pattern).read()
except InvalidInputError as error:
    print(error, file=sys.stderr)
    sys.exit(43)
sys.exit(42)
'''


def validator_source(format: Format, narrowed: Mapping[str, Format] | None = None) -> str:
    """Returns the program. `narrowed` has further formats, by the argument that asks for each."""
    formats = {"": format, **(narrowed or {})}
    return _PROGRAM.format(
        modules="".join(_module_entry(name) for name in COPIED_MODULES),
        formats="".join(f"    {name!a}: {_literal(tree)},\n" for name, tree in formats.items()),
    )


def _module_entry(name: str) -> str:
    """Returns a module's entry in MODULES: its source, as one string literal for each line."""
    package, _, module = name.rpartition(".")
    source = resources.files(package).joinpath(f"{module}.py").read_text(encoding="utf-8")
    lines = "".join(f"        {line!a}\n" for line in source.splitlines(keepends=True))
    return f"    {name!a}: (\n{lines}    ),\n"


def _literal(value: Any) -> str:
    """Returns Python code that builds a part of a parsed format again."""
    if isinstance(value, FormatPosition):
        return "None"  # only errors in the format itself need positions
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, frozenset):
        return f"frozenset({sorted(value)!a})"
    if isinstance(value, tuple):
        class_name = "" if type(value) is tuple else type(value).__name__
        elements = "".join(f"{_literal(element)}, " for element in value)
        return f"{class_name}({elements})"
    return ascii(value)
