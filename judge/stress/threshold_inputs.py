"""Makes the inputs on both sides of a threshold, with the answers of a problem's reference."""

import random
from functools import lru_cache

from judge.authoring.answers import ReferenceFailedError
from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.generate.thresholds import ThresholdSearch, has_thresholds
from judge.format.syntax.tree import Format, Frame
from judge.format.worst_cases.catalogue import generate_in_family
from judge.format.worst_cases.family import Uniform
from judge.model.errors import JudgeError, MachineError
from judge.stress.differential import DifferentialTester

_CACHED_PAIRS = 8


class ThresholdInputs:
    """The thresholds of one format. Two neighbouring seeds give the two sides of one."""

    def __init__(self, format: Format, tester: DifferentialTester) -> None:
        self._format = format
        self._tester = tester
        self._pair = lru_cache(_CACHED_PAIRS)(self._new_pair)

    @classmethod
    def of(cls, format: Format | None, tester: DifferentialTester) -> "ThresholdInputs | None":
        """Returns None if there is no number to vary, or no answer to watch."""
        if format is None or tester.reference is None or not has_thresholds(format):
            return None
        return cls(format, tester)

    def input(self, seed: int, size: int, reach: int | None) -> bytes:
        """Returns one side of a threshold or, if none is found, the input that was varied."""
        pair_seed, side = divmod(seed, 2)
        return self._pair(pair_seed, size, reach)[side]

    def _new_pair(self, seed: int, size: int, reach: int | None) -> tuple[bytes, bytes]:
        start = self._start(seed, Wish(size, reach))
        search = ThresholdSearch(self._format, start, self._answer_of)
        data = self._format.render(start)
        return search.pair(random.Random(seed), reach) or (data, data)

    def _start(self, seed: int, wish: Wish) -> Frame:
        """Returns in turn an input with numbers from all of their range, and one in any style."""
        if seed % 2:
            return generate(self._format, seed, wish)
        return generate_in_family(self._format, Uniform, seed, wish)

    def _answer_of(self, data: bytes) -> bytes | None:
        try:
            answer = self._tester.answered(data).answer
        except MachineError:
            raise
        except (ReferenceFailedError, JudgeError):  # no validator has seen this input
            return None
        assert isinstance(answer, bytes)
        return answer
