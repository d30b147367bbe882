"""One whole stress test: the builds, the searches, the stored tests, and the shrinking."""

import contextlib
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice, takewhile

from judge.authoring.answers import ReferenceFailedError, answer, build_reference
from judge.authoring.generators import build_generator
from judge.authoring.samples import stored_inputs
from judge.authoring.validation import InputValidator
from judge.checking.locate import opening
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.format.generate.reaching import unreachable_lines
from judge.languages.program import Program
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Notice, Stage
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress import growth
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource
from judge.stress.lone_checker import LoneChecker
from judge.stress.reduction import Reduction
from judge.stress.search import Progress, Search, Trial
from judge.workspace.text import read_test_file

_BEFORE_STORED = 150  # so many random inputs come first, each with a real run of the solution
_DRAWS_OF_DRAFT = 500  # at most, before a guessed format is widened
_FIRST_INPUT_S = 5  # even the shortest search waits so long for its first input
_LEAST_SHRINKING_S = 3
_CHECKED_BYTES, _SMALL_BYTES = 2 << 20, 20_000


class StressTest:
    """The inputs come from the problem's generator, or its format, or else from the `drafts`."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        solution: Solution,
        drafts: Sequence[str],
        uses_lone_checker: bool = True,
    ) -> None:
        """With `uses_lone_checker`, a checker judges the outputs even if there is no reference."""
        if problem.task.interactor:
            # A problem without tests is given an empty input, which the problem need not allow.
            problem = replace(problem, tests=tuple(t for t in problem.tests if t.input != b""))
        self._engine = engine
        self._problem = problem
        self._solution = solution
        self._drafts = drafts
        self._progress = Progress()
        self._deadline = self._seconds = math.inf
        self._broken = self._check_format()
        compares = problem.has_answers and problem.solution_rules.reference
        reference = engine.submit(build_reference, engine, problem) if compares else None
        hunts = not (compares or problem.task.has_dialogue or engine.options.sanitize)
        builds = engine.map(self._build, [False, True] if hunts else [engine.options.sanitize])
        self._programs = [next(builds)]
        with contextlib.suppress(UsageError):  # this compiler has no sanitizers
            self._programs += (each for each in builds if each.sanitized)
        self._tester = DifferentialTester(
            engine, problem, reference.result() if reference else None
        )
        if uses_lone_checker and problem.checking.checker and problem.has_answers and not compares:
            self._tester.lone_checker = LoneChecker(engine, problem)
        if engine.options.sanitize and not (engine.options.debug or self._programs[0].sanitized):
            engine.warn(f"--sanitize has no effect on {self._programs[0].language.name}")
        helpers = (*problem.judging_programs, *problem.inputs.validators)
        list(engine.map(partial(engine.build_helper, problem), helpers))
        if problem.inputs.generator:
            build_generator(engine, problem, problem.inputs.generator)
        self._searches = [self._search(Excerpt(each)) for each in drafts] or [
            self._search(problem.inputs.format)
        ]
        self._search_used, self._origin = self._searches[0], "a random input"
        self._reduction: Reduction | None = None

    def _build(self, sanitize: bool) -> Program:
        try:
            return self._engine.build(self._problem, self._solution, sanitize)
        except CompileError as error:
            message = f"CE: it does not compile:\n{error}"
            raise UsageError(message, path=self._solution.path) from None

    def _check_format(self) -> set[str]:
        """Warns of what the format cannot mean, and returns the tests that break it."""
        validator = InputValidator(self._engine, self._problem)
        tests = stored_inputs(self._problem, _CHECKED_BYTES) if validator.format else []
        broken = {test.name: why for test in tests if (why := validator.format_error(test))}
        for name, why in islice(broken.items(), 1):
            more = f" (as do {len(broken) - 1} more)" if len(broken) > 1 else ""
            self._engine.warn(f"the test {name} breaks the format{more}: {why}")
        for line in unreachable_lines(validator.format) if validator.format else ():
            self._engine.warn(f"no input was found that has the format's line {line}")
        return set(broken)

    def _search(self, format: Excerpt | None) -> Search:
        engine, problem = (
            self._engine,
            replace(self._problem, inputs=self._problem.inputs._replace(format=format)),
        )
        source = InputSource.of(engine, problem, InputValidator(engine, problem), self._solution)
        source = source._replace(deadline=self._last_moment)
        search = Search(self._tester, source, self._programs, self._progress, bool(self._drafts))
        reference = self._tester.reference
        search.prefilter.prepare([self._programs[0], *([reference.program] if reference else [])])
        return search

    def _last_moment(self, began: float) -> float:
        """Returns when an input that is being made is no longer wanted."""
        if self._progress.found:
            return -math.inf
        if not self._progress.tries:
            return self._deadline + _FIRST_INPUT_S
        # Most wrong answers show on small inputs, so a large one must not hold those up for long.
        share = 0.25 if self._tester.has_opponent else 0.7
        return min(self._deadline, began + max(share * self._seconds, 2.5))

    def run(self, seed: int, seconds: float) -> StressResult:
        """Returns the best that was found, even after Ctrl-C."""
        self._deadline, self._seconds = time.monotonic() + seconds, seconds
        result = StressResult(seed, compared=self._tester.compares, inferred=bool(self._drafts))
        try:
            self._find(seed, seconds)
            trial = self._progress.found
            if trial and trial.found and not result.compared and trial.found.expected:
                # It rests on a stored answer, which no smaller input has.
                result = result._replace(compared=trial.found.result.verdict is Verdict.WA)
            if trial and result.compared == self._tester.compares:
                result = self._explained(trial, result)
        except KeyboardInterrupt:
            if not self._progress.found:
                raise
            result = result._replace(interrupted=True, shrunk=bool(self._reduction))
        except (JudgeError, UsageError) as error:
            if not self._progress.found:
                raise
            self._engine.warn(f"shrinking stopped: {error}")
        finally:
            self._deadline = -math.inf
        progress, format = self._progress, self._search_used.source.problem.inputs.format
        result = result._replace(
            tries=progress.tries, distinct=len(progress.seen), largest=progress.largest
        )
        if not (progress.found and progress.found.found):
            return result._replace(input_format=next(iter(self._drafts), format and format.text))
        start = progress.found.found
        best = self._reduction.best if self._reduction else start
        shown = (best.result.evidence or Evidence())._replace(
            input=opening(iter([best.input]), lines=60)
        )
        beyond = self._drafts and self._searches[0].source.validator.format_error(
            TestCase("", best.input)
        )
        return result._replace(
            counterexample=best._replace(result=replace(best.result, evidence=shown)),
            origin=f"{self._origin} of {count_of(len(start.input), 'byte')}",
            input_format=self._drafts[0] if self._drafts and not beyond else format and format.text,
            beyond_samples=bool(beyond),
        )

    def _find(self, seed: int, seconds: float) -> None:
        progress = self._progress
        self._try_checker_on_stored_answer()
        for number, search in enumerate(self._searches):
            self._search_used, left = search, len(self._searches) - number - 1
            # A guessed format is widened after a share of the time, or of the draws.
            end = self._deadline - seconds * left * (0.35 if self._tester.has_opponent else 0.42)
            # The first input is made alone, as even the smallest may take all the time.
            alone = 0 if number or self._problem.inputs.generator else 1
            if number == 0:
                self._go_on(search, seed, range(alone), end)
                self._go_on(search, seed, range(alone, _BEFORE_STORED), end)
                self._try_stored_tests()
            start = 0 if number else _BEFORE_STORED
            rest = range(start, _DRAWS_OF_DRAFT) if left else count(start)
            self._go_on(search, seed + number, rest, end, predict=True)
            if progress.found:
                return
        if not progress.tries:
            fix = "Give a format that makes small valid inputs, or a generator."
            raise UsageError("no valid input that the reference answers could be made in time", fix)
        if progress.judge_error:
            raise JudgeError(
                f"not every input could be judged: {progress.judge_error}\n"
                "If the problem forbids this input, correct the guessed format with --format."
            )
        if progress.unanswered:
            left_out = count_of(progress.unanswered, "input")
            self._engine.emit(Notice(f"not compared, as the reference gave no answer: {left_out}"))

    def _try_checker_on_stored_answer(self) -> None:
        checker, problem = self._tester.lone_checker, self._problem
        if checker is None or problem.task.has_dialogue:
            return
        self._engine.emit(Notice("there is no reference, so the checker gets an empty answer file"))
        for test in stored_inputs(problem, _CHECKED_BYTES):
            if test.answer is not None and not problem.checking.overrides:
                checker.confirm_stored_answer(test, read_test_file(test.answer, problem))
                return

    def _go_on(
        self, search: Search, seed: int, numbers: Iterable[int], end: float, predict: bool = False
    ) -> None:
        if not self._progress.found:
            self._engine.emit(Stage("inputs tried:"))
            self._engine.emit(Advanced(self._progress.tries))
            search.run(seed, numbers, end, predict)

    def _try_stored_tests(self) -> None:
        engine, problem = self._engine, self._problem
        if self._progress.found or not problem.tests:
            return
        engine.emit(Stage("trying the stored tests", len(problem.tests)))
        tests = stored_inputs(problem, math.inf)
        sure = {test.name for test in (*tests[:1], *stored_inputs(problem, _SMALL_BYTES))}
        timely = takewhile(lambda t: t.name in sure or time.monotonic() < self._deadline, tests)
        left = len(tests)

        def attempt(stored: TestCase) -> tuple[str, Counterexample | None]:
            engine.emit(Advanced())
            test = self._with_answer(stored)
            found = self._tester.counterexample(self._programs[0], test)
            if found and (why := InputValidator(engine, problem).program_error(test)):
                engine.warn(f"the test {test.name} is invalid, so it is left out: {why}")
                return test.name, None
            return test.name, found

        for name, found in engine.map(attempt, timely, ahead=1):
            left -= 1
            if found:
                self._origin = f"the stored test {name}"
                if name in self._broken:
                    self._origin += ", which breaks the format,"
                self._progress.found = Trial(
                    Draw(-1, 0), found.input, found, None, self._programs[0]
                )
                return
        if left:
            engine.emit(Notice(f"there was no time for {count_of(left, 'large stored test')}"))

    def _with_answer(self, stored: TestCase) -> TestCase:
        """Reads a stored test. If it is only an input, it is answered as a random one is."""
        test = TestCase(stored.name, read_test_file(stored.input, self._problem))
        if stored.answer is not None:
            return test._replace(answer=read_test_file(stored.answer, self._problem))
        if self._tester.lone_checker:
            return test._replace(answer=b"")
        if self._tester.reference:
            try:
                return test._replace(answer=answer(self._tester.reference, test))
            except ReferenceFailedError:
                self._progress.unanswered += 1
        return test

    def _explained(self, trial: Trial, result: StressResult) -> StressResult:
        """Shrinks the failure or, for a large input that is too slow, measures the growth."""
        assert trial.found and trial.program
        engine, search = self._engine, self._search_used
        deadline = max(self._deadline, time.monotonic() + _LEAST_SHRINKING_S)
        self._reduction = reduction = Reduction(
            search.source, search.prefilter, trial.program, trial.found, deadline
        )
        while reduction.best.result.verdict is Verdict.TLE and (frame := reduction.frame()):
            engine.emit(Stage("timing smaller inputs"))
            assert search.source.validator.format
            measured = growth.measure(
                Runner(engine, self._problem, trial.program), search.source.validator.format, frame
            )
            if measured.words:
                return result._replace(growth=measured.words)
            if not (measured.smaller and reduction.offer(measured.smaller)):
                break
        engine.emit(Stage("shrinking; candidates tried:"))
        shrunk = self._shrink_choices(reduction, trial)
        shrunk = reduction.through_format() or shrunk
        if reduction.may_be_smaller:
            engine.emit(Notice("shrinking stopped early; a smaller input may exist"))
        if self._problem.task.has_dialogue:
            expected = (
                reduction.best.expected
                if self._tester.lone_checker
                else reduction.best.expected or None
            )
            test = TestCase("", reduction.best.input, expected)
            recorded = self._tester.counterexample(trial.program, test, record=True)
            reduction.best = recorded or reduction.best
        return result._replace(shrunk=shrunk)

    def _shrink_choices(self, reduction: Reduction, trial: Trial) -> bool:
        generator = self._problem.inputs.generator if trial.draw.seed >= 0 else None
        made = generator and self._search_used.source.make(trial.draw, record=True)
        if made and made.data != trial.data:
            self._engine.emit(Notice("the generator ignores its seed, so it cannot be replayed"))
        if not (generator and made and made.choices and made.data == trial.data):
            return False
        reduction.through_choices(generator, trial.draw.seed, made)
        return True
