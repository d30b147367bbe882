"""A problem's supplied files as the `include/` folder of a Kattis package.

The two differ in how a grader meets a submission. Here the submission is renamed to what the grader
asks for. There it keeps its name, and the grader must bear the name of the language's entry point.
"""

import re
from pathlib import Path

from judge.exchange.kattis.reader.programs import LANGUAGE_FOLDERS
from judge.exchange.kattis.writer.programs import PROGRAMS, PYTHON_ENTRIES, write_files
from judge.exchange.notes import Consequence, Loss, Note
from judge.languages.language import Languages
from judge.languages.supplied import grader_among, name_beside
from judge.workspace.discovery import walk

Files = dict[str, bytes]

_ALSO_SERVES = {"c": ("cpp",), "jvm": ("java", "kotlin")}
"""The languages that fall back on a folder here, but need their own in a package."""


def write_includes(supplied: Path, languages: Languages, folder: Path, notes: list[Note]) -> None:
    by_language = _files_by_language(supplied, notes)
    python = by_language.get("python", by_language.get("default", {}))
    if driven := _with_python_driver(python, languages):
        by_language["python"] = driven
    for language, files in by_language.items():
        name = LANGUAGE_FOLDERS.get(language, language)
        if not files and by_language.get("default"):
            feature = f"include/{name} cannot be empty, and include/default takes its place"
            notes.append(Loss(feature, Consequence.SOLUTION_MAY_FAIL))
        notes += _naming_losses(name, files)
        write_files(folder / name, files)


def _files_by_language(supplied: Path, notes: list[Note]) -> dict[str, Files]:
    found = {
        folder.name: {name: (folder / name).read_bytes() for name in walk(folder)}
        for folder in sorted(supplied.iterdir())
        if folder.is_dir()
    }
    for family, members in _ALSO_SERVES.items():
        if family in found:
            for language in members:
                found.setdefault(language, found[family])
    found.pop("jvm", None)
    if "pypy" in found:
        pypy = found.pop("pypy")
        if found.setdefault("python", pypy) != pypy:
            feature = "the supplied files for PyPy are left out: the format has only one Python 3"
            notes.append(Loss(feature, Consequence.VERDICTS_MAY_DIFFER))
    return found


def _with_python_driver(files: Files, languages: Languages) -> Files | None:
    """Returns the files with a driver that starts their grader, or None if they need no driver."""
    if all(entry in files for entry in PYTHON_ENTRIES):  # as in a package that was imported
        return None
    python = languages.by_id["python"]
    units = {name: content for name, content in files.items() if name.endswith(".py")}
    grader = grader_among(units, {"solution.py": b""}, python, False)
    if not grader:
        return None
    module = Path(name_beside(units, grader, "main.py", "solution.py", python)).stem
    files = dict(files)
    if grader in PYTHON_ENTRIES:
        if module.encode() not in b"".join(units.values()):  # it finds the submission by itself
            return None
        files["main_grader.py"] = files.pop(grader)
        grader = "main_grader.py"
    call = f"\n\nstart({grader!a}, {module!a}, {sorted([*files, *PYTHON_ENTRIES])!a})\n"
    driver = (PROGRAMS / "driver.py").read_bytes() + call.encode()
    return files | dict.fromkeys(PYTHON_ENTRIES, driver)


def _naming_losses(language: str, files: Files) -> list[Loss]:
    """Returns the graders that rely on file names which the format does not give."""
    features = []
    has_main = any(Path(name).stem.lower() == "main" for name in files)
    for name, content in files.items():
        grader = f"the grader include/{language}/{name}"
        starts = re.search(rb"\b(void|fun)\s+main\s*\(", content)
        if name.endswith((".java", ".kt")) and starts and not has_main:
            features.append(f"{grader} is only started if it is named Main")
        pattern = r"""(?:#\s*include\s*"|["']\./)([\w.-]+)["']|\bmod\s+(\w+)\s*;"""
        for quoted, module in re.findall(pattern, content.decode(errors="replace")):
            wanted = quoted or f"{module}.rs"
            if not any(Path(each).name == wanted or Path(each).stem == wanted for each in files):
                features.append(f"{grader} needs {wanted}, but a submission keeps its own name")
    return [Loss(feature, Consequence.SOLUTION_MAY_FAIL) for feature in features]
