"""Finds what a program may load that its bundle does not hold.

Building the bundle shows only what a compiler misses. This reads the sources for the rest:
modules that are loaded at run time, headers that are only tested for, and data files.
"""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.languages.language import Language
from judge.languages.named_files import UP, unconditional, without_comments
from judge.languages.sources import Sources
from judge.workspace.discovery import files_near

_STRING = r"""(["'`])([^"'`\n\0]{1,200})\1"""
_LOADING_WORD = (
    r"\b(?:require(?:_relative|_once)?|include(?:_once)?|import|from|(?:auto)?load"
    r"|dofile|forName)\b"
)
# Matches `require(name)` and `require "lib/#{name}"`, but not `require("fs")` or `json.load(f)`.
_COMPUTED_LOAD = r"""(?x)
    (?<![.\w$>])                                 # not a method or a variable
    (?: require(?:_relative|_once)? | include(?:_once)? | import(?=\s*\() | load(?=[ ]) )\b
    (?!                                          # not one plain string that ends the statement
        \s*\(?\s* (?: "[^"#$]*" | '[^']*' ) \s* (?: [);#] | $ | if\b | unless\b )
    )
    (?: \s*\( | \s+["'$_] | \s+File )            # but something that can be an argument
"""
_HEADER_TEST = r'__has_(?:include(?:_next)?|embed)\s*\(\s*["<]([^">\n\0]+)'
_INCLUDE = r'(?m)^[ \t]*#[ \t]*(?:include(?:_next)?|import|embed)[ \t]*"([^"\n\0]+)"'
_MACRO_INCLUDE = r"(?m)^[ \t]*#[ \t]*include[ \t]+\w+|__has_include\s*\(\s*\w+\s*\)"
_LONGEST_QUOTE = 60
_PYTHON_IMPORTERS = ("import_module", "__import__")
_PYTHON_LOADERS = ("run_path", "run_module", "spec_from_file_location", "SourceFileLoader")


def omissions(
    sources: Sources, language: Language, folder: Path, io_files: Collection[str | None]
) -> list[str]:
    """Names each thing that the program in `folder` may need, and that cannot be bundled.

    `io_files` are the problem's named input and output, which a site provides.
    """
    omitted: list[str] = []
    for name, content in sources.files.items():
        own_folder = folder / os.path.dirname(name).replace(UP, "..")
        if language.family.is_native:
            omitted += _of_c(content, own_folder, folder, sources)
            # A file that is opened only under `#ifdef LOCAL` is no loss.
            content = re.sub(rb"(?m)^[ \t]*#[ \t]*include.*", b"", unconditional(content))
        elif language.family.is_python:
            if not name.endswith(".py"):
                continue
            omitted += _of_python(content, folder, sources)
        else:
            omitted += _of_other_language(content, folder, language)
        omitted += _named_files(content, (folder, own_folder), io_files)
    return list(dict.fromkeys(omitted))


def _code_lines(content: bytes) -> list[str]:
    """Returns the lines that are not just a comment."""
    lines = content.decode(errors="replace").split("\n")
    return [line for line in lines if not line.lstrip().startswith(("//", "# "))]


def _named_files(
    content: bytes, folders: Collection[Path], io_files: Collection[str | None]
) -> Iterator[str]:
    """Yields the existing files whose names the code has as strings."""
    for line in _code_lines(content):
        for _, text in re.findall(_STRING, line):
            if text in io_files or not _may_name_users_file(text):
                continue
            name = text.lstrip("/")  # as in `__DIR__ . "/table.txt"`
            paths = [folder / name for folder in folders] + [Path(text)]
            if any(map(os.path.isfile, paths)):
                yield f"the file {os.path.normpath(name)}"


def _may_name_users_file(text: str) -> bool:
    has_dot_or_slash = re.search(r"\w[./]\w", text) is not None
    return has_dot_or_slash and not text.startswith(("/dev/", "/usr/", "/proc/"))


def _of_c(content: bytes, own_folder: Path, folder: Path, sources: Sources) -> Iterator[str]:
    """Yields the headers that a C file may use, and that are not among the sources."""
    code = without_comments(content).decode(errors="replace")
    for directive in re.findall(_MACRO_INCLUDE, code):
        yield f"the header that a macro names in '{directive.strip()}'"
    for header in re.findall(_HEADER_TEST, code) + re.findall(_INCLUDE, code):
        for path in (own_folder / header, folder / header):
            copy = os.path.relpath(path, folder).replace("../", f"{UP}/")
            if os.path.isfile(path) and copy not in sources.files:
                yield f"the header {header}"


def _of_python(content: bytes, folder: Path, sources: Sources) -> Iterator[str]:
    """Yields the modules that a Python file may load, and that are not among the sources."""
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError):
        yield "any modules that it imports by other means, as its syntax could not be read"
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _loads_computed_module(node):
            argument = ast.unparse(node.args[0])[:_LONGEST_QUOTE]
            yield f"the module that is loaded by {_function_name(node)}({argument})"
            continue
        for module in _modules_named_by(node):
            yield from _missing_python_module(module, folder, sources)


def _function_name(call: ast.Call) -> str:
    match call.func:
        case ast.Attribute(attr=name) | ast.Name(id=name):
            return name
    return ""


def _loads_computed_module(call: ast.Call) -> bool:
    """Says whether a call loads a module by anything but its absolute name, written out."""
    if not call.args:
        return False
    if _function_name(call) in _PYTHON_IMPORTERS:
        argument = call.args[0]
        return not isinstance(argument, ast.Constant) or str(argument.value).startswith(".")
    return _function_name(call) in _PYTHON_LOADERS


def _modules_named_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Import(names=aliases):
            return [alias.name for alias in aliases]
        case ast.ImportFrom(module=str(package), names=aliases, level=0):
            return [f"{package}.{alias.name}" for alias in aliases]
        case ast.Call(args=[ast.Constant(value=module), *_]):
            if _function_name(node) in _PYTHON_IMPORTERS:
                return [str(module)]
    return []


def _missing_python_module(dotted: str, folder: Path, sources: Sources) -> Iterator[str]:
    """Yields a phrase for this module if the bundle would not have it as its author meant."""
    top = dotted.partition(".")[0]
    is_standard = top in sys.stdlib_module_names or top == "__main__"
    for name in _files_of_module(dotted):
        if name in sources.files or not os.path.isfile(folder / name):
            continue
        if not is_standard:
            yield f"the module {name}"
            return
        if name != sources.name:
            yield f"{name}, as a standard module has that name; rename yours to use it"
            return
    is_bundled = any(name == f"{top}.py" or name.startswith(f"{top}/") for name in sources.files)
    if not (is_bundled or is_standard):
        yield f"the module {top}, which is neither beside it nor in a folder under 'include:'"


def _files_of_module(dotted: str) -> Iterator[str]:
    """Yields the files that importing `a.b` may load: `a.py`, `a/__init__.py`, `a/b.py`, ..."""
    parts = dotted.split(".")
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        yield f"{stem}.py"
        yield f"{stem}/__init__.py"


def _of_other_language(content: bytes, folder: Path, language: Language) -> Iterator[str]:
    """Yields the modules that statements such as `require "./adder"` load."""
    nearby = files_near(folder)
    for line in _code_lines(content):
        if not re.search(_LOADING_WORD, line):
            continue
        modules = []
        for _, text in re.findall(_STRING, line):
            modules += _files_meant_by(text, folder, nearby, language)
        if modules:
            yield f"the file {modules[0]}"
        elif language.family.loads_modules_at_run_time and re.search(_COMPUTED_LOAD, line):
            yield f"the module that is loaded by '{line.strip()[:_LONGEST_QUOTE]}'"


def _files_meant_by(module: str, folder: Path, nearby: list[str], language: Language) -> list[str]:
    """Returns the existing files that a module's name may mean, the likeliest first."""
    endings = ("", *language.extensions, ".json", "/index.js")
    names = [os.path.normpath(module.lstrip("/") + ending) for ending in endings]
    files = [name for name in names if os.path.isfile(folder / name)]
    in_subfolder = tuple(f"/{name}" for name in names)
    files += [path for path in nearby if path.endswith(in_subfolder)]
    if re.match(r"[\w@]", module) and os.path.isdir(folder / "node_modules" / module):
        files.append(f"node_modules/{module}")
    return files
