"""A seeded stock of random valid inputs with the reference's answers, for an audit to draw on."""

import time
import zlib
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.authoring.validation import InputValidator
from judge.format.validate import Reached
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.input_source import Draw, InputSource

_MAIN_DRAWS = 240
_EXTRA_DRAWS = 40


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
        test = tester.case(data)
    except ReferenceFailedError as error:
        return Unanswered(data, error.verdict)
    seconds = time.monotonic() - started
    reached: Reached = set()
    validator.format_error(test, reached)
    return CorpusEntry(test, len(data), seconds, frozenset(reached))


def gather(
    tester: DifferentialTester, validator: InputValidator, seed: int
) -> list[CorpusEntry | Unanswered]:
    """Makes inputs with the generator, if there is one, and from the format."""
    engine, problem = tester.engine, tester.problem
    generators = [*filter(None, [problem.generator]), *([None] if validator.format else [])]
    draws = []
    for generator, count in zip(generators, (_MAIN_DRAWS, _EXTRA_DRAWS), strict=False):
        source = InputSource(engine, problem, validator, generator)
        draws += [(source, source.draw(seed, index)) for index in range(count)]

    def make(job: tuple[InputSource, Draw]) -> tuple[bytes, CorpusEntry | Unanswered] | None:
        made = job[0].make(job[1])
        engine.emit(Advanced())
        return (made.data, entry_for(tester, validator, made.data)) if made else None

    engine.emit(Stage(f"{problem.id}: making random inputs", len(draws)))
    return list(dict(filter(None, engine.map(make, draws))).values())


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
