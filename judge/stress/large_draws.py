"""The two endless sequences of large draws, which a stress test and an audit share.

- `large_draw` gives random inputs with the counts at their maxima. In some, only one count is, and
  the others are small. Those hold thousands of tiny cases, or thousands of queries on a tiny array,
  and so find rare wrong answers at the price of one run.
- `hard_draw` gives the known worst cases, and inputs with random proportions. It has the same kind
  of input at any size, so a medium one shows whether the largest is worth its cost.
"""

from enum import Enum, auto

from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.worst_cases.catalogue import WorstCase
from judge.stress.input_source import Draw, InputSource, Lopsided

_MEDIUM_SIZES = (100_000, 1000, 10_000, 300, 3000, 30_000)
_OTHER_SIZES = (6, 30, 3, 300)
"""The other sizes of a lopsided input."""
_PLAIN_RANDOM_INDEX = 1


class _LargeKind(Enum):
    """The kinds of large random input, which come in this order."""

    UNIFORM = auto()
    LOPSIDED = auto()
    STYLED = auto()
    """With values in random styles, such as near their bounds."""
    MEDIUM = auto()
    """For a reference that cannot answer the largest inputs, or a validator that refuses them."""


def large_draw(source: InputSource, seed: int, index: int) -> Draw:
    """Returns the large random draw with this index."""
    cycle, place = divmod(index, len(_LargeKind))
    kind = list(_LargeKind)[place]
    if kind is _LargeKind.UNIFORM:
        return Draw(seed, LARGEST_SIZE, is_exact=True, is_for_limits=source.outgrows_reference)
    if kind is _LargeKind.MEDIUM:
        return Draw(seed, _MEDIUM_SIZES[cycle % len(_MEDIUM_SIZES)])
    marks = source.size_marks
    if kind is _LargeKind.LOPSIDED and len(marks) > 1:
        turn, position = divmod(cycle, len(marks))
        lopsided = Lopsided(marks[-1 - position], _OTHER_SIZES[turn % len(_OTHER_SIZES)])
        return Draw(seed, LARGEST_SIZE, lopsided=lopsided)
    return Draw(seed, LARGEST_SIZE)


def hard_draw(source: InputSource, seed: int, index: int, size: int) -> Draw:
    """Returns a worst case for an even index, and a random input for an odd one.

    All are skewed, apart from the first random one and the first pass through the worst cases.
    """
    turn, place = divmod(index, 2)
    case = worst_case_at(source, turn) if place == 0 and source.worst_cases else None
    is_skewed = index != _PLAIN_RANDOM_INDEX and index not in plain_worst_case_indices(source)
    draw = Draw(seed, size, worst_case=case, is_exact=True, is_skewed=is_skewed)
    return draw._replace(is_for_limits=source.outgrows_reference)


def plain_worst_case_indices(source: InputSource) -> range:
    """Returns the indices at which `hard_draw` gives each worst case without a skew."""
    return range(0, 2 * len(source.worst_cases), 2)


def worst_case_at(source: InputSource, turn: int) -> WorstCase:
    """Returns the worst cases that fit the format in turn, over and over."""
    return source.worst_cases[turn % len(source.worst_cases)]
