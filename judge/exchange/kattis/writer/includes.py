"""Writes a problem's supplied files as the `include/` folder of a Kattis package.

The two differ in how a grader meets a submission. Here the submission is renamed to what the grader
asks for. There it keeps its name, and the grader must bear the name of the language's entry point.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.exchange.files import write_files
from judge.exchange.kattis.names import LANGUAGE_FOLDERS
from judge.exchange.kattis.writer.programs import PROGRAMS, PYTHON_ENTRIES
from judge.exchange.notes import Consequence, Loss, Note
from judge.languages.language import Language, Languages
from judge.languages.supplied import grader_among, name_beside
from judge.workspace.discovery import walk

_Files = dict[str, bytes]

_ALSO_SERVES = {"c": ("cpp",), "jvm": ("java", "kotlin")}
"""The languages that fall back on a folder here, but need their own in a package."""
_JVM_MAIN = rb"\b(void|fun)\s+main\s*\("
_USES_FILE = re.compile(
    r"""
    (?: \#\s*include\s*" | ["']\./ ) (?P<file>[\w.-]+) ["']  # #include "a.h" or require("./a")
    | \bmod \s+ (?P<rust_module>\w+) \s* ;                   # mod a;
    """,
    re.VERBOSE,
)


def write_includes(supplied: Path, languages: Languages, folder: Path) -> list[Note]:
    """Writes a folder for each language, and returns the notes on them."""
    by_language = _files_by_language(supplied)
    notes = _merge_pypy_into_python(by_language)
    python_files = by_language.get("python", by_language.get("default", {}))
    with_driver = _with_python_driver(python_files, languages.by_id["python"])
    if with_driver:
        by_language["python"] = with_driver
    for language, files in by_language.items():
        name = LANGUAGE_FOLDERS.get(language, language)
        if not files and by_language.get("default"):
            feature = f"include/{name} cannot be empty, and include/default takes its place"
            notes.append(Loss(feature, Consequence.SOLUTION_MAY_FAIL))
        for feature in _naming_troubles(name, files):
            notes.append(Loss(feature, Consequence.SOLUTION_MAY_FAIL))
        write_files(folder / name, files)
    return notes


def _files_by_language(supplied: Path) -> dict[str, _Files]:
    by_language = {}
    for folder in sorted(supplied.iterdir()):
        if folder.is_dir():
            by_language[folder.name] = {name: (folder / name).read_bytes() for name in walk(folder)}
    for family, members in _ALSO_SERVES.items():
        if family in by_language:
            for language in members:
                by_language.setdefault(language, by_language[family])
    by_language.pop("jvm", None)
    return by_language


def _merge_pypy_into_python(by_language: dict[str, _Files]) -> list[Note]:
    """Removes PyPy's files. They become Python's, unless Python has its own."""
    if "pypy" not in by_language:
        return []
    pypy_files = by_language.pop("pypy")
    if by_language.setdefault("python", pypy_files) == pypy_files:
        return []
    feature = "the supplied files for PyPy are left out: the format has only one Python 3"
    return [Loss(feature, Consequence.VERDICTS_MAY_DIFFER)]


def _with_python_driver(files: _Files, python: Language) -> _Files | None:
    """Returns the files with a driver that starts their grader, or None if they need no driver."""
    if all(entry in files for entry in PYTHON_ENTRIES):  # as in a package that was imported
        return None
    units = {name: content for name, content in files.items() if name.endswith(".py")}
    grader = grader_among(units, {"solution.py": b""}, python, is_folder=False)
    if not grader:
        return None
    module = Path(name_beside(units, grader, "main.py", "solution.py", python)).stem
    files = dict(files)
    if grader in PYTHON_ENTRIES:
        if module.encode() not in b"".join(units.values()):  # it finds the submission by itself
            return None
        files["main_grader.py"] = files.pop(grader)  # the driver takes its name
        grader = "main_grader.py"
    call = f"\n\nstart({grader!a}, {module!a}, {sorted([*files, *PYTHON_ENTRIES])!a})\n"
    driver = (PROGRAMS / "driver.py").read_bytes() + call.encode()
    return files | dict.fromkeys(PYTHON_ENTRIES, driver)


def _naming_troubles(language: str, files: _Files) -> Iterator[str]:
    """Describes each grader that relies on a file name which the format does not give."""
    paths = [Path(name) for name in files]
    has_main = any(path.stem.lower() == "main" for path in paths)
    included = {path.name for path in paths} | {path.stem for path in paths}
    for name, content in files.items():
        grader = f"the grader include/{language}/{name}"
        if name.endswith((".java", ".kt")) and re.search(_JVM_MAIN, content) and not has_main:
            yield f"{grader} is only started if it is named Main"
        for use in _USES_FILE.finditer(content.decode(errors="replace")):
            wanted = use["file"] or f"{use['rust_module']}.rs"
            if wanted not in included:
                yield f"{grader} needs {wanted}, but a submission keeps its own name"
