"""Examines a Kattis package's Python programs: their version, and the file that starts them."""

import ast
import re
import warnings
from pathlib import Path

from judge.workspace.discovery import walk

_EXTENSIONS = (".py", ".py2", ".py3")
_PYTHON_2_SHEBANG = rb"#!.*python2"
_PRINT_STATEMENT = rb"(?m)(^|:)[ \t]*print +[^(\s=]"
_SUPPORTS_BOTH_VERSIONS = rb"raw_input *=|= *raw_input\b[^(]|NameError|version"
"""Signs that a program which calls `raw_input` defines it, or checks whether it exists."""
_NEEDS_CPYTHON = rb"(?m)\A#!.*cpython|^[ \t]*(import|from)[ \t]+(numpy|scipy)\b"
_STARTER = "import runpy\n\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)\n"


def python_sources(program: Path) -> list[Path]:
    """Returns the Python files of a program, which is one file or a folder."""
    paths = [program]
    if program.is_dir():
        paths = sorted(program / name for name in walk(program))
    return [path for path in paths if path.suffix in _EXTENSIONS and path.is_file()]


def parses_as_python_3(source: Path) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(source.read_bytes())
        except (SyntaxError, ValueError):
            return False
    return True


def is_python_2(program: Path) -> bool:
    """Says whether a program is marked as Python 2, or cannot be anything else."""
    return any(_is_python_2_source(source) for source in python_sources(program))


def _is_python_2_source(source: Path) -> bool:
    code = source.read_bytes()
    if source.suffix == ".py2" or re.match(_PYTHON_2_SHEBANG, code):
        return True
    if re.search(_PRINT_STATEMENT, code) and not parses_as_python_3(source):
        return True
    return b"raw_input(" in code and not re.search(_SUPPORTS_BOTH_VERSIONS, code)


def needs_cpython(program: Path) -> bool:
    """Says whether a program asks for CPython, or imports a library that PyPy usually lacks."""
    return any(re.search(_NEEDS_CPYTHON, path.read_bytes()) for path in python_sources(program))


def has_main_file(folder: Path) -> bool:
    return any(source.stem.lower() in ("main", "__main__") for source in python_sources(folder))


def add_starter(program: Path, entry_point: str = "") -> None:
    """Gives a program of several Python files a `__main__.py`, if its main file needs naming.

    That starts the stated entry point. With none, and no `main.py`, it starts the first file.
    """
    if not program.is_dir():
        return
    modules = [_module_name(str(path.relative_to(program))) for path in python_sources(program)]
    stated = entry_point.removesuffix(".py").replace("/", ".")
    if len(modules) < 2 or stated == "__main__":
        return
    if stated in modules:
        module = stated
    elif has_main_file(program):
        return
    else:
        module = modules[0]
    (program / "__main__.py").write_text(_STARTER.format(module=module), "utf-8")


def _module_name(file_name: str) -> str:
    return ".".join(Path(file_name).with_suffix("").parts)
