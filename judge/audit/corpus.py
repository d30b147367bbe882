"""A seeded stock of random valid inputs with the reference's answers, for an audit to draw on."""

import time
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, takewhile, zip_longest
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.authoring.validation import InputValidator
from judge.format.budget import OutOfBudgetError
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.validate.validator import Reached
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource

# The numbers of small inputs.
_DRAWS = 240
_DRAWS_FOR_NATIVE_REFERENCE = 600
_DRAWS_BESIDE_GENERATOR = 40

_SMALL_SIZE = 100
_MEDIUM_SIZES = (30, 100, 300, 1000, 5000) * 2
_LARGE_SEED_STRIDE = 7919
_SMALL_INPUTS_S = 20
"""The time for all the small inputs, which only a slow reference uses up."""
_MAKING_S = 8
"""The time for making one input from the format."""
_SMALL_BYTES = 1000


class CorpusEntry(NamedTuple):
    """A valid test, stored or random, that the reference passes."""

    test: TestCase
    size: int
    """The size of its input in bytes."""
    seconds: float
    """The time that the reference took."""
    reached: frozenset[tuple[int, str]] = frozenset()
    """The marks of the bounds that a random input reaches."""


class Unanswered(NamedTuple):
    """A valid input on which the reference fails."""

    data: bytes
    verdict: Verdict


class _Order(NamedTuple):
    """An input that is to be made."""

    source: InputSource
    draw: Draw


def entry_for(
    tester: DifferentialTester, validator: InputValidator, data: bytes
) -> CorpusEntry | Unanswered:
    """Runs the reference on a valid input, and notes which bounds the input reaches."""
    started = time.monotonic()
    try:
        test = tester.answered(data)
    except ReferenceFailedError as error:
        return Unanswered(data, error.verdict)
    seconds = time.monotonic() - started
    reached: Reached = set()
    validator.format_error(test, reached)
    return CorpusEntry(test, len(data), seconds, frozenset(reached))


def gather(
    tester: DifferentialTester, source: InputSource, seed: int, largest_count: int
) -> list[CorpusEntry | Unanswered]:
    """Makes distinct inputs with any generator and from any format, and has them answered.

    Most are small, a few are of medium size, and `largest_count` are as large as the format allows.
    """
    engine, validator = tester.engine, source.validator
    small = _small_orders(tester, source, seed)
    large = _large_orders(source, seed, largest_count)

    def make(order: _Order) -> tuple[bytes, CorpusEntry | Unanswered] | None:
        engine.emit(Advanced())
        try:
            generated = order.source.make(order.draw)
        except OutOfBudgetError:
            return None
        if generated is None or validator.format_error(TestCase("", generated.data)):
            return None
        return generated.data, entry_for(tester, validator, generated.data)

    engine.emit(Stage(f"{tester.problem.id}: making random inputs", len(small) + len(large)))
    deadline = time.monotonic() + _SMALL_INPUTS_S
    timely_small = takewhile(lambda _: time.monotonic() < deadline, small)
    made = engine.map(make, chain(timely_small, large), ahead=2)
    by_input = dict(pair for pair in made if pair is not None)
    return list(by_input.values())


def _format_only(source: InputSource) -> InputSource:
    return source._replace(generator=None, deadline=lambda began: began + _MAKING_S)


def _small_orders(tester: DifferentialTester, source: InputSource, seed: int) -> list[_Order]:
    orders = []
    if source.generator:
        orders += [_Order(source, source.draw(seed, index)) for index in range(_DRAWS)]
    if source.validator.format:
        format_source = _format_only(source)
        for index in range(_draws_from_format(tester, source)):
            draw = format_source.draw(seed, index)
            orders.append(_Order(format_source, draw._replace(size=min(draw.size, _SMALL_SIZE))))
    return orders


def _draws_from_format(tester: DifferentialTester, source: InputSource) -> int:
    if source.generator:
        return _DRAWS_BESIDE_GENERATOR
    if tester.reference and tester.reference.program.language.family.is_native:
        return _DRAWS_FOR_NATIVE_REFERENCE
    return _DRAWS


def _large_orders(source: InputSource, seed: int, largest_count: int) -> list[_Order]:
    if source.validator.format is None:
        return []
    format_source = _format_only(source)
    sizes = [*_MEDIUM_SIZES, *[LARGEST_SIZE] * largest_count]
    return [
        _Order(format_source, Draw(seed + _LARGE_SEED_STRIDE * number, size))
        for number, size in enumerate(sizes, start=1)
    ]


def small_and_varied(corpus: Sequence[CorpusEntry], count: int) -> list[CorpusEntry]:
    """Chooses small inputs: half of them the richest, and the rest spread over all small sizes."""
    smallest = min((entry.size for entry in corpus), default=0)
    small = [entry for entry in corpus if entry.size <= smallest + _SMALL_BYTES]
    small.sort(key=lambda entry: entry.size)
    step = max(1, 2 * len(small) // count)
    chosen = [*large_and_varied(small, count // 2), *small[::step]]
    return list(dict.fromkeys(chosen))[:count]


def large_and_varied(corpus: Iterable[CorpusEntry], count: int) -> list[CorpusEntry]:
    """Chooses the richest inputs, taking them in turn from the groups that share an answer."""
    by_answer: dict[object, list[CorpusEntry]] = {}
    for entry in sorted(corpus, key=_richness, reverse=True):
        by_answer.setdefault(entry.test.answer, []).append(entry)
    # An answer that few inputs give tends to need more to go right, so rare answers come first.
    groups = sorted(by_answer.values(), key=len)
    if len(groups) > count:
        groups.sort(key=lambda group: _richness(group[0]), reverse=True)
    in_turn = [entry for turn in zip_longest(*groups) for entry in turn if entry is not None]
    return in_turn[:count]


def _richness(entry: CorpusEntry) -> int:
    """Returns a test's compressed size, which tells a full board from an empty one."""
    parts = (entry.test.input, entry.test.answer)
    return sum(len(zlib.compress(part, level=1)) for part in parts if isinstance(part, bytes))
