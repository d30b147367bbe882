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
_COMPUTED_LOAD = (
    r"(?<![.\w$>])(?:require(?:_relative|_once)?|include(?:_once)?|import(?=\s*\()|load(?= ))\b"
    r"""(?!\s*\(?\s*(?:"[^"#$]*"|'[^']*')\s*(?:[);#]|$|if\b|unless\b))(?:\s*\(|\s+["'$_]|\s+File)"""
)
_HEADER_TEST = r'__has_(?:include(?:_next)?|embed)\s*\(\s*["<]([^">\n\0]+)'
_INCLUDE = r'(?m)^[ \t]*#[ \t]*(?:include(?:_next)?|import|embed)[ \t]*"([^"\n\0]+)"'
_MACRO_INCLUDE = r"(?m)^[ \t]*#[ \t]*include[ \t]+\w+|__has_include\s*\(\s*\w+\s*\)"
_PYTHON_IMPORTERS = ("import_module", "__import__")
_PYTHON_LOADERS = ("run_path", "run_module", "spec_from_file_location", "SourceFileLoader")


def omissions(
    sources: Sources, language: Language, folder: Path, io_files: Collection[str | None]
) -> list[str]:
    """Names each thing that the program in `folder` may need, and that cannot be bundled.

    `io_files` are the problem's named input and output, which a site provides.
    """
    found: list[str] = []
    for name, content in sources.files.items():
        own_folder = folder / os.path.dirname(name).replace(UP, "..")
        if language.kind == "c":
            found += _of_c(content, own_folder, folder, sources)
            # A file that is opened only under `#ifdef LOCAL` is no loss.
            content = re.sub(rb"(?m)^[ \t]*#[ \t]*include.*", b"", unconditional(content))
        elif language.kind == "python":
            if not name.endswith(".py"):
                continue
            found += _of_python(content, folder, sources)
        else:
            found += _of_other_language(content, folder, language)
        found += _named_files(content, (folder, own_folder), io_files)
    return list(dict.fromkeys(found))


def _code_lines(content: bytes) -> list[str]:
    lines = content.decode(errors="replace").split("\n")
    return [line for line in lines if not line.lstrip().startswith(("//", "# "))]


def _named_files(
    content: bytes, folders: Collection[Path], io_files: Collection[str | None]
) -> Iterator[str]:
    """Yields the existing files whose names the code has as strings."""
    for line in _code_lines(content):
        for _, text in re.findall(_STRING, line):
            if text in io_files or not re.search(r"\w[./]\w", text) or text.startswith("/dev/"):
                continue
            name = text.lstrip("/")  # as in `__DIR__ . "/table.txt"`
            places = [folder / name for folder in folders] + [Path(text)]
            if any(map(os.path.isfile, places)) and not text.startswith(("/usr/", "/proc/")):
                yield f"the file {os.path.normpath(name)}"


def _of_c(content: bytes, own_folder: Path, folder: Path, sources: Sources) -> Iterator[str]:
    code = without_comments(content).decode(errors="replace")
    for directive in re.findall(_MACRO_INCLUDE, code):
        yield f"the header that a macro names in '{directive.strip()}'"
    for header in re.findall(_HEADER_TEST, code) + re.findall(_INCLUDE, code):
        for path in (own_folder / header, folder / header):
            copy = os.path.relpath(path, folder).replace("../", f"{UP}/")
            if os.path.isfile(path) and copy not in sources.files:
                yield f"the header {header}"


def _of_python(content: bytes, folder: Path, sources: Sources) -> Iterator[str]:
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError):
        yield "any modules that it imports by other means, as its syntax could not be read"
        return
    for node in ast.walk(tree):
        modules = []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and node.args:
            function = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            first = node.args[0]
            is_literal = isinstance(first, ast.Constant) and not str(first.value).startswith(".")
            if function in _PYTHON_IMPORTERS and is_literal:
                modules = [str(ast.literal_eval(first))]
            elif function in _PYTHON_IMPORTERS or function in _PYTHON_LOADERS:
                yield f"the module that is loaded by {function}({ast.unparse(first)[:60]})"
        for module in modules:
            yield from _missing_python_module(module, folder, sources)


def _missing_python_module(dotted: str, folder: Path, sources: Sources) -> Iterator[str]:
    parts = dotted.split(".")
    top = parts[0]
    is_standard = top in sys.stdlib_module_names or top == "__main__"
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        for name in (f"{stem}.py", f"{stem}/__init__.py"):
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


def _of_other_language(content: bytes, folder: Path, language: Language) -> Iterator[str]:
    """Yields the modules that statements such as `require "./adder"` load."""
    nearby = files_near(folder)
    endings = (*language.extensions, ".json", "/index.js")
    for line in _code_lines(content):
        if not re.search(_LOADING_WORD, line):
            continue
        modules: list[str] = []
        for _, text in re.findall(_STRING, line):
            names = [os.path.normpath(text.lstrip("/") + ending) for ending in ("", *endings)]
            modules += (name for name in names if os.path.isfile(folder / name))
            suffixes = tuple(f"/{name}" for name in names)
            modules += (path for path in nearby if path.endswith(suffixes))
            if re.match(r"[\w@]", text) and os.path.isdir(folder / "node_modules" / text):
                modules.append(f"node_modules/{text}")
        if modules:
            yield f"the file {modules[0]}"
        elif language.kind == "script" and re.search(_COMPUTED_LOAD, line):
            yield f"the module that is loaded by '{line.strip()[:60]}'"
