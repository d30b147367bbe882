"""Makes pairs of tests that lie on both sides of a change of the answer."""

from functools import partial

from judge.audit import corpus
from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.format.shrink.by_choices import Generated
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import InputSource
from judge.stress.threshold_inputs import ThresholdInputs

_SEARCHES = 12

Outcomes = list[CorpusEntry | Unanswered]


def threshold_tests(
    tester: DifferentialTester, source: InputSource, seed: int, budget: Budget
) -> tuple[Outcomes, int]:
    """Returns the valid inputs with their answers, and how many searches had no time."""
    thresholds = ThresholdInputs.of(source.validator.format, tester)
    if thresholds is None:
        return [], 0
    engine = tester.engine
    engine.emit(Stage(f"{tester.problem.id}: looking for thresholds", _SEARCHES))
    seeds = (source.draw(seed, index).seed for index in range(_SEARCHES))
    search = partial(_answered_pair, tester, source, thresholds)
    outcomes: Outcomes = []
    searches_left = _SEARCHES
    for pair in engine.map(search, budget.timely(seeds), ahead=1):
        engine.emit(Advanced())
        outcomes += pair
        searches_left -= 1
    return outcomes, searches_left


def _answered_pair(
    tester: DifferentialTester, source: InputSource, thresholds: ThresholdInputs, seed: int
) -> Outcomes:
    try:
        pair = thresholds.pair(seed) or ()
    except UsageError:  # the format's conditions rule out such a tiny input
        return []
    valid = [data for data in pair if not source.validation_error(Generated(data))]
    outcomes = [corpus.entry_for(tester, source.validator, data) for data in valid]
    return [outcome for outcome in outcomes if outcome]
