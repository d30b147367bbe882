"""The engine: one job's access to the workers, the sandbox and the build cache."""

import os
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from typing import TypeVar

from judge.engine.helper_program import HelperProgram
from judge.engine.memo import Memo
from judge.engine.pool import Pool, core_count
from judge.engine.versions import TestVersions
from judge.languages import supplied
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

# A data set has a checker for each of its problems, and an audit makes many variants of one
# problem. So what is remembered about those is bounded.
_MOST_HELPERS = 100
_MOST_REMEMBERED = 1000

Adapt = Callable[[Sources, Language], Sources]
"""A function that changes a helper's sources before they are built."""
_Value = TypeVar("_Value")


class Resources:
    """What all jobs share: the workers, the sandbox, the toolchains and the build cache."""

    def __init__(self, workers: int | None = None, sandboxed: bool = True) -> None:
        self.sandboxed = sandboxed
        self.pool = Pool(workers or core_count())
        self.sandbox = open_sandbox(sandboxed, self.pool.workers)
        self.builds = BuildState(self.sandbox.cache)
        self.job_numbers = count(1)
        self._owner_pid = os.getpid()

    @property
    def is_inherited(self) -> bool:
        """Says whether these came through `fork` from a parent process, which still uses them."""
        return self._owner_pid != os.getpid()

    def close(self, cleanly: bool = True) -> None:
        """Stops all work. If it ended `cleanly`, a header that a build lacked is precompiled."""
        if self.is_inherited:
            return
        self.sandbox.close()
        self.pool.shutdown(wait=not self.pool.on_worker(), cancel_futures=True)
        if cleanly:
            self.builds.start_wanted_header()


class Engine:
    """One job's use of the shared resources, with its own options, events and cancellation.

    A helper is read once in an engine's life, so a job sees one version of it, and the next job
    sees an edit.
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
        self.toolchain = resources.builds.toolchain

        self.sandboxed = resources.sandboxed
        self.sandbox = resources.sandbox.for_job()
        self.protections = self.sandbox.protections
        self.cancel = self.sandbox.cancel

        # The ways to hand work to the workers; see `Pool`.
        self.worker_count = resources.pool.workers
        self.submit = resources.pool.submit
        self.run_on_a_worker = resources.pool.run_on_a_worker
        self.for_each_with_help = resources.pool.for_each_with_help
        self.map = resources.pool.in_order
        self.as_completed = resources.pool.as_completed
        self.on_worker = resources.pool.on_worker

        self._listener = listener
        self._builder = Builder(resources.builds, settings, self.sandbox, options)
        self._helpers = Memo(_MOST_HELPERS)
        self._remembered = Memo(_MOST_REMEMBERED)
        self._warnings: dict[str, object] = {}

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the job's runs, and lets go of its programs, each of which holds a descriptor."""
        self.sandbox.close()
        self._helpers = Memo(_MOST_HELPERS)
        self._remembered = Memo(_MOST_REMEMBERED)

    def emit(self, event: Event) -> None:
        """Passes an event to the job's listener."""
        self._listener(event._replace(job=self.job))

    def warn(self, text: str) -> None:
        """Passes a warning to the job's listener, unless it has had the same one."""
        token = object()
        is_new = self._warnings.setdefault(text, token) is token  # atomic, unlike a test and a set
        if is_new:
            self.emit(Notice.warning(text))

    def once(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """Returns the value that `compute` gave the first time this job asked for the key."""
        return self._remembered.get(key, compute)

    def test_versions(self, problem: Problem) -> TestVersions:
        """Returns the state that a problem's test files had when this job first used them."""
        tests = problem.tests
        if not any(isinstance(test.input, Path) for test in tests):
            return TestVersions(tests)

        def note_versions() -> tuple[Sequence[TestCase], TestVersions]:
            return tests, TestVersions(tests)  # holding the tests keeps their id from being reused

        # The key is an id because hashing every test again for each solution would be slow.
        _, versions = self.once(("versions", id(tests)), note_versions)
        return versions

    def read(self, problem: Problem, solution: Solution, scope: Scope | None = None) -> Sources:
        """Reads a solution's files. Without a `scope`, it may use those of its own project."""
        language = self.languages.of_solution(solution, problem)
        path, supplied = solution.path, problem.task.supplied
        if scope or solution.source:
            # Messages do not name the folder, which for a student's file is a temporary one.
            scope = scope or Scope()
            return gather(path, language, self.settings, scope, supplied, source=solution.source)
        sources = gather(path, language, self.settings, Scope.of(problem, path), supplied)
        return sources._replace(folder=_folder_for_messages(path))

    def build(
        self,
        problem: Problem,
        solution: Solution,
        sanitize: bool = False,
        sources: Sources | None = None,
        adapt: Callable[[Language], Language] | None = None,
    ) -> Program:
        """Builds a solution, or these `sources` in its place. Raises CompileError.

        `adapt` may change the language's flags for this build.
        """
        language = self.languages.of_solution(solution, problem)
        if self.options.sanitize and not self.options.debug and not language.sanitize_flags:
            self.warn(f"--sanitize does nothing for {language.name}, which has no sanitizers")
        if warning := supplied.warning_for(problem.task.supplied, language):
            self.warn(warning)
        if adapt:
            language = adapt(language)
        elif self.options.debug:
            language = language.for_debugging()
        sources = sources or self.read(problem, solution)
        if problem.task.wrapping:
            from judge.languages.wrapping import wrapped

            sources = wrapped(sources, problem.task, language)
        if problem.task.function:
            from judge.languages.caller import with_caller

            sources = with_caller(sources, problem.task.function, language)
        hidden = _hidden_from(solution.path, problem)
        return self._builder.build(sources, language, hidden, sanitize)

    def read_helper(self, problem: Problem, helper: Helper) -> tuple[Sources, Language]:
        """Reads a helper's files. A Checktestdata script is translated into Python."""
        if helper.path.suffix == ".ctd":
            from judge.languages.checktestdata import as_python

            helper = helper._replace(source=as_python(helper.path))
        language = self.languages.of_helper(helper)
        scope = Scope() if helper.source else Scope.of(problem, helper.path, is_helper=True)
        sources = gather(
            helper.path, language, self.settings, scope, is_helper=True, source=helper.source
        )
        return sources, language

    def build_helper(
        self, problem: Problem, helper: Helper, adapt: Adapt | None = None
    ) -> HelperProgram:
        """Builds a helper, changed by `adapt`. One that does not compile is a JudgeError."""

        def build() -> Program | CompileError:
            try:
                sources, language = self.read_helper(problem, helper)
                if adapt:
                    sources = adapt(sources, language)
                return self._builder.build(sources, language, _hidden_from(helper.path, problem))
            except CompileError as error:
                return error  # remembered too, so that it is not compiled again for each test

        program = self._helpers.get((helper.path, helper.source, adapt), build)
        if isinstance(program, CompileError):
            raise JudgeError(f"{helper.path.name} does not compile:\n{program}")
        return HelperProgram(helper, program, self.sandbox, warm=not self.options.cold)

    def fingerprint(self, sources: Sources, language: Language) -> str:
        """Returns a digest of a program's sources, libraries and flags, but not its toolchain."""
        return self._builder.key(sources, language)._replace(toolchain="", confined=False).digest()


def _folder_for_messages(path: Path) -> str:
    folder = path if path.is_dir() else path.parent
    if folder.is_relative_to(os.getcwd()):
        return os.path.relpath(folder)
    return str(folder)


def _hidden_from(source: Path, problem: Problem) -> HiddenPaths:
    """Returns what a program must not read: the problem's secrets, and its own surroundings."""
    secrets = list(problem.location.private)
    surroundings = []
    if not any(source.is_relative_to(path) for path in secrets):
        surroundings.append(source.absolute().parent)
    workspace = problem.location.workspace
    if workspace:
        secrets += [workspace / part for part in (*PARTS, ".git")]
        surroundings.append(workspace)
    return HiddenPaths(tuple(secrets), tuple(surroundings))
