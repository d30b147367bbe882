"""Recognises what a path holds, and makes a problem of each package: all of it, or nothing.

`READERS` lists the formats. A reader only fills a `Draft`. This module finds the packages, unpacks
and checks them, publishes each draft, and tells the user which files were not used.
"""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange import archive
from judge.exchange.build_check import build_failures
from judge.exchange.draft import Draft, safe_id
from judge.exchange.kattis.reader.package import import_kattis, is_kattis_package
from judge.exchange.notes import Note, Refusal, UnusedFiles
from judge.exchange.polygon.reader import import_polygon, is_polygon_package
from judge.model.errors import JudgeError, UsageError
from judge.workspace import store
from judge.workspace.discovery import find_tests
from judge.workspace.warnings import listed

_DEEPEST_PACKAGE = 4
"""How many folders down a package is looked for."""
_MOST_NAMED_STRAYS = 12


class PackageReader(NamedTuple):
    """A format that can be imported."""

    kind: str
    """What the user is told that the package is."""
    main_file: str
    """The name of a file by which a zip among other files is known to be such a package."""
    recognises: Callable[[Path], bool]
    """Says whether a folder is the top of such a package."""
    read: Callable[[Path, Draft, Engine], None]
    """Fills the draft from that folder."""


READERS = (
    PackageReader("Polygon package", "problem.xml", is_polygon_package, import_polygon),
    PackageReader("Kattis package", "problem.yaml", is_kattis_package, import_kattis),
)
"""The formats, in the order in which they are tried. Anything else is read as loose tests."""


class Imported(NamedTuple):
    """A problem that was imported. The fields are those of the JSON of `judge import`."""

    id: str
    kind: str
    tests: int
    solutions: int
    notes: list[Note]
    left_out: list[str]
    """Every file of the package that nothing was made of."""


class _Unpacked(NamedTuple):
    """One package, or a set of loose tests, as a folder."""

    source: Path
    """What the user calls it."""
    folder: Path
    bounds: Path
    """The folder within which its links must stay."""


def import_problems(
    source: Path, root: Path, problem_id: str | None, engine: Engine
) -> Iterator[Imported | Refusal]:
    """Imports a package, or each package of a contest, into the workspace at `root`.

    In a contest, a package's failure is yielded as a Refusal. Otherwise it is raised.
    """
    with archive.opened(source, engine.settings.encoding) as top:
        packages = _packages_in(top)
        if packages:
            packages += [path for path in _strays(top, packages) if _is_damaged_zip(path)]
            _warn_of_strays(top, packages, engine)
        is_contest = len(packages) > 1 or any(package.is_file() for package in packages)
        if not is_contest:
            yield _import(_Unpacked(source, top, bounds=top), root, problem_id, engine)
            return
        if problem_id and len(packages) > 1:
            raise UsageError("holds several packages", "Leave out --id, or import one.", source)
        contest = _Unpacked(source, top, bounds=top)
        for package in packages:
            yield _import_from_contest(contest, package, root, problem_id, engine)


def _reader_of(folder: Path) -> PackageReader | None:
    for reader in READERS:
        if reader.recognises(folder):
            return reader
    return None


def _packages_in(folder: Path, depth: int = 0) -> list[Path]:
    """Returns the packages at the top or a few folders down: first the folders, then the zips."""
    if _reader_of(folder):
        return [folder]
    if depth >= _DEEPEST_PACKAGE:
        return []
    entries = [entry for entry in archive.visible_entries(folder) if not entry.is_symlink()]
    packages = []
    for entry in entries:
        if entry.is_dir():
            packages += _packages_in(entry, depth + 1)
    return packages + [entry for entry in entries if _is_zipped_package(entry)]


def _has_zip_name(path: Path) -> bool:
    return path.suffix.lower() in archive.PACKAGE_SUFFIXES


def _is_zipped_package(path: Path) -> bool:
    if not (_has_zip_name(path) and zipfile.is_zipfile(path)):
        return False
    try:
        with zipfile.ZipFile(path) as packed:
            file_names = {PurePosixPath(name).name for name in packed.namelist()}
    except (zipfile.BadZipFile, ValueError):
        return True  # its damage is reported when it is opened
    return any(reader.main_file in file_names for reader in READERS)


def _is_damaged_zip(path: Path) -> bool:
    """Says whether a file is named as a zipped package, but is no zip."""
    if path.is_symlink() or not path.is_file():
        return False
    return _has_zip_name(path) and not zipfile.is_zipfile(path)


def _strays(folder: Path, packages: list[Path]) -> Iterator[Path]:
    """Yields the files and folders that are part of no package, and hold none."""
    if folder in packages:
        return
    for entry in archive.visible_entries(folder):
        if any(package.is_relative_to(entry) for package in packages):
            yield from _strays(entry, packages)
        else:
            yield entry


def _warn_of_strays(top: Path, packages: list[Path], engine: Engine) -> None:
    names = [str(path.relative_to(top)) for path in _strays(top, packages)]
    if names:
        engine.warn(f"part of no package, so not imported: {listed(names, _MOST_NAMED_STRAYS)}")


def _import_from_contest(
    contest: _Unpacked, package: Path, root: Path, problem_id: str | None, engine: Engine
) -> Imported | Refusal:
    source = contest.source / package.relative_to(contest.folder)
    try:
        with archive.opened(package, engine.settings.encoding) as folder:
            # Packages that are folders often share files by linking to them.
            bounds = folder if package.is_file() else contest.bounds
            return _import(_Unpacked(source, folder, bounds), root, problem_id, engine)
    except (UsageError, JudgeError, OSError) as error:
        if isinstance(error, UsageError) and error.path in (None, package):
            error.path = source
        return Refusal(str(source), error)


def _import(unpacked: _Unpacked, root: Path, problem_id: str | None, engine: Engine) -> Imported:
    """Makes one problem. It appears in the workspace only if nothing is raised."""
    if problem_id is None:
        problem_id = _default_id(unpacked.source)
    store.check_new_id(root, problem_id)
    archive.check_contents(unpacked.source, unpacked.folder, unpacked.bounds)
    with store.new_problem(root, problem_id) as draft_root:
        draft = Draft(draft_root, problem_id, engine.settings)
        try:
            return _fill_draft(draft, _top_of_package(unpacked.folder), engine)
        except UsageError as error:
            _point_at_source(error, unpacked)
            raise


def _default_id(source: Path) -> str:
    name = source.stem if _has_zip_name(source) else source.resolve().name
    return safe_id(name.partition("$")[0])  # Polygon's names end as in sum-7$linux.zip


def _top_of_package(folder: Path) -> Path:
    """Returns the package within a folder or, for loose tests, the folder less its wrappers."""
    packages = _packages_in(folder)
    if packages:
        return packages[0]
    while True:
        entries = archive.visible_entries(folder)
        if len(entries) != 1 or entries[0].is_symlink() or not entries[0].is_dir():
            return folder
        folder = entries[0]


def _fill_draft(draft: Draft, folder: Path, engine: Engine) -> Imported:
    reader = _reader_of(folder)
    if reader:
        reader.read(folder, draft, engine)
    else:
        _read_loose_tests(folder, draft)
    problem = draft.save()
    if not problem.tests:
        raise UsageError("holds no tests", "Give a package, or pairs such as 1.in and 1.out.")
    notes: list[Note] = [*build_failures(engine, problem), *dict.fromkeys(draft.notes)]
    left_out = draft.left_out(folder)
    if left_out:
        notes.append(UnusedFiles(left_out))
    kind = reader.kind if reader else "loose tests"
    return Imported(draft.id, kind, len(problem.tests), len(problem.solutions), notes, left_out)


def _read_loose_tests(folder: Path, draft: Draft) -> None:
    for test in find_tests(folder).tests:
        draft.add_test(test.name, test.input, test.answer)
    draft.remark("loose tests state no limits, so the defaults apply: 2 s and 256 MiB")


def _point_at_source(error: UsageError, unpacked: _Unpacked) -> None:
    """Makes an error name its file as the user knows it, and not in a temporary folder."""
    path = Path(error.path or unpacked.folder)
    if path.is_relative_to(unpacked.folder):
        error.path = unpacked.source / path.relative_to(unpacked.folder)
    else:
        error.path = unpacked.source
        error.line = None
