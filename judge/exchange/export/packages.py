"""Writes problems as packages, in a folder or a zip: all of them, or nothing."""

import os
import re
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.export.gradescope import write_autograder
from judge.exchange.export.kattis import KattisPackage
from judge.files import draft_beside
from judge.model.errors import UsageError
from judge.model.problem import Problem


def _write_package(engine: Engine, problem: Problem, folder: Path, format: str) -> list[str]:
    folder.mkdir(parents=True)
    return KattisPackage(engine, problem, folder, format).write()


def _zipped(folder: Path) -> Path:
    """Replaces a folder by a zip of its contents, in which links have become copies."""
    path = folder.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for each in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(each, each.relative_to(folder))
    shutil.rmtree(folder)
    return path


def export_problems(
    engine: Engine, problems: Sequence[Problem], target: Path, format: str
) -> list[str]:
    """Returns what the user should know. Several problems each get a package within `target`."""
    target = Path(os.path.abspath(target))
    is_zip = target.suffix.lower() == ".zip"
    if os.path.lexists(target) and (is_zip or not target.is_dir() or any(target.iterdir())):
        raise UsageError("exists already", "Give a new name; nothing is overwritten.", target)
    for problem in problems:
        problem.chosen_tests()
    draft, notes = draft_beside(target), []
    try:
        whole = draft / "whole"
        if format == "gradescope":
            notes += write_autograder(engine, problems, whole)
        elif len(problems) == 1:
            notes += _write_package(engine, problems[0], whole, format)
        names = set()
        for problem in () if whole.exists() else problems:
            name = re.sub("[^a-z0-9]", "", problem.id.lower()) or "problem"
            while name in names:
                name += "x"
            names.add(name)
            own = _write_package(engine, problem, whole / name, format)
            notes += (f"{problem.id}: {note}" for note in own)
            if format == "domjudge":  # which takes one zip at a time
                _zipped(whole / name)
        (_zipped(whole) if is_zip else whole).rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    is_kattis = len(problems) == 1 and format in ("legacy", "2025-09")
    if is_kattis and not re.fullmatch(r"[a-z0-9]+(\.zip)?", target.name):
        notes.append("Kattis wants the folder's name in lower-case letters and digits only")
    return notes
