"""Makes the input of each draw and judges the solution on it, on the workers."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.format.budget import OutOfBudgetError
from judge.format.infer.habits import Habits
from judge.format.shrink.by_choices import Generated
from judge.format.syntax.matching import SlowPatternError
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.stress.builds import Builds
from judge.stress.input_source import Draw, InputSource
from judge.stress.predictor import Prediction
from judge.stress.prefilter import Candidate, Prefilter
from judge.stress.setbacks import is_too_hard
from judge.stress.state import Failure, StressState


class Trial(NamedTuple):
    """What came of one draw. With neither a failure nor an error, its input passed."""

    draw: Draw
    data: bytes | None = None
    """The input. None if the draw was skipped, or gave no valid input."""
    failure: Failure | None = None
    error: UsageError | JudgeError | None = None
    """Why the input could not be made, answered or judged."""
    is_refused: bool = False
    """Whether a validator refused the input."""
    is_probe: bool = False
    """Whether that was a small version of the input, which itself was then not made."""
    is_uncompared: bool = False
    """Whether the input is too hard for the reference, so that the solution ran on it alone."""


class TrialRunner:
    """Tries the draws of one lane."""

    def __init__(
        self, builds: Builds, source: InputSource, state: StressState, habits: Habits | None
    ) -> None:
        self.prefilter = Prefilter(builds.tester, source, builds.stand_ins)
        self._builds = builds
        self._source = source
        self._state = state
        self._habits = habits
        self._predicted_program: Program | None = None

    def trials(
        self, draws: Iterator[Draw], has_time: Callable[[], bool], *, predict: bool, batch: bool
    ) -> Iterator[Trial]:
        """Yields a trial for each draw in order, though the workers may try them ahead of time.

        With `predict`, predictions may stand in for the solution's runs. With `batch`, inputs are
        made and predicted many at a time, and otherwise one by one. Once the time is up, only the
        trials that have begun are finished.
        """
        can_predict = predict and self._builds.sanitized is None
        self._predicted_program = self._builds.solution if can_predict else None
        if batch:
            candidates = self.prefilter.candidates(self._predicted_program, draws)
        else:
            candidates = map(Candidate, draws)
        timely = takewhile(lambda _: has_time(), candidates)

        def try_in_time(candidate: Candidate) -> Trial | None:
            return self._try(candidate) if candidate.is_cleared or has_time() else None

        # Large inputs that were begun ahead of time would take every worker from the small ones.
        ahead = 2 if batch else 0
        # A cleared candidate needs no run, so handing it to a worker would only cost time.
        tried = self._source.engine.map(
            try_in_time, timely, ahead=ahead, inline=attrgetter("is_cleared")
        )
        for trial in tried:
            if trial is None:
                return
            yield trial

    def _try(self, candidate: Candidate) -> Trial:
        """Makes and judges a candidate's input. This runs on a worker."""
        draw = candidate.draw
        if not candidate.is_cleared and not self._state.caps.allow(draw):
            return Trial(draw)
        try:
            probed = self._source.probed(draw, self.prefilter.is_accepted_by_validators)
            if probed is None:
                return Trial(draw, is_refused=True, is_probe=True)
            draw = probed
            generated = self.prefilter.input_of(candidate._replace(draw=draw))
        except OutOfBudgetError:
            if self._source.has_time:  # otherwise it was cut short, and need not be slow
                self._state.caps.lower_for_slow_making(draw)
            return Trial(draw)
        except SlowPatternError:
            raise
        except UsageError as error:
            # The format's conditions may well rule out the inputs of a family.
            return Trial(draw) if draw.family else Trial(draw, error=error)
        return self._try_input(candidate._replace(draw=draw), generated)

    def _try_input(self, candidate: Candidate, generated: Generated | None) -> Trial:
        draw = candidate.draw
        if generated and not candidate.is_cleared and not self._is_worth_running(generated.data):
            return Trial(draw)
        prediction = candidate.prediction if generated is candidate.generated else None
        trial = self._judge(draw, generated, prediction)
        # That the reference is too slow for a largest input is not worth a long validation.
        if generated and (trial.failure or (trial.error and not trial.is_uncompared)):
            return self._double_checked(trial, generated)
        return trial

    def _double_checked(self, trial: Trial, generated: Generated) -> Trial:
        """Makes sure that the input of a trial that went wrong is real and valid."""
        if not self._source.fits_format(generated.data):
            return Trial(trial.draw)
        if self.prefilter.is_confirmed(trial.draw, generated):
            return trial
        if self._source.generator is None:  # the same draw would give the same invalid input
            return Trial(trial.draw, is_refused=True)
        return self._judge(trial.draw, self._source.make(trial.draw), prediction=None)

    def _judge(
        self, draw: Draw, generated: Generated | None, prediction: Prediction | None
    ) -> Trial:
        if generated is None:
            return Trial(draw, is_refused=True)
        data = generated.data
        if hash(data) in self._state.passed_inputs:
            return Trial(draw, data)
        if draw.is_for_limits and not self._state.caps.is_answerable(draw):
            return self._judge_alone(draw, data)
        if prediction is None:
            [prediction] = self.prefilter.predictor.predict(self._predicted_program, [data])
        try:
            failure = self._builds.first_failure(partial(self._failure_on, draw, data, prediction))
        except ReferenceFailedError as error:
            if draw.is_for_limits and is_too_hard(draw, error):
                trial = self._judge_alone(draw, data)
                return trial._replace(error=trial.error or error)
            return Trial(draw, data, error=error)
        except JudgeError as error:
            return Trial(draw, data, error=error)
        if failure is None:
            self._state.passed_inputs.add(hash(data))
        return Trial(draw, data, failure)

    def _judge_alone(self, draw: Draw, data: bytes) -> Trial:
        """Looks only for a crash or a broken limit, which shows without an answer."""
        if self._state.is_closed or hash(data) in self._state.uncompared_inputs:
            return Trial(draw, data, is_uncompared=True)
        solution = self._builds.solution
        try:
            counterexample = self._builds.tester.counterexample(solution, TestCase("", data))
        except JudgeError as error:
            return Trial(draw, data, error=error)
        failure = None
        if counterexample:
            failure = Failure(counterexample, solution, draw, is_uncompared=True)
        return Trial(draw, data, failure, is_uncompared=True)

    def _failure_on(
        self, draw: Draw, data: bytes, prediction: Prediction, builds: Builds
    ) -> Failure | None:
        """Runs the solution's normal build and, if there is one, its build with sanitizers."""
        if self._state.is_stopped:  # nobody reads this trial, which would only hold up a worker
            return None
        solution, sanitized = builds.solution, builds.sanitized
        counterexample = self.prefilter.counterexample(solution, data, prediction)
        # Sanitizers find and explain crashes better, but their time and memory mean nothing.
        if sanitized and (counterexample is None or counterexample.result.verdict is Verdict.RE):
            crash = self._builds.tester.crash(sanitized, data)
            if crash:
                return Failure(crash, sanitized, draw)
        return Failure(counterexample, solution, draw) if counterexample else None

    def _is_worth_running(self, data: bytes) -> bool:
        """Says whether a failure on an input could take the place of any that is held back."""
        if self._source.climbs or not (self._habits and self._state.held_back):
            return True
        return self._state.is_less_doubtful(self._habits.likeness_of(data))
