"""Makes random inputs from a format: new ones, and mutants of given ones."""

import math
import random
from collections import Counter
from collections.abc import Callable

from judge.format.generate.assemble import Assembler
from judge.format.generate.item_values import DeadEndError, Proposer, TooLargeError
from judge.format.generate.mutation import mutated
from judge.format.generate.proposer import LARGEST_SIZE, RandomProposer, Wish
from judge.format.syntax.tree import Edges, Format, Frame, statements
from judge.model.errors import UsageError

_TINY_SIZE = 8
_MOST_DEAD_ENDS = 400
_MOST_OVERSIZED = 24
_MOST_WASTED_WORK = 150_000
"""How many values may go into attempts that fail. None counts for more than `_LARGE_ATTEMPT`."""
_LARGE_ATTEMPT = 20_000
_DEAD_ENDS_BEFORE_GROWING = 8
_DEAD_ENDS_BEFORE_RESET = 128


def generate(
    format: Format,
    seed: int,
    wish: Wish,
    original: Frame | None = None,
    deadline: Callable[[], float] = lambda: math.inf,
    make_proposer: Callable[[Format, random.Random, Wish], Proposer] = RandomProposer,
) -> Frame:
    """Returns a valid input, which is a few changes away from `original` if that is given.

    Raises UsageError if none turns up, and OutOfBudgetError after the deadline.
    """
    chance = random.Random(seed)
    attempts = _Attempts(wish.size)
    while not attempts.are_used_up():
        proposer = make_proposer(format, chance, wish._replace(size=attempts.size))
        most_values = wish.most_values if attempts.size > _TINY_SIZE else LARGEST_SIZE
        assembler = Assembler(format, proposer, most_values)
        assembler.deadline = deadline
        try:
            return assembler.assemble(mutated(format, original, proposer) if original else {})
        except TooLargeError:
            attempts.record_oversized()
        except DeadEndError as dead_end:
            attempts.record_dead_end(dead_end, assembler.work)
    if attempts.dead_ends:
        raise _unsatisfied_error(attempts.dead_ends)
    raise _too_large_error(format)


class _Attempts:
    """The failed attempts at one input. They decide the size to try next, and when to give up."""

    def __init__(self, wished_size: int) -> None:
        self.size = wished_size
        self.dead_ends: list[DeadEndError] = []
        self._wished_size = wished_size
        self._oversized = 0
        self._wasted_work = 0

    def are_used_up(self) -> bool:
        return (
            len(self.dead_ends) >= _MOST_DEAD_ENDS
            or self._oversized >= _MOST_OVERSIZED
            or self._wasted_work >= _MOST_WASTED_WORK
        )

    def record_oversized(self) -> None:
        # At the smallest size only luck is left, so three such attempts are enough.
        self._oversized += 1 if self.size else _MOST_OVERSIZED // 3
        self.size = min(self.size // 4, 1000)

    def record_dead_end(self, dead_end: DeadEndError, work: int) -> None:
        self.dead_ends.append(dead_end)
        self._wasted_work += min(work, _LARGE_ATTEMPT)
        if work > _LARGE_ATTEMPT:  # a condition is cheaper to meet in a smaller input
            self.size //= 8
        elif len(self.dead_ends) % _DEAD_ENDS_BEFORE_RESET == 0:
            self.size = self._wished_size
        elif len(self.dead_ends) % _DEAD_ENDS_BEFORE_GROWING == 0:
            self.size = min(2 * self.size + 1, LARGEST_SIZE)  # perhaps only larger inputs are valid


def _unsatisfied_error(dead_ends: list[DeadEndError]) -> UsageError:
    """Returns an error that points at the place where most attempts ended."""
    counts = Counter(dead_end.place for dead_end in dead_ends)
    commonest = max(dead_ends, key=lambda dead_end: counts[dead_end.place])
    fix = "It is rarely or never met. Make bounds leave room for what follows, or use a generator."
    return commonest.place.error(f"found no input that satisfies it: {commonest}", fix)


def _too_large_error(format: Format) -> UsageError:
    places = [item.place for item in format.items()]
    places += [part.place for part in statements(format.body) if isinstance(part, Edges)]
    return places[0].error(f"every input is too large to generate: over {LARGEST_SIZE:,} values")


def size_at(index: int, chance: random.Random) -> int:
    """Returns the size for the input of this index in a search. Most are tiny, as those run fast.

    One input in 400 is as large as possible, one in 100 has some thousands of values, and one in 6
    has up to about a thousand. The last kind and the tiny ones grow as the search goes on.
    """
    if index % 400 == 70:
        return LARGEST_SIZE
    if index % 100 == 40:
        return int(2 ** chance.uniform(11, 14))
    if index % 6 == 5:
        return int(2 ** chance.uniform(min(index / 24, 3), min(index / 8 + 1, 10)))
    return chance.randint(min(index // 8, 1), min(index // 3, 8))
