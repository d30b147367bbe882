"""Writes problems as packages, in a folder or a zip. Each is written whole or not at all."""

import os
import re
import shutil
import zipfile
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange.gradescope import write_autograder
from judge.exchange.kattis.writer.package import KattisPackage
from judge.exchange.notes import Consequence, Loss, Note, Refusal
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.temporary import temporary_folder

_ZIP_SUFFIXES = (".zip", ".kpp")


class Exported(NamedTuple):
    """What an export wrote, and what it could not."""

    notes: dict[str, list[Note]]
    """The notes on each problem that was written, by its id. An autograder's are under ""."""
    refused: list[Refusal]


def export_problems(
    engine: Engine, problems: Sequence[Problem | Refusal], target: Path, format: str
) -> Exported:
    """Writes one problem as `target`, or several as packages within it.

    A Refusal stands for a problem that could not be loaded. Among several packages, a failure is
    returned and the others are written. Otherwise it is raised.
    """
    target = Path(os.path.abspath(target))
    is_zip = target.suffix.lower() in _ZIP_SUFFIXES
    if os.path.lexists(target) and (is_zip or not target.is_dir() or any(target.iterdir())):
        raise UsageError("exists already", "Give a new name; nothing is overwritten.", target)
    nearest_folder = next(each for each in target.parents if each.is_dir())
    with temporary_folder(nearest_folder) as scratch:  # on the target's file system, for the rename
        draft = scratch / "whole"
        if format == "gradescope":
            # An autograder that lacked a problem would give wrong marks.
            notes = write_autograder(engine, [_loaded(each) for each in problems], draft)
            exported = Exported({"": notes}, [])
        elif len(problems) == 1:
            problem = _loaded(problems[0])
            notes = _write_package(engine, problem, draft, format) + _name_losses(target, format)
            exported = Exported({problem.id: notes}, [])
        else:
            exported = _write_contest(engine, problems, draft, format)
        if exported.notes:
            target.parent.mkdir(parents=True, exist_ok=True)
            (_zipped(draft) if is_zip else draft).rename(target)
    return exported


def _loaded(problem: Problem | Refusal) -> Problem:
    """Returns a problem that has tests, or raises the reason why there is none."""
    if isinstance(problem, Refusal):
        raise problem.error
    problem.chosen_tests()
    return problem


def _write_package(engine: Engine, problem: Problem, folder: Path, format: str) -> list[Note]:
    folder.mkdir(parents=True)
    return KattisPackage(engine, problem, folder, format).write()


def _write_contest(
    engine: Engine, problems: Sequence[Problem | Refusal], folder: Path, format: str
) -> Exported:
    exported = Exported({}, [])
    names: set[str] = set()
    for problem in problems:
        if isinstance(problem, Refusal):
            exported.refused.append(problem)
            continue
        package = folder / _package_name(problem.id, names)
        names.add(package.name)
        try:
            exported.notes[problem.id] = _write_package(engine, _loaded(problem), package, format)
        except (UsageError, JudgeError, OSError) as error:
            if package.exists():
                shutil.rmtree(package)
            exported.refused.append(Refusal(problem.id, error))
            continue
        if format == "domjudge":  # which takes one zip at a time
            _zipped(package)
    return exported


def _package_name(problem_id: str, taken: Collection[str]) -> str:
    name = re.sub("[^a-z0-9]", "", problem_id.lower()) or "problem"
    while name in taken:
        name += "x"
    return name


def _name_losses(target: Path, format: str) -> list[Note]:
    if format == "domjudge" or re.fullmatch(r"[a-z0-9]+(\.zip|\.kpp)?", target.name):
        return []
    feature = "Kattis wants the folder's name in lower-case letters and digits only"
    return [Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED)]


def _zipped(folder: Path) -> Path:
    """Replaces a folder by a zip of its contents, in which links have become copies."""
    path = folder.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        # Folders get entries too: DOMjudge finds a submission of several files by its folder's.
        for each in sorted(folder.rglob("*")):
            archive.write(each, each.relative_to(folder))
    shutil.rmtree(folder)
    return path
