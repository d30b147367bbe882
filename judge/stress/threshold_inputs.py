"""Makes the inputs on both sides of a threshold, with the answers of a problem's reference."""

import random
import time
from functools import lru_cache, partial

from judge.authoring.answers import ReferenceFailedError
from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.generate.thresholds import ThresholdSearch, has_thresholds
from judge.format.syntax.tree import Format, Frame
from judge.format.worst_cases.catalogue import generate_in_family
from judge.format.worst_cases.family import Uniform
from judge.model.errors import JudgeError, MachineError
from judge.stress.differential import DifferentialTester

_SIZES = (2, 1, 4)
_CACHED_PAIRS = 8
_MOST_S = 2
"""A search is given up after this time, since the reference may be slow on large numbers."""


class ThresholdInputs:
    """The thresholds of one format, each of which has a seed."""

    def __init__(self, format: Format, tester: DifferentialTester) -> None:
        self._format = format
        self._tester = tester
        self._cached_pair = lru_cache(_CACHED_PAIRS)(self.pair)

    @classmethod
    def of(cls, format: Format | None, tester: DifferentialTester) -> "ThresholdInputs | None":
        """Returns None if there is no number to vary, or no answer to watch."""
        if format is None or tester.reference is None or not has_thresholds(format):
            return None
        return cls(format, tester)

    def pair(self, seed: int, reach: int | None = None) -> tuple[bytes, bytes] | None:
        """Returns the inputs on both sides of a threshold, unless none is found."""
        answer_of = partial(self._answer_of, time.monotonic() + _MOST_S)
        search = ThresholdSearch(self._format, self._start(seed, reach), answer_of)
        return search.pair(random.Random(seed), reach)

    def one_side(self, seed: int, side: int, reach: int | None) -> bytes:
        """Returns the first or the second input of a pair or, without one, a random input."""
        pair = self._cached_pair(seed, reach)
        return pair[side] if pair else self._format.render(self._start(seed, reach))

    def _start(self, seed: int, reach: int | None) -> Frame:
        """Returns a tiny input. Its numbers are uniform for an even seed, and else in any style."""
        wish = Wish(_SIZES[seed % len(_SIZES)], reach)
        if seed % 2:
            return generate(self._format, seed, wish)
        return generate_in_family(self._format, Uniform, seed, wish)

    def _answer_of(self, deadline: float, data: bytes) -> bytes | None:
        if time.monotonic() > deadline:
            return None
        try:
            answer = self._tester.answered(data).answer
        except MachineError:
            raise
        except (ReferenceFailedError, JudgeError):  # no validator has seen this input
            return None
        assert isinstance(answer, bytes)
        return answer
