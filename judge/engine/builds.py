"""Builds solutions and a problem's own programs, and runs the latter."""

import contextlib
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from judge.checking.protocols import Call, Ruling, adapter_for, without_report_file
from judge.languages import sources
from judge.languages.builder import Builder, Secrets
from judge.languages.language import Language
from judge.languages.named_files import Scope
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError
from judge.model.events import Listener, Notice
from judge.model.names import best_match
from judge.model.problem import Helper, Problem, Solution
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.sandbox.command import Caps, Command, Outcome
from judge.sandbox.diagnosis import denial_hint, how_it_ended
from judge.sandbox.sandbox import Sandbox
from judge.workspace.workspace import PARTS

_HELPER_IDLE_S = 3.0
_SHOWN_STDERR = 2000

Adapt = Callable[[Sources, Language], Sources]


def _secrets(problem: Problem, source: Path) -> Secrets:
    root = problem.workspace
    parts = [root / part for part in (*PARTS, ".git")] if root else []
    beside = [] if any(map(source.is_relative_to, problem.private)) else [source.absolute().parent]
    return Secrets((*problem.private, *parts), (*beside, *([root] if root else [])))


def shortened(text: str, width: int = _SHOWN_STDERR) -> str:
    text = text.strip("\n")
    if len(text) <= width:
        return text
    return f"{text[: width // 2]}\n... shortened ...\n{text[-width // 2 :]}"


class Builds:
    def __init__(self, builder: Builder, sandbox: Sandbox, warm: bool, listener: Listener) -> None:
        self._listener = listener
        self._warned: set[str] = set()
        self.builder = builder
        self._sandbox = sandbox
        self._warm = warm
        self._helpers: dict[tuple[Path, Adapt | None], Program | str] = {}
        self._locks: dict[Path, threading.Lock] = {}

    def language_of(self, problem: Problem, solution: Solution) -> Language:
        languages = self.builder.languages
        stated = solution.language or best_match(solution.name, problem.languages)
        language = languages.detect(solution.path, stated)
        if not stated and problem.languages and language.extensions:  # `*.py` fits a folder too
            stated = best_match(solution.name + language.extensions[0], problem.languages)
        return languages.named(stated) if stated else language

    def sources_of(
        self, problem: Problem, solution: Solution, scope: Scope | None = None
    ) -> Sources:
        """Reads a solution's files. By default it may name those of its own project."""
        return sources.gather(
            solution.path,
            self.language_of(problem, solution),
            self.builder.languages,
            scope or Scope.of(problem, solution.path),
            problem.supplied,
        )

    def solution(
        self,
        problem: Problem,
        solution: Solution,
        sanitize: bool = False,
        files: Sources | None = None,
    ) -> Program:
        """Raises CompileError. `files` stand in for the solution's own."""
        return self.builder.build(
            files or self.sources_of(problem, solution),
            self.language_of(problem, solution),
            _secrets(problem, solution.path),
            sanitize,
        )

    def helper_sources(self, problem: Problem, helper: Helper) -> tuple[Sources, Language]:
        languages = self.builder.languages
        language = languages.detect(helper.path, is_helper=True)
        scope = Scope.of(problem, helper.path, is_helper=True)
        return sources.gather(helper.path, language, languages, scope, is_helper=True), language

    def helper(self, problem: Problem, helper: Helper, adapt: Adapt | None = None) -> Program:
        """Built once. One that does not compile is a JudgeError."""
        key = helper.path, adapt
        with self._locks.setdefault(helper.path, threading.Lock()):
            if key not in self._helpers:
                try:
                    files, language = self.helper_sources(problem, helper)
                    files = adapt(files, language) if adapt else files
                    secrets = _secrets(problem, helper.path)
                    self._helpers[key] = self.builder.build(files, language, secrets)
                except CompileError as error:
                    self._helpers[key] = f"{helper.path.name} does not compile:\n{error}"
        built = self._helpers[key]
        if isinstance(built, str):
            raise JudgeError(built)
        return built

    def command(self, program: Program, helper: Helper, call: Call, wait_s: float = 0) -> Command:
        """`wait_s` is how long it may have to wait for a solution."""
        caps = Caps(helper.time_s, _HELPER_IDLE_S + wait_s, 2048 * MIB, 256 * MIB)
        command = program.command(caps, call.args, self._warm)
        files = {**command.files, **call.files}
        return command._replace(stdin=call.stdin, files=files, collect=call.collect)

    def run(self, program: Program, helper: Helper, call: Call) -> Outcome:
        return self._sandbox.run(self.command(program, helper, call))

    def guess(
        self, program: Program, helper: Helper, calls: Iterable[Call]
    ) -> list[Outcome | None]:
        return self._sandbox.guess([self.command(program, helper, call) for call in calls])

    def guess_accepted(
        self, problem: Problem, checker: Helper, calls: Iterable[Call]
    ) -> list[bool]:
        program = self.helper(problem, checker)

        def accepts(outcome: Outcome) -> bool:
            try:
                ruling = self.ruling(program, checker, outcome)
                return ruling.verdict is Verdict.AC and not ruling.doubt
            except JudgeError:
                return False

        return [bool(each and accepts(each)) for each in self.guess(program, checker, calls)]

    def crashed(self, program: Program, outcome: Outcome) -> bool:
        """An uncaught exception exits with 1 or 2, which to testlib also mean a wrong answer."""
        if outcome.stopped or outcome.exit_code < 0:
            return True
        if program.language.lost_a_thread(outcome.stderr):
            return True
        said = outcome.stderr.decode(errors="replace")
        deliberate = outcome.exit_code not in (1, 2) or said.startswith("wrong ")
        return not deliberate and program.language.died_of_exception(said)

    def fault(
        self, program: Program, helper: Helper, outcome: Outcome, what: str = ""
    ) -> JudgeError:
        said = shortened(program.in_users_terms(outcome.stderr))
        hint = denial_hint(outcome, self._sandbox.protections)
        if program.language.lost_a_thread(outcome.stderr) and not outcome.stopped:
            what = "had an uncaught exception in a thread"
        lines = [f"{helper.path.name} {what or how_it_ended(outcome)}", said, hint]
        return JudgeError("\n".join(filter(None, lines)))

    def ruling(self, program: Program, helper: Helper, outcome: Outcome) -> Ruling:
        """What a checker or an interactor decided. Raises JudgeError if it broke down."""
        if self.crashed(program, outcome):
            raise self.fault(program, helper, outcome)
        try:
            return adapter_for(helper).ruling(outcome)
        except JudgeError as error:
            raise self.fault(program, helper, outcome, str(error)) from None

    def warn_of_doubt(self, helper: Helper, ruling: Ruling) -> None:
        """Says, once for each program, that its verdicts may be misread."""
        warning = f"warning: {helper.path.name} {ruling.doubt}"
        with self._locks[helper.path]:
            if ruling.doubt and warning not in self._warned:
                self._warned.add(warning)
                self._listener(Notice(warning))

    def check(
        self, problem: Problem, checker: Helper, make_call: Callable[[Helper], Call]
    ) -> Ruling:
        """Runs a checker and returns what it decided. Raises JudgeError."""
        program = self.helper(problem, checker)
        with contextlib.closing(self.run(program, checker, make_call(checker))) as outcome:
            ruling = self.ruling(program, checker, outcome)
        if ruling.needs_stderr:
            plain = without_report_file(checker)
            with contextlib.closing(self.run(program, plain, make_call(plain))) as again:
                if again.exit_code == outcome.exit_code and not self.crashed(program, again):
                    ruling = self.ruling(program, plain, again)
        if ruling.verdict is Verdict.JE:
            raise JudgeError(ruling.message)
        self.warn_of_doubt(checker, ruling)
        return ruling
