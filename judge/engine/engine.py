"""Reads and builds programs for one job, and lends it the workers and the sandbox."""

import os
import threading
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from judge.engine.helper_program import HelperProgram
from judge.engine.pool import Pool, core_count
from judge.engine.versions import TestVersions
from judge.languages.builder import Builder, BuildState, HiddenPaths
from judge.languages.language import Language
from judge.languages.named_files import Scope
from judge.languages.program import Program
from judge.languages.settings import Settings
from judge.languages.sources import CompileError, Sources, gather
from judge.model.errors import JudgeError
from judge.model.events import Event, Listener, Notice, ignore
from judge.model.job import Options
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper, Solution
from judge.sandbox.backend import open_sandbox
from judge.workspace.workspace import PARTS

_MOST_HELPERS = 100
_MOST_PROBLEMS = 1000

Adapt = Callable[[Sources, Language], Sources]


class Resources:
    """What all jobs share: the workers, the sandbox, the toolchains and the build cache."""

    def __init__(self, workers: int | None = None, sandboxed: bool = True) -> None:
        self.sandboxed = sandboxed
        self.pool = Pool(workers or core_count())
        self.sandbox = open_sandbox(sandboxed, self.pool.workers)
        self.builds = BuildState(self.sandbox.cache)
        self.job_numbers = count(1)
        self.owner = os.getpid()

    def close(self, cleanly: bool = True) -> None:
        """Stops all work. If it ended `cleanly`, a header that it wanted is precompiled."""
        if self.owner != os.getpid():  # a forked child must leave its parent's launchers alone
            return
        self.sandbox.close()
        self.pool.shutdown(wait=not self.pool.on_worker(), cancel_futures=True)
        if cleanly:
            self.builds.start_wanted_header()


class Engine:
    """One job's use of the resources, with its own options, events and cancelling.

    It reads a helper once, and finds its build by content, so the next job sees an edit.
    """

    def __init__(
        self,
        resources: Resources,
        settings: Settings,
        options: Options,
        listener: Listener = ignore,
    ) -> None:
        self.job = next(resources.job_numbers)
        self.settings = settings
        self.languages = settings.languages
        self.options = options
        self.sandboxed = resources.sandboxed
        self.sandbox = resources.sandbox.for_job()
        self.protections = self.sandbox.protections
        self.cancel, self.close = self.sandbox.cancel, self.sandbox.close
        pool = resources.pool
        self.submit, self.call, self.share = pool.submit, pool.call, pool.share
        self.map, self.as_completed = pool.in_order, pool.as_completed
        self.on_worker = pool.on_worker
        self.toolchain = resources.builds.toolchain
        self._listener = listener
        self._builder = Builder(resources.builds, settings, self.sandbox, not options.cold)
        self._helpers: dict[object, Program | str] = {}
        self._locks: dict[Path, threading.Lock] = {}
        self._seen: dict[object, object] = {}
        self._test_versions: dict[int, tuple[Sequence[TestCase], TestVersions]] = {}

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def emit(self, event: Event) -> None:
        """Tells the job's listener."""
        self._listener(event._replace(job=self.job))

    def warn(self, text: str) -> None:
        """Warns the job's listener, once for each text."""
        if self.is_first_time(text):
            self.emit(Notice.warning(text))

    def is_first_time(self, key: object) -> bool:
        """Returns True to exactly one caller in this job for each key, whatever its thread."""
        marker = object()
        return self._seen.setdefault(key, marker) is marker

    def test_versions(self, problem: Problem) -> TestVersions:
        """Returns the state of a problem's test files when this engine first judged on them.

        The checker is read only once too, so all the job's solutions meet the same problem.
        """
        tests = problem.tests
        if not any(isinstance(test.input, Path) for test in tests):
            return TestVersions(tests)
        entry = self._test_versions.get(id(tests))
        if entry is None:
            if len(self._test_versions) >= _MOST_PROBLEMS:
                self._test_versions.clear()
            # The entry holds on to the tests, so that their id cannot be used again.
            entry = self._test_versions.setdefault(id(tests), (tests, TestVersions(tests)))
        return entry[1]

    def read(self, problem: Problem, solution: Solution, scope: Scope | None = None) -> Sources:
        """Reads a solution's files. By default it may name those of its own project."""
        language = self.languages.of_solution(solution, problem)
        path, source = solution.path, solution.source
        if scope or source:  # where a student's file lies here is nothing to them
            return gather(
                path,
                language,
                self.settings,
                scope or Scope(),
                problem.task.supplied,
                source=source,
            )
        sources = gather(
            path, language, self.settings, Scope.of(problem, path), problem.task.supplied
        )
        folder = path if path.is_dir() else path.parent
        return sources._replace(
            folder=os.path.relpath(folder) if folder.is_relative_to(os.getcwd()) else str(folder)
        )

    def build(
        self,
        problem: Problem,
        solution: Solution,
        sanitize: bool = False,
        sources: Sources | None = None,
        adapt: Callable[[Language], Language] | None = None,
    ) -> Program:
        """Builds a solution, or these `sources` in its place. Raises CompileError."""
        language = self.languages.of_solution(solution, problem)
        if self.options.sanitize and not (self.options.debug or language.sanitize_flags):
            self.warn(f"--sanitize does nothing for {language.name}, which has no sanitizers")
        adapt = adapt or (Language.for_debugging if self.options.debug else None)
        return self._builder.build(
            sources or self.read(problem, solution),
            adapt(language) if adapt else language,
            _hidden_from(solution.path, problem),
            sanitize,
        )

    def read_helper(self, problem: Problem, helper: Helper) -> tuple[Sources, Language]:
        if helper.path.suffix == ".ctd":
            from judge.languages.checktestdata import as_python

            helper = helper._replace(source=as_python(helper.path))
        language = self.languages.of_helper(helper)
        scope = Scope() if helper.source else Scope.of(problem, helper.path, is_helper=True)
        sources = gather(helper.path, language, self.settings, scope, None, True, helper.source)
        return sources, language

    def build_helper(
        self, problem: Problem, helper: Helper, adapt: Adapt | None = None
    ) -> HelperProgram:
        """Builds a helper, changed by `adapt`. One that does not compile is a JudgeError."""
        key = helper.path, helper.source, adapt
        with self._locks.setdefault(helper.path, threading.Lock()):
            built = self._helpers.get(key)
            if built is None:
                try:
                    sources, language = self.read_helper(problem, helper)
                    sources = adapt(sources, language) if adapt else sources
                    hidden = _hidden_from(helper.path, problem)
                    built = self._builder.build(sources, language, hidden)
                except CompileError as error:
                    built = f"{helper.path.name} does not compile:\n{error}"
                if len(self._helpers) >= _MOST_HELPERS:  # a data set has one for each problem
                    self._helpers.clear()
                self._helpers[key] = built
        if isinstance(built, str):
            raise JudgeError(built)
        return HelperProgram(helper, built, self.sandbox, not self.options.cold)

    def fingerprint(self, sources: Sources, language: Language) -> str:
        """Returns a digest of a program's sources, libraries and flags, but not its toolchain."""
        return self._builder.key(sources, language)._replace(toolchain="", confined=False).digest()


def _hidden_from(source: Path, problem: Problem) -> HiddenPaths:
    root = problem.location.workspace
    parts = [root / part for part in (*PARTS, ".git")] if root else []
    beside = (
        []
        if any(map(source.is_relative_to, problem.location.private))
        else [source.absolute().parent]
    )
    return HiddenPaths((*problem.location.private, *parts), (*beside, *([root] if root else [])))
