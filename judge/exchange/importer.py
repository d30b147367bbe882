"""Recognises what kind of thing a path holds, and makes a problem of it: all of it, or nothing."""

import contextlib
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange import archive
from judge.exchange.draft import Draft, safe_id
from judge.exchange.kattis.reader.package import import_kattis
from judge.exchange.notes import (
    Note,
    Refusal,
    Remark,
    UnusedFiles,
)
from judge.exchange.polygon.reader import import_polygon
from judge.model.errors import JudgeError, UsageError
from judge.workspace import store
from judge.workspace.discovery import find_tests
from judge.workspace.warnings import listed

_DEEPEST = 4
_ZIP_SUFFIXES = (".zip", ".kpp")


class Imported(NamedTuple):
    id: str
    kind: str
    tests: int
    solutions: int
    notes: list[Note]
    left_out: list[str]
    """Every file of the package that nothing was made of."""


def _import_loose(folder: Path, draft: Draft, engine: Engine) -> None:
    found = find_tests(folder)
    for test in found.tests:
        draft.add_test(*test)
    draft.notes.append(
        Remark("loose tests state no limits, so the defaults apply: 2 s and 256 MiB")
    )


def _reader_of(folder: Path) -> tuple[str, Callable[[Path, Draft, Engine], None]] | None:
    if (folder / "problem.xml").is_file():
        return "Polygon package", import_polygon
    parts = ("data", "generators", "submissions", "statement", "problem_statement")
    has_parts = any((folder / part).is_dir() for part in parts)
    if (folder / "data/secret").is_dir() or ((folder / "problem.yaml").is_file() and has_parts):
        return "Kattis package", import_kattis
    return None


def _packages_in(folder: Path, depth: int = 0) -> list[Path]:
    """Returns the packages, as folders or zips, at the top or a few folders down."""
    if _reader_of(folder):
        return [folder]
    entries = archive.visible_entries(folder) if depth < _DEEPEST else []
    below = (
        _packages_in(each, depth + 1) for each in entries if each.is_dir() and not each.is_symlink()
    )
    zips = [each for each in entries if not each.is_symlink() and _is_packed(each)]
    return [*chain.from_iterable(below), *zips]


def _is_packed(path: Path) -> bool:
    if not (path.suffix.lower() in _ZIP_SUFFIXES and zipfile.is_zipfile(path)):
        return False
    with contextlib.suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(path) as packed:
        return any(re.search(r"(^|/)problem\.(xml|yaml)$", name) for name in packed.namelist())
    return True  # its damage is reported when it is opened


def _unwrapped(folder: Path) -> Path:
    entries = archive.visible_entries(folder)
    is_wrapper = len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink()
    return _unwrapped(entries[0]) if is_wrapper else folder


def _entries_outside(folder: Path, packages: list[Path]) -> Iterator[Path]:
    """Yields the files and folders that are part of no package, and hold none."""
    if folder in packages:
        return
    for entry in archive.visible_entries(folder):
        if any(package.is_relative_to(entry) for package in packages):
            yield from _entries_outside(entry, packages)
        else:
            yield entry


def _is_broken_package(path: Path) -> bool:
    """Says whether something beside a contest's packages was evidently meant to be one."""
    if path.is_symlink() or not path.is_file():
        return False
    return path.suffix.lower() in _ZIP_SUFFIXES and not zipfile.is_zipfile(path)


def import_problems(
    source: Path, root: Path, problem_id: str | None, engine: Engine
) -> Iterator[Imported | Refusal]:
    """Imports a package, or all of a contest's. The engine runs what they leave open."""
    with archive.opened(source, engine.settings.encoding) as top:
        packages = _packages_in(top)
        if packages:
            packages += [
                each for each in _entries_outside(top, packages) if _is_broken_package(each)
            ]
            if outside := [str(each.relative_to(top)) for each in _entries_outside(top, packages)]:
                engine.warn(f"part of no package, so not imported: {listed(outside, 12)}")
        if len(packages) < 2 and not any(each.is_file() for each in packages):
            yield _import(source, top, top, root, problem_id, engine)
            return
        if problem_id and len(packages) > 1:
            raise UsageError("holds several packages", "Leave out --id, or import one.", source)
        for package in packages:
            shown = source / package.relative_to(top)
            try:
                with archive.opened(package, engine.settings.encoding) as own:
                    bounds = own if package.is_file() else top  # packages often share files
                    imported = _import(shown, own, bounds, root, problem_id, engine)
            except (UsageError, JudgeError, OSError) as error:
                if isinstance(error, UsageError) and error.path in (None, package):
                    error.path = shown
                yield Refusal(str(shown), error)
            else:
                yield imported


def _import(
    source: Path, top: Path, bounds: Path, root: Path, problem_id: str | None, engine: Engine
) -> Imported:
    """Imports what lies in `top`, which the user calls `source`. Links may lead within `bounds`."""
    own_name = source.stem if source.suffix.lower() in _ZIP_SUFFIXES else source.resolve().name
    problem_id = safe_id(own_name.partition("$")[0]) if problem_id is None else problem_id
    store.check_new_id(root, problem_id)
    archive.check_contents(source, top, bounds)
    with store.new_problem(root, problem_id) as draft_root:
        draft = Draft(draft_root, problem_id, engine.settings)
        try:
            folder, *_ = _packages_in(top) or [_unwrapped(top)]
            kind, read = _reader_of(folder) or ("loose tests", _import_loose)
            read(folder, draft, engine)
            problem = draft.save()
            if not problem.tests:
                fix = "Give a package, or pairs such as 1.in and 1.out."
                raise UsageError("holds no tests", fix)
        except UsageError as error:
            # Name the file as it is in what the user gave, and not in a folder that is now gone.
            path = Path(error.path or top)
            error.path = source / path.relative_to(top) if path.is_relative_to(top) else source
            error.line = error.line if path.is_relative_to(top) else None
            raise
        left_out = draft.left_out(folder)
    notes = list(dict.fromkeys(draft.notes))
    if left_out:
        notes.append(UnusedFiles(left_out))
    return Imported(problem_id, kind, len(problem.tests), len(problem.solutions), notes, left_out)
