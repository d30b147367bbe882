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

_DRAWS, _DRAWS_IF_NATIVE, _BESIDE_GENERATOR = 240, 600, 40
_MEDIUM_SIZES = (30, 100, 300, 1000, 5000) * 2
_GATHERING_S, _MAKING_S = 20, 8
_SMALL_BYTES = 1000


class CorpusEntry(NamedTuple):
    test: TestCase
    size: int
    seconds: float
    """What the reference took."""
    reached: frozenset[tuple[int, str]] = frozenset()


class Unanswered(NamedTuple):
    """A valid input on which the reference fails."""

    data: bytes
    verdict: Verdict


def entry_for(
    tester: DifferentialTester, validator: InputValidator, data: bytes
) -> CorpusEntry | Unanswered:
    """Runs the reference on a valid input."""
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
    tester: DifferentialTester, source: InputSource, seed: int, largest: int
) -> list[CorpusEntry | Unanswered]:
    """Makes inputs with any generator and from the format, so many of the `largest` size."""
    engine, validator = tester.engine, source.validator
    plain = source._replace(generator=None, deadline=lambda began: began + _MAKING_S)
    draws = [(source, source.draw(seed, n)) for n in range(_DRAWS) if source.generator]
    sizes = [*_MEDIUM_SIZES, *[LARGEST_SIZE] * largest] if validator.format else []
    is_native = tester.reference and tester.reference.program.language.family.is_native
    small = _BESIDE_GENERATOR if source.generator else _DRAWS_IF_NATIVE if is_native else _DRAWS
    draws += (
        (plain, draw._replace(size=min(draw.size, 100)))
        for draw in (plain.draw(seed, n) for n in range(small) if validator.format)
    )
    large = [(plain, Draw(seed + 7919 * number, size)) for number, size in enumerate(sizes, 1)]

    def make(job: tuple[InputSource, Draw]) -> tuple[bytes, CorpusEntry | Unanswered] | None:
        engine.emit(Advanced())
        try:
            made = job[0].make(job[1])
        except OutOfBudgetError:
            return None
        if made is None or validator.format_error(TestCase("", made.data)):
            return None
        return made.data, entry_for(tester, validator, made.data)

    engine.emit(Stage(f"{tester.problem.id}: making random inputs", len(draws + large)))
    end = time.monotonic() + _GATHERING_S  # which only a slow reference reaches
    timely = takewhile(lambda _: time.monotonic() < end, draws)
    made = engine.map(make, chain(timely, large), ahead=2)
    return list(dict(filter(None, made)).values())


def small_and_varied(corpus: Sequence[CorpusEntry], count: int) -> list[CorpusEntry]:
    """Returns small inputs: half of them the fullest, and the others of all sizes."""
    least = min((each.size for each in corpus), default=0)
    small = sorted((e for e in corpus if e.size <= least + _SMALL_BYTES), key=lambda e: e.size)
    spread = small[:: max(1, 2 * len(small) // count)]
    return list(dict.fromkeys([*large_and_varied(small, count // 2), *spread]))[:count]


def large_and_varied(corpus: Iterable[CorpusEntry], count: int) -> list[CorpusEntry]:
    """Returns the fullest inputs, taken in turn from those that give each different answer."""
    by_answer: dict[object, list[CorpusEntry]] = {}
    for each in sorted(corpus, key=_fullness, reverse=True):
        by_answer.setdefault(each.test.answer, []).append(each)
    # An answer that few inputs give tends to need more to go right.
    groups = sorted(by_answer.values(), key=len)
    if len(groups) > count:
        groups.sort(key=lambda group: _fullness(group[0]), reverse=True)
    return [each for turn in zip_longest(*groups) for each in turn if each][:count]


def _fullness(each: CorpusEntry) -> int:
    # Inputs of one length, such as boards, differ in how well they compress.
    parts = (part for part in each.test[1:] if isinstance(part, bytes))
    return sum(len(zlib.compress(part, 1)) for part in parts)
