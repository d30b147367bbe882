"""Writes problems as packages, in a folder or a zip. Each is written whole or not at all.

`WRITERS` lists the formats. A writer only fills a temporary folder. This module zips that folder
if need be, and renames it into place.
"""

import os
import re
import shutil
import zipfile
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange.archive import PACKAGE_SUFFIXES
from judge.exchange.gradescope import write_autograder
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.package import write_kattis
from judge.exchange.notes import Consequence, Loss, Note, Refusal
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.temporary import temporary_folder


class PackageWriter(NamedTuple):
    """A format that has one package for each problem."""

    write: Callable[[Engine, Problem, Path], list[Note]]
    """Fills an empty folder with the problem's package, and returns the notes on it."""
    zips_each: bool = False
    """Whether each of several packages becomes a zip of its own."""
    needs_kattis_name: bool = False
    """Whether a package's name may only have lower-case letters and digits."""


class CollectionWriter(NamedTuple):
    """A format that holds all of the problems in one package."""

    write: Callable[[Engine, Sequence[Problem], Path], list[Note]]
    """Fills an empty folder with the package, and returns the notes on it."""


WRITERS: dict[str, PackageWriter | CollectionWriter] = {
    "legacy": PackageWriter(partial(write_kattis, Dialect.LEGACY), needs_kattis_name=True),
    "2025-09": PackageWriter(partial(write_kattis, Dialect.MODERN), needs_kattis_name=True),
    "domjudge": PackageWriter(partial(write_kattis, Dialect.DOMJUDGE), zips_each=True),
    "gradescope": CollectionWriter(write_autograder),
}
"""The formats, by their names after `--format`."""


class WrittenPackage(NamedTuple):
    """A package that an export wrote."""

    problem: str | None
    """The id of its problem, or None if it holds all of them."""
    notes: list[Note]


class Exported(NamedTuple):
    """What an export wrote, and what it could not."""

    written: list[WrittenPackage]
    refused: list[Refusal]


def export_problems(
    engine: Engine, problems: Sequence[Problem | Refusal], target: Path, format: str
) -> Exported:
    """Writes one problem as `target`, or several as packages within it.

    A Refusal stands for a problem that could not be loaded. Among several packages, a failure is
    returned and the others are written. Otherwise it is raised.
    """
    target = Path(os.path.abspath(target))
    _require_free(target)
    # The folder is made on the target's file system, so that it can be renamed into place.
    with temporary_folder(_nearest_folder(target)) as scratch:
        staged = scratch / "whole"
        staged.mkdir()
        exported = _write(engine, problems, WRITERS[format], staged, target.name)
        if exported.written:
            if _is_zip_name(target):
                staged = _replace_by_zip(staged)
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.rename(target)
    return exported


def _is_zip_name(path: Path) -> bool:
    return path.suffix.lower() in PACKAGE_SUFFIXES


def _require_free(target: Path) -> None:
    """Refuses a target that exists, unless a folder is wanted and it is an empty one."""
    if not os.path.lexists(target):
        return
    if _is_zip_name(target) or not target.is_dir() or any(target.iterdir()):
        raise UsageError("exists already", "Give a new name; nothing is overwritten.", target)


def _nearest_folder(path: Path) -> Path:
    """Returns the innermost existing folder above an absolute path."""
    folder = path.parent
    while not folder.is_dir():
        folder = folder.parent
    return folder


def _write(
    engine: Engine,
    problems: Sequence[Problem | Refusal],
    writer: PackageWriter | CollectionWriter,
    folder: Path,
    target_name: str,
) -> Exported:
    if isinstance(writer, CollectionWriter):
        # No problem may be left out: an autograder that lacked one would give wrong marks.
        notes = writer.write(engine, [_judgeable(problem) for problem in problems], folder)
        return Exported([WrittenPackage(None, notes)], refused=[])
    if len(problems) > 1:
        return _write_contest(engine, problems, writer, folder)
    problem = _judgeable(problems[0])
    notes = writer.write(engine, problem, folder)
    if writer.needs_kattis_name and not re.fullmatch(r"[a-z0-9]+(\.zip|\.kpp)?", target_name):
        feature = "Kattis wants the folder's name in lower-case letters and digits only"
        notes.append(Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED))
    return Exported([WrittenPackage(problem.id, notes)], refused=[])


def _judgeable(problem: Problem | Refusal) -> Problem:
    """Returns a problem that can be judged, or raises the reason why it cannot."""
    if isinstance(problem, Refusal):
        raise problem.error
    problem.require_judgeable()
    return problem


def _write_contest(
    engine: Engine, problems: Sequence[Problem | Refusal], writer: PackageWriter, folder: Path
) -> Exported:
    """Writes a package for each problem into `folder`, and goes on after a failure."""
    exported = Exported(written=[], refused=[])
    names: set[str] = set()
    for problem in problems:
        if isinstance(problem, Refusal):
            exported.refused.append(problem)
            continue
        package = folder / _package_name(problem.id, names)
        names.add(package.name)
        package.mkdir()
        try:
            notes = writer.write(engine, _judgeable(problem), package)
        except (UsageError, JudgeError, OSError) as error:
            shutil.rmtree(package)
            exported.refused.append(Refusal(problem.id, error))
            continue
        exported.written.append(WrittenPackage(problem.id, notes))
        if writer.zips_each:
            _replace_by_zip(package)
    return exported


def _package_name(problem_id: str, taken: Collection[str]) -> str:
    """Returns a name of lower-case letters and digits that is not taken yet."""
    name = re.sub("[^a-z0-9]", "", problem_id.lower()) or "problem"
    while name in taken:
        name += "x"
    return name


def _replace_by_zip(folder: Path) -> Path:
    """Replaces a folder by a zip of its contents, in which links have become copies."""
    zip_path = folder.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(zip_path, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        # Folders get entries too: DOMjudge finds a submission of several files by its folder's.
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    shutil.rmtree(folder)
    return zip_path
