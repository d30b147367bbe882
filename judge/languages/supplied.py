"""Says how a solution joins the files that a problem supplies, and which file starts."""

import ast
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.languages.language import Language
from judge.languages.named_files import imported_names
from judge.model.errors import JudgeError

_INSTALLED = ("numpy", "scipy")
_JVM_MAIN = rb"(?m)^[^/*\n]*\b(void|fun)\s+main\s*\("


def is_entry(name: str) -> bool:
    return Path(name).stem.lower() in ("main", "__main__")


def grader_among(
    units: Mapping[str, bytes], own: Mapping[str, bytes], language: Language, is_folder: bool
) -> str:
    """Returns the supplied source that must be started in the solution's place, if there is one.

    A grader names the solution, whereas a library is named by it. `own` holds the solution's files.
    """
    if language.kind == "jvm":
        from judge.languages.jvm import calls_into

        found = [name for name, content in units.items() if re.search(_JVM_MAIN, content)]
        named = (name for name in found if Path(name).stem.lower() in ("main", "grader"))
        return next(named, "") or next((n for n in found if calls_into(units[n], own.values())), "")
    if language.kind != "python":
        return ""
    if entries := sorted(filter(is_entry, units), key=lambda n: (n.count("/"), n != "__main__.py")):
        return entries[0]
    missing = _missing_modules(units)
    if missing.get("grader.py"):
        return "grader.py"
    modules = {"solution", *(Path(name).parts[0].removesuffix(".py") for name in own)}
    found = [name for name in units if not modules.isdisjoint(missing[name])]
    if len(found) > 1:
        raise JudgeError(f"cannot tell which of {', '.join(found)} to start; name it main.py")
    if not (found or is_folder):  # a single file can take whatever name is asked for
        sources = (*own.values(), *units.values())
        used = {name.partition(".")[0] for each in sources for name in imported_names(each)}
        found = [name for name in units if missing[name] and Path(name).stem not in used]
    return found[0] if len(found) == 1 else ""


def name_beside(
    units: Mapping[str, bytes], grader: str, fixed_name: str, own_name: str, language: Language
) -> str:
    """Returns a one-file solution's name in the build.

    That depends on what the supplied `units` ask for, and on the file's own name only where they
    ask for that.
    """
    stem, extension = Path(own_name).stem, Path(fixed_name).suffix
    if language.kind == "python":
        if not grader:
            return fixed_name
        missing = [pair for each in _missing_modules(units).values() for pair in each.items()]
        wanted = {name for name, needed in missing if needed} or {name for name, _ in missing}
        if len(wanted) == 1:
            return f"{wanted.pop()}.py"
        quotes_it = re.search(rb"[\"']%s[\"']" % re.escape(os.fsencode(stem)), units[grader])
        is_asked_for = (stem in wanted or quotes_it) and f"{stem}.py" not in units
        return f"{stem}.py" if is_asked_for and "solution" not in wanted else "solution.py"
    if fixed_name not in units and (language.kind == "jvm" or not any(map(is_entry, units))):
        return fixed_name
    quoted = rb"""["'/]%s(?:\.\w+)?["']|\bmod +%s\b""" % ((re.escape(os.fsencode(stem)),) * 2)
    asked_for = stem + extension not in units and any(re.search(quoted, u) for u in units.values())
    return (stem if asked_for else "solution") + extension


def _missing_modules(units: Mapping[str, bytes]) -> dict[str, dict[str, bool]]:
    """Returns, for each unit, the absent modules that it imports, and whether it needs each."""
    present = {Path(name).parts[0].removesuffix(".py") for name in units}
    present |= {*sys.stdlib_module_names, *_INSTALLED, ""}
    missing = {}
    for name, content in units.items():
        try:
            imports = sorted(_imports(ast.parse(content), True))
        except SyntaxError:  # it may be for a newer Python than the judge's
            imports = [(each, True) for each in imported_names(content)]
        tops = ((module.partition(".")[0], needed) for module, needed in imports)
        missing[name] = {module: needed for module, needed in tops if module not in present}
    return missing


def _imports(node: ast.AST, needed: bool) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Import(names):
            yield from ((each.name, needed) for each in names)
        case ast.ImportFrom(str(module), _, 0):
            yield module, needed
        case ast.Call(function, [ast.Constant(str(module)), *_]):
            if ast.unparse(function).endswith(("import_module", "__import__", "run_module")):
                yield module, needed
    for child in ast.iter_child_nodes(node):
        yield from _imports(child, needed and not isinstance(node, ast.Try))
