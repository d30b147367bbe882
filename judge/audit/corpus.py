"""A seeded stock of random valid inputs with the reference's answers, for an audit to draw on."""

import time
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from judge.audit.budget import Budget
from judge.authoring.answers import ReferenceFailedError
from judge.authoring.validation import InputValidator
from judge.format.budget import OutOfBudgetError
from judge.format.validate.validator import Reached
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource

_DRAWS = 300
_DRAWS_FOR_NATIVE_REFERENCE = 800
_REFUSALS_PER_DRAW = 4
"""A draw that a validator refuses is made up for, until there are this many for each one wanted."""
_GENERATOR_PERIOD = 6
"""Beside a generator, only one draw in so many comes from the format."""

_SMALL_SIZE = 100
_MEDIUM_PERIOD = 11
_MEDIUM_SIZES = (30, 100, 300, 1000, 60, 200, 3000)


class CorpusEntry(NamedTuple):
    """A valid test, stored or random, that the reference passes."""

    test: TestCase
    size: int
    """The size of its input in bytes."""
    seconds: float
    """The time that the reference took."""
    reached: frozenset[tuple[int, str]] = frozenset()
    """The marks of the bounds that a random input reaches."""
    validator: InputValidator | None = None
    """The validator that noted those marks. A subtask's has bounds of its own."""


class Unanswered(NamedTuple):
    """A valid input on which the reference fails."""

    data: bytes
    verdict: Verdict
    description: str = ""
    """What kind of input it is, if it was built for a purpose."""


class Gathered(NamedTuple):
    """The distinct random inputs, and how the drawing went."""

    outcomes: list[CorpusEntry | Unanswered]
    draws: int
    valid: int
    """How many of the draws gave a valid input."""
    is_complete: bool
    """False if the time ran out while there were still few draws."""


class _Order(NamedTuple):
    """An input that is to be made."""

    source: InputSource
    draw: Draw


def entry_for(
    tester: DifferentialTester, validator: InputValidator, data: bytes
) -> CorpusEntry | Unanswered | None:
    """Notes which bounds an input reaches, and runs the reference on it.

    Returns None if the format refuses the input.
    """
    reached: Reached = set()
    if validator.format_error(TestCase("", data), reached):
        return None
    outcome = answered(tester, data)
    if isinstance(outcome, Unanswered):
        return outcome
    return outcome._replace(reached=frozenset(reached), validator=validator)


def answered(tester: DifferentialTester, data: bytes) -> CorpusEntry | Unanswered:
    """Runs the reference on a valid input. It notes no bounds, which is slow for a large one."""
    started = time.monotonic()
    try:
        test = tester.answered(data)
    except ReferenceFailedError as error:
        return Unanswered(data, error.verdict)
    return CorpusEntry(test, len(data), time.monotonic() - started)


def gather(tester: DifferentialTester, source: InputSource, seed: int, budget: Budget) -> Gathered:
    """Makes small and medium inputs with any generator and from any format, with their answers."""
    engine, validator = tester.engine, source.validator
    if not (source.generator or validator.format):
        return Gathered([], draws=0, valid=0, is_complete=True)
    by_input: dict[bytes, CorpusEntry | Unanswered] = {}

    def make(order: _Order) -> tuple[bytes, CorpusEntry | Unanswered] | None:
        try:
            generated = order.source.make(order.draw)
        except OutOfBudgetError:
            return None
        if generated is None:
            return None
        outcome = by_input.get(generated.data) or entry_for(tester, validator, generated.data)
        return (generated.data, outcome) if outcome else None

    wanted = _draws_wanted(tester, source)
    engine.emit(Stage(f"{tester.problem.id}: making random inputs", wanted))
    valid = refused = 0
    for made in engine.map(make, budget.timely(_orders(source, seed, budget)), ahead=1):
        if made is None:
            refused += 1
        else:
            valid += 1
            by_input.setdefault(*made)
            engine.emit(Advanced())
        if valid == wanted or refused == _REFUSALS_PER_DRAW * wanted:
            break
    draws = valid + refused
    return Gathered(list(by_input.values()), draws, valid, is_complete=draws >= _DRAWS)


def _draws_wanted(tester: DifferentialTester, source: InputSource) -> int:
    is_native = tester.reference and tester.reference.program.language.family.is_native
    return _DRAWS_FOR_NATIVE_REFERENCE if is_native and not source.generator else _DRAWS


def _orders(source: InputSource, seed: int, budget: Budget) -> Iterator[_Order]:
    """Yields orders without end."""
    format_source = source._replace(generator=None, deadline=lambda began: budget.deadline)
    for index in count():
        if source.generator:
            for turn in range(_GENERATOR_PERIOD - 1):
                yield _Order(source, source.draw(seed, index * _GENERATOR_PERIOD + turn))
        if source.validator.format:
            yield _Order(format_source, _draw_from_format(format_source, seed, index))


def _draw_from_format(source: InputSource, seed: int, index: int) -> Draw:
    draw = source.draw(seed, index)
    medium_index, remainder = divmod(index + 1, _MEDIUM_PERIOD)
    if remainder == 0:
        return draw._replace(size=_MEDIUM_SIZES[medium_index % len(_MEDIUM_SIZES)], original=None)
    return draw._replace(size=min(draw.size, _SMALL_SIZE))
