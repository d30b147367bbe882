"""Makes a failure easy to understand: shrinks its input, or measures the growth of a TLE."""

from dataclasses import replace

from judge.authoring.answers import ReferenceFailedError
from judge.engine.runner import Runner
from judge.format.budget import OutOfBudgetError
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.syntax.tree import Format, Frame
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Notice, Stage
from judge.model.problem import TestCase
from judge.model.results import Counterexample
from judge.model.verdict import Verdict
from judge.stress import growth
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw
from judge.stress.predictor import Prediction
from judge.stress.prefilter import Prefilter
from judge.stress.reduction import Reduction
from judge.stress.search import InputSearch
from judge.stress.stand_ins import StandIns
from judge.stress.state import Failure

_SMALLER_SIZES = (4, 16, 64, 256, 1024, 4096)
_SMALLER_REACHES = (100, 1000, 10_000)
_LARGE_BYTES = 5000
_MAKING_S = 0.5
_REMAKING_S = 5
"""The time for making an input of the same size as the one that failed."""


class Explanation:
    """The work on one failure. Its attributes hold what is known so far, even after Ctrl-C."""

    def __init__(
        self,
        tester: DifferentialTester,
        search: InputSearch,
        failure: Failure,
        deadline: float,
    ) -> None:
        self.growth = ""
        """For a TLE on a large input, how the time grows with the size."""
        self.is_shrunk = False
        """Whether a shrinker could work on the input."""
        self.fails_on_random_values_too = False
        """True if the failure came on a worst case, which has turned out not to be its cause."""
        self.is_repeatable = True
        """False if the generator has turned out to ignore its seed."""
        self.is_uncompared = failure.is_uncompared
        """Whether the counterexample is too hard for the reference, and so has no answer."""
        self._engine = tester.engine
        self._tester = tester
        self._source = search.source
        self._prefilter = search.prefilter
        if failure.is_uncompared:  # the reference would spend its time limit on each candidate
            self._prefilter = Prefilter(replace(tester, reference=None), search.source, StandIns())
        self._has_passed_uniform = search.has_passed_largest_uniform
        self._is_guess = search.is_guess
        self._is_unchecked = search.habits is not None
        """Whether nothing but the stored tests shows which inputs the problem allows."""
        self._failure = failure
        self._reduction = Reduction(
            search.source,
            self._prefilter,
            failure.program,
            failure.counterexample,
            deadline,
            search.habits,
        )

    @property
    def counterexample(self) -> Counterexample:
        """Returns the smallest counterexample so far."""
        return self._reduction.best

    def work_out(self) -> None:
        """Measures the growth if the failure is a TLE that has one. Otherwise, shrinks it."""
        self.fails_on_random_values_too = self._fails_without_worst_case()
        self._try_smaller_numbers()
        self.growth = self._measure_growth()
        if not self.growth:
            self._shrink()
        if self.is_uncompared:
            self._ask_for_answer()

    def _shrink(self) -> None:
        self._engine.emit(Stage("shrinking; candidates tried:"))
        self._try_smaller_draws()
        by_choices = self._shrink_choices()
        by_format = self._reduction.through_format()
        if self._reduction.towards_samples():
            self._reduction.through_format()
        if self._reduction.may_be_smaller:
            self._engine.emit(Notice("shrinking stopped early; a smaller input may exist"))
        if self._tester.problem.task.has_dialogue:
            self._record_dialogue()
        self.is_shrunk = by_choices or by_format

    def _ask_for_answer(self) -> None:
        """Gives the reference the final input, which may be smaller or easier than was feared."""
        try:
            test = self._tester.answered(self.counterexample.input)
        except ReferenceFailedError:
            return
        assert isinstance(test.answer, bytes)
        self._reduction.best = self.counterexample._replace(expected=test.answer)
        self.is_uncompared = False

    def _fails_without_worst_case(self) -> bool:
        """Tries uniform values in place of a worst case, unless the search has done so before."""
        draw = self._failure.draw
        if draw is None or draw.worst_case is None:
            return False
        if self._has_passed_uniform and draw.size == LARGEST_SIZE and not draw.has_proportions:
            return False
        try:
            data = self._made_again(draw._replace(worst_case=None, is_exact=True), _REMAKING_S)
            found = self._prefilter.counterexample(self._failure.program, data, Prediction())
        except (UsageError, JudgeError, OutOfBudgetError):
            return False
        return found is not None and found.result.verdict is self.counterexample.result.verdict

    def _made_again(self, draw: Draw, seconds: float = _MAKING_S) -> bytes:
        # The source has stopped making inputs, now that there is a failure.
        source = self._source._replace(deadline=lambda began: began + seconds)
        return source.make_unvalidated(draw).data

    def _measure_growth(self) -> str:
        """Returns the trend of a TLE, or "". A smaller input that is too slow replaces the best."""
        format = self._source.validator.format
        if format is None or self.counterexample.result.verdict is not Verdict.TLE:
            return ""
        runner = Runner(self._engine, self._tester.problem, self._failure.program)
        while frame := self._reduction.frame():
            self._engine.emit(Stage("timing smaller inputs"))
            measured = growth.measure(runner, format, frame, is_guess=self._is_guess)
            if measured.description:
                if self._is_unchecked:
                    self._try_smaller_size(format, frame, measured)
                return measured.description
            if not measured.smaller_input or not self._reduction.offer(measured.smaller_input):
                break
        return ""

    def _try_smaller_size(self, format: Format, frame: Frame, measured: growth.Growth) -> None:
        """Cuts a TLE of a guess down, which makes it likelier to be within the real bounds."""
        data = measured.smaller_input
        if measured.slow_size:
            data = growth.cut_down(format, frame, measured.slow_size)
        if data and self._reduction.offer(data):
            self.is_shrunk = True

    def _try_smaller_numbers(self) -> None:
        """Makes a large input of a guess again, with numbers that are likelier to be allowed."""
        draw = self._failure.draw
        if draw is None or not self._is_unchecked or len(self.counterexample.input) < _LARGE_BYTES:
            return
        for reach in _SMALLER_REACHES:
            if draw.reach is not None and reach >= draw.reach:
                return
            try:
                data = self._made_again(draw._replace(reach=reach), _REMAKING_S)
            except (UsageError, OutOfBudgetError):
                continue
            if self._reduction.offer(data):
                return

    def _try_smaller_draws(self) -> None:
        """Makes a large failing draw again at small sizes, which is quicker than shrinking it."""
        draw = self._failure.draw
        if draw is None or self._source.generator:
            return
        for size in _SMALLER_SIZES:
            length = len(self.counterexample.input)
            if length < _LARGE_BYTES or size >= draw.size:
                return
            try:
                data = self._made_again(draw._replace(size=size, lopsided=None))
            except (UsageError, OutOfBudgetError):
                return
            if len(data) >= length or self._reduction.offer(data):
                return

    def _shrink_choices(self) -> bool:
        """Shrinks through the generator's random choices. Returns False if there are none."""
        generator, draw = self._source.generator, self._failure.draw
        if generator is None or draw is None:
            return False
        recorded = self._source.make(draw, record=True)
        if recorded is None:
            return False
        if recorded.data != self._failure.counterexample.input:
            self._engine.emit(Notice("the generator ignores its seed, so it cannot be replayed"))
            self.is_repeatable = False
            return False
        if not recorded.choices:
            return False
        self._reduction.through_choices(generator, draw.seed, recorded)
        return True

    def _record_dialogue(self) -> None:
        """Runs the final input once more, since dialogues are not kept during the search."""
        best = self._reduction.best
        test = TestCase("", best.input, best.expected or None)
        recorded = self._tester.counterexample(self._failure.program, test, record=True)
        if recorded:
            self._reduction.best = recorded
