"""Finds the grader among supplied Python files, and the name under which it imports the solution.

Both follow from the imports that the supplied files cannot satisfy themselves. If `grader.py` says
`import tree`, and there is no `tree.py`, then `grader.py` starts and the solution is `tree.py`.
"""

import ast
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.languages.families.general import Files, is_entry
from judge.languages.named_files import imported_names
from judge.model.errors import JudgeError

_USUALLY_INSTALLED = ("numpy", "scipy")
_IMPORTING_FUNCTIONS = ("import_module", "__import__", "run_module")


class _Import(NamedTuple):
    module: str
    is_required: bool
    """False inside a `try` statement."""


def find_grader(units: Files, solution: Files, is_folder: bool) -> str:
    """Returns the supplied file that starts in the solution's place, or "" if all are libraries."""
    entries = sorted(filter(is_entry, units), key=lambda n: (n.count("/"), n != "__main__.py"))
    if entries:
        return entries[0]
    missing = _missing_modules(units)
    if missing.get("grader.py"):
        return "grader.py"

    solution_modules = {"solution", *map(_top_module, solution)}
    importers = [name for name in units if not solution_modules.isdisjoint(missing[name])]
    if len(importers) > 1:
        raise JudgeError(f"cannot tell which of {', '.join(importers)} to start; name it main.py")
    if importers:
        return importers[0]
    if is_folder:
        return ""

    # A single file can take whatever name is asked for, so any missing module may mean it.
    imported = _imported_modules([*solution.values(), *units.values()])
    candidates = [name for name in units if missing[name] and Path(name).stem not in imported]
    return candidates[0] if len(candidates) == 1 else ""


def module_for_solution(units: Files, grader: str, own_stem: str) -> str:
    """Returns the module that a one-file solution becomes. `own_stem` is its author's name for it.

    That is the one module which is missing. If that leaves a doubt, it is `solution`, or the
    author's name where the grader asks for that instead.
    """
    wanted = _wanted_modules(units)
    if len(wanted) == 1:
        return wanted.pop()
    if "solution" in wanted or f"{own_stem}.py" in units:
        return "solution"
    in_quotes = rb"[\"']%s[\"']" % re.escape(os.fsencode(own_stem))
    if own_stem in wanted or re.search(in_quotes, units[grader]):
        return own_stem
    return "solution"


def _wanted_modules(units: Files) -> set[str]:
    """Returns the missing modules that are required or, if there are none, the optional ones."""
    required, optional = set(), set()
    for missing in _missing_modules(units).values():
        for module, is_required in missing.items():
            if is_required:
                required.add(module)
            else:
                optional.add(module)
    return required or optional


def _top_module(file: str) -> str:
    return Path(file).parts[0].removesuffix(".py")


def _imported_modules(sources: list[bytes]) -> set[str]:
    return {name.partition(".")[0] for source in sources for name in imported_names(source)}


def _missing_modules(units: Files) -> dict[str, dict[str, bool]]:
    """Returns, for each unit, the absent modules that it imports, and whether it requires each."""
    relative_import = ""
    present = {*map(_top_module, units), *sys.stdlib_module_names, *_USUALLY_INSTALLED}
    missing: dict[str, dict[str, bool]] = {name: {} for name in units}
    for name, content in units.items():
        for dotted, is_required in _imports_of(content):
            module = dotted.partition(".")[0]
            if module != relative_import and module not in present:
                missing[name][module] = is_required
    return missing


def _imports_of(source: bytes) -> list[_Import]:
    try:
        return sorted(_imports_below(ast.parse(source), is_required=True))
    except SyntaxError:  # it may be for a newer Python than the judge's
        return [_Import(name, is_required=True) for name in imported_names(source)]


def _imports_below(node: ast.AST, is_required: bool) -> Iterator[_Import]:
    match node:
        case ast.Import(names=aliases):
            yield from (_Import(alias.name, is_required) for alias in aliases)
        case ast.ImportFrom(module=str(module), level=0):
            yield _Import(module, is_required)
        case ast.Call(func=function, args=[ast.Constant(value=str(module)), *_]):
            if ast.unparse(function).endswith(_IMPORTING_FUNCTIONS):
                yield _Import(module, is_required)
        case ast.Try():
            is_required = False
    for child in ast.iter_child_nodes(node):
        yield from _imports_below(child, is_required)
