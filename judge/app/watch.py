"""Waits until a file that could change a verdict is saved.

A `Watcher` takes a snapshot: the modification time and the size of every such file. It takes
another whenever the operating system reports activity, and at least once a second, until the two
differ. Comparing snapshots also catches a save that came before the waiting began.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import watchfiles

from judge.app.session import Session
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, gather
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.names import is_clutter
from judge.workspace.discovery import is_test_file

_QUIET_MS = 30
"""How long the activity must pause before a snapshot is taken."""
_POLL_MS = 1000
_OUTPUT_SUFFIXES = (".txt", ".out", ".json", ".xml", ".html", ".md")
"""The suffixes of files that are likely to hold a round's own output."""


class Watcher:
    """Watches the files of some jobs, apart from the `ignored`, from the moment it is made."""

    def __init__(self, session: Session, jobs: Sequence[Job], ignored: Collection[Path]) -> None:
        self._ignored = {path.absolute() for path in ignored}
        self._programs: list[Path] = []
        self._trees: set[Path] = set()
        """Folders that belong to a problem or a program, and are watched with their subfolders."""
        self._folders = {session.root or session.folder}
        """Folders that may hold anything, and are watched without their subfolders."""
        for job in jobs:
            self._programs += _programs_of(session, job)
            self._trees.update(_trees_of(session, job))
            # The folder and not only the file, which editors replace. Headers lie there too.
            self._folders.add(job.solution.path.absolute().parent)
        self._first_snapshot = self._snapshot()

    def wait_for_change(self) -> None:
        """Returns once a watched file has been changed, added or removed."""
        folders = [folder for folder in self._folders | self._trees if folder.exists()]
        wake_ups = watchfiles.watch(
            *folders, recursive=False, step=_QUIET_MS, rust_timeout=_POLL_MS, yield_on_timeout=True
        )
        for _ in wake_ups:
            if self._snapshot() != self._first_snapshot:
                return

    def _snapshot(self) -> dict[Path, tuple[int, int]]:
        paths = {path for path in self._programs if not path.is_dir()}
        for tree in self._trees:
            paths.update(_files_in(tree, recursive=True))
        for folder in self._folders - self._trees:
            paths.update(filter(_may_be_source_or_test, _files_in(folder, recursive=False)))
        snapshot = {}
        for path in paths - self._ignored:
            with contextlib.suppress(OSError):  # it may be gone by now
                status = path.stat()
                snapshot[path] = (status.st_mtime_ns, status.st_size)
        return snapshot


def _programs_of(session: Session, job: Job) -> list[Path]:
    """Returns the solution, the files that it includes, and the problem's own programs."""
    helpers = (*job.problem.judging_programs, *job.problem.inputs.validators)
    helper_paths = [helper.path for helper in helpers]
    return [job.solution.path, *_included_files(session, job), *helper_paths]


def _included_files(session: Session, job: Job) -> list[Path]:
    """Returns the headers and modules that a solution names, wherever they lie."""
    path = job.solution.path
    try:
        language = session.languages().of_solution(job.solution, job.problem)
        sources = gather(path, language, session.settings(), Scope.of(job.problem, path))
    except (UsageError, CompileError):  # the next round will report it
        return []
    return [path.parent / included for included in sources.paths.values()]


def _trees_of(session: Session, job: Job) -> list[Path]:
    """Returns the folders of a job's problem and libraries, and the solution if it is a folder."""
    location = job.problem.location
    candidates = [job.solution.path, *location.private, *session.settings().includes]
    if location.owner:
        # The folder of a loose source may be as large as a home folder, so only the subfolders in
        # which CPH and online-judge-tools keep tests are searched.
        source_folder = location.owner.absolute().parent
        candidates = [path for path in candidates if path != source_folder]
        candidates += [source_folder / ".cph", source_folder / "test"]
    return [path.absolute() for path in candidates if path.is_dir()]


def _files_in(top: Path, recursive: bool) -> Iterator[Path]:
    """Yields the files in a folder, apart from clutter, logs and generated tests."""
    for folder, subfolders, names in os.walk(top):
        for name in names:
            path = Path(folder, name)
            if not is_clutter(name) and path.suffix != ".log":
                yield path
        if not recursive:
            return
        subfolders[:] = [
            name for name in subfolders if not is_clutter(name) and name != "generated"
        ]


def _may_be_source_or_test(path: Path) -> bool:
    """Rules out binaries and redirected output, since each round would then set off the next."""
    if not path.suffix:
        return False
    if path.suffix in _OUTPUT_SUFFIXES:
        return is_test_file(path.name)
    return True
