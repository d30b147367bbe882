"""Waits until a file that could change a verdict is saved."""

import contextlib
import os
from collections.abc import Collection, Sequence
from pathlib import Path

import watchfiles

from judge.app.session import Session
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, gather
from judge.model.errors import UsageError
from judge.model.job import Job
from judge.model.names import is_clutter
from judge.workspace.discovery import is_test_file

# A log or a report beside the source must not set off a round, which would change it again.
_NOT_SOURCES = ("", ".txt", ".out", ".json", ".xml", ".html", ".md")


def _could_matter(path: Path, is_problems_own: bool) -> bool:
    if path.suffix in _NOT_SOURCES and not is_problems_own:
        return bool(path.suffix) and is_test_file(path.name)
    return path.suffix != ".log"


def _named_files(session: Session, job: Job) -> list[Path]:
    """Returns the headers and modules that a solution names, wherever they lie."""
    languages, path = session.languages(), job.solution.path
    try:
        language = languages.of_solution(job.solution, job.problem)
        sources = gather(path, language, session.settings(), Scope.of(job.problem, path))
    except (UsageError, CompileError):  # the next round will say so
        return []
    return [path.parent / each for each in sources.paths.values()]


class Watcher:
    """Notes the state of the jobs' files when it is made, apart from the `ignored`."""

    def __init__(self, session: Session, jobs: Sequence[Job], ignored: Collection[Path]) -> None:
        self._programs = [job.solution.path for job in jobs]
        self._ignored = {path.absolute() for path in ignored}
        self._folders = {session.root or session.folder: False}
        """Each with whether its subfolders matter too."""
        for job in jobs:
            # The folder and not the file, which editors replace; headers lie there too.
            self._folders.setdefault(job.solution.path.absolute().parent, False)
            deep = (job.solution.path, *job.problem.location.private, *session.settings().includes)
            # The folder of a loose source may be as large as a home folder.
            here = job.problem.location.owner and job.problem.location.owner.absolute().parent
            deep += (here / ".cph", here / "test") if here else ()
            self._folders |= {p.absolute(): True for p in deep if p.is_dir() and p != here}
            helpers = (*job.problem.judging_programs, *job.problem.inputs.validators)
            self._programs += (helper.path for helper in helpers)
            self._programs += _named_files(session, job)
        self._before = self._snapshot()

    def wait_for_change(self) -> None:
        existing = filter(Path.exists, self._folders)
        # This yields when something may have changed, and once a second in any case.
        for _ in watchfiles.watch(
            *existing, recursive=False, step=30, rust_timeout=1000, yield_on_timeout=True
        ):
            if self._snapshot() != self._before:
                return

    def _snapshot(self) -> dict[Path, object]:
        paths = [path for path in self._programs if not path.is_dir()]
        for top, deep in self._folders.items():
            for folder, subfolders, names in os.walk(top):
                kept = [name for name in subfolders if not is_clutter(name) and name != "generated"]
                subfolders[:] = kept if deep else []
                files = (Path(folder, name) for name in names if not is_clutter(name))
                paths += (p for p in files if _could_matter(p, deep))
        states: dict[Path, object] = {}
        for path in set(paths) - self._ignored:
            with contextlib.suppress(OSError):
                states[path] = path.stat().st_mtime_ns, path.stat().st_size
        return states
