"""A seeded stock of random valid inputs with the reference's answers, for an audit to draw on."""

import time
import zlib
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from judge.analysis.duel import Duel
from judge.analysis.supply import Draw, Supply
from judge.engine.authoring import ReferenceFailedError
from judge.engine.validity import Validity
from judge.inputs.validate import Reached
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.verdict import Verdict

_MAIN_DRAWS = 240
_EXTRA_DRAWS = 40


class Specimen(NamedTuple):
    test: TestCase
    size: int
    seconds: float
    """What the reference took."""
    reached: frozenset[tuple[int, str]] = frozenset()


class Unanswered(NamedTuple):
    """A valid input on which the reference fails."""

    data: bytes
    verdict: Verdict


def specimen(duel: Duel, validity: Validity, data: bytes) -> Specimen | Unanswered:
    """For a valid input, and for a worker."""
    started = time.monotonic()
    try:
        test = duel.case(data)
    except ReferenceFailedError as error:
        return Unanswered(data, error.verdict)
    seconds = time.monotonic() - started
    reached: Reached = set()
    validity.format_objection(test, reached)
    return Specimen(test, len(data), seconds, frozenset(reached))


def gather(duel: Duel, validity: Validity, seed: int) -> list[Specimen | Unanswered]:
    """From the generator if there is one, and from the format, which favours extremes."""
    engine, problem, _ = duel
    generators = [*filter(None, [problem.generator]), *([None] if validity.format else [])]
    draws = []
    for generator, count in zip(generators, (_MAIN_DRAWS, _EXTRA_DRAWS), strict=False):
        supply = Supply(engine, problem, validity, generator)
        draws += [(supply, supply.draw(seed, index)) for index in range(count)]

    def make(job: tuple[Supply, Draw]) -> tuple[bytes, Specimen | Unanswered] | None:
        made = job[0].make(job[1])
        engine.listener(Advanced())
        return (made.data, specimen(duel, validity, made.data)) if made else None

    engine.listener(Stage(f"{problem.id}: making random inputs", len(draws)))
    return list(dict(filter(None, engine.pool.map(make, draws))).values())


def large_and_varied(corpus: Iterable[Specimen], count: int) -> list[Specimen]:
    """The fullest inputs, taken in turn from those that give each different answer."""
    by_answer: dict[object, list[Specimen]] = {}
    for each in sorted(corpus, key=_fullness, reverse=True):
        by_answer.setdefault(each.test.answer, []).append(each)
    # An answer that few inputs give tends to need more to go right.
    groups = sorted(by_answer.values(), key=len)
    if len(groups) > count:
        groups.sort(key=lambda group: _fullness(group[0]), reverse=True)
    return [each for turn in zip_longest(*groups) for each in turn if each][:count]


def _fullness(each: Specimen) -> int:
    """Inputs of one length, such as boards, differ in how well they compress."""
    parts = (part for part in each.test[1:] if isinstance(part, bytes))
    return sum(len(zlib.compress(part, 1)) for part in parts)
