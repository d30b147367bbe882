"""The lanes of a search: sequences of draws, each with one kind of input.

A draw depends only on the seed, its lane and its index there. The clock decides how far each lane
gets (see `schedule`) and which draws are tweaked (see `suspects`), but not what an index means. The
one exception is a threshold that takes too long to find, for which a random input stands in.
"""

import random
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from judge.format.generate.proposer import LARGEST_SIZE
from judge.stress.input_source import SEED_COUNT, Draw, InputSource
from judge.stress.large_draws import hard_draw, large_draw, worst_case_at

_LARGEST_SMALL_SIZE = 1024
_MOST_SMALL_VALUES = 2500
_WORST_CASE_PERIOD = 6
"""Among the small draws, one in so many is a known worst case."""
_SMALL_WORST_CASE_SIZES = (3, 5, 8, 13, 32, 100)
_VARIATION_SIZE = 8
_THRESHOLD_SIZE = 2

# Under a guess, counts climb through common bounds. The first at which a solution is too slow is
# likely to be within the real one. Each step that is quick to make is taken twice: first with
# small numbers, which nearly every problem allows, and then with numbers that grow with the count.
_QUICK_STEPS = (50, 100, 300, 1000, 2000, 5000, 10_000)
_SMALL_NUMBERS = 8
_COMMONEST_BOUND = 100_000
_LADDER = (
    *((size, reach) for size in _QUICK_STEPS for reach in (_SMALL_NUMBERS, size // 2)),
    (_COMMONEST_BOUND, _COMMONEST_BOUND // 2),
)
"""The size and the reach of each step."""
LADDER_LENGTH = len(_LADDER)
_TOP_STEPS = ((_COMMONEST_BOUND, _SMALL_NUMBERS), (2 * _COMMONEST_BOUND, _COMMONEST_BOUND))
"""After the ladder, these take turns with the worst cases."""

# Numbers climb too, so that a failure comes at the least of these that shows it.
_REACHES = (100, 1000, 10**4, 10**5, 10**6, 10**9, 10**12, None)

# A lane is mostly refused if less than this share was valid, of so many or in so much time.
_LOW_VALID_SHARE = 0.25
_ENOUGH_TO_TELL = 8
_ENOUGH_TO_TELL_S = 1.5

# A lane's inputs are taken to be valid after so many were, with at most this share refused.
_ENOUGH_TO_TRUST = 6
_TRUSTED_REFUSED_SHARE = 0.01


class Lane(IntEnum):
    """A kind of input. The numbers are part of the seeds that `replay` makes."""

    SMALL = 0
    """Mostly tiny inputs, on which most wrong answers show. A generator has only this lane."""
    LARGE = 1
    """Random inputs at the format's upper bounds, which show slow code and overflows."""
    VARIED = 2
    """Stored tests with a few changes, which often keep the rules that the format cannot state."""
    WORST = 3
    """The known worst cases and skewed inputs in turn, at the format's upper bounds."""
    SCREENING = 4
    """The same draws at a medium size, to see which of them the solution is slow on."""
    THRESHOLD = 5
    """Tiny inputs in which a number is just before or just after a change of the answer."""


HEAVY_LANES = frozenset([Lane.LARGE, Lane.WORST, Lane.SCREENING, Lane.THRESHOLD])
"""The lanes whose inputs take so long that they are made and judged one by one."""

_DRAWS_PER_REACH = {
    Lane.SMALL: 50,
    Lane.VARIED: 50,
    Lane.LARGE: 4,
    Lane.WORST: 12,
    Lane.SCREENING: 12,
    Lane.THRESHOLD: 12,
}
"""Where numbers climb, how many draws each lane makes at one reach.

The large lane moves on soonest, so that it gets to the top even if the solution slows down.
"""


class DrawIndex(NamedTuple):
    """Names a draw within a lane."""

    number: int
    tweaks: tuple[int, ...] = ()
    """The seeds of the changes to the proportions of the draw with that number."""


@dataclass
class LaneProgress:
    """How far a search has come in one lane."""

    draws: int = 0
    judged: int = 0
    refused: int = 0
    """The number of inputs that a validator refused."""
    refused_probes: int = 0
    """How many of those were only the small version of a large input."""
    draws_since_new_input: int = 0
    seconds: float = 0.0
    last_turn_draws: int = 0
    last_turn_seconds: float = 0.0

    def record_turn(self, draws: int, seconds: float) -> None:
        self.seconds += seconds
        self.last_turn_draws = draws
        self.last_turn_seconds = seconds

    @property
    def is_nearly_always_valid(self) -> bool:
        is_telling = self.judged >= _ENOUGH_TO_TRUST
        return is_telling and self.refused <= _TRUSTED_REFUSED_SHARE * self.judged

    @property
    def is_mostly_refused(self) -> bool:
        made = self.judged + self.refused
        is_telling = made >= _ENOUGH_TO_TELL or self.seconds > _ENOUGH_TO_TELL_S
        return is_telling and self.judged < _LOW_VALID_SHARE * made


def has_lane(source: InputSource, lane: Lane) -> bool:
    """Says whether a source can make the draws of a lane."""
    if source.generator:
        return lane is Lane.SMALL
    if source.climbs:  # an earlier draft had the same small inputs
        return lane is Lane.LARGE
    if lane is Lane.VARIED:
        return bool(source.originals)
    if lane is Lane.SCREENING:
        return source.screening_size > 0
    if lane is Lane.THRESHOLD:
        return source.thresholds is not None
    return True


def draw_in(lane: Lane, source: InputSource, search_seed: int, index: DrawIndex) -> Draw:
    """Returns the draw with this index in a lane."""
    return _numbered_draw(lane, source, search_seed, index.number)._replace(tweaks=index.tweaks)


def _numbered_draw(lane: Lane, source: InputSource, search_seed: int, index: int) -> Draw:
    if source.generator:
        return source.draw(search_seed, index)
    if source.climbs:
        return _step_of_ladder(source, source.draw(search_seed, index).seed, index)
    draw = _of_lane(lane, source, search_seed, index)
    if source.has_growing_numbers:
        step = index // _DRAWS_PER_REACH[lane]
        return draw._replace(reach=_REACHES[step % len(_REACHES)])
    return draw


def _of_lane(lane: Lane, source: InputSource, search_seed: int, index: int) -> Draw:
    draw = source.draw(search_seed, index)
    if lane is Lane.LARGE:
        return large_draw(source, draw.seed, index)
    if lane is Lane.WORST:
        return hard_draw(source, draw.seed, index, LARGEST_SIZE)
    if lane is Lane.SCREENING:
        return hard_draw(source, draw.seed, index, source.screening_size)
    if lane is Lane.THRESHOLD:  # an odd index is the other side of the draw before it
        side = index % 2
        return Draw(
            source.draw(search_seed, index // 2).seed, _THRESHOLD_SIZE, side_of_threshold=side
        )
    if lane is Lane.VARIED:
        return _variation(source, draw.seed)
    return _small_draw(source, draw, index)


def _small_draw(source: InputSource, draw: Draw, index: int) -> Draw:
    turn, place = divmod(index, _WORST_CASE_PERIOD)
    if source.worst_cases and turn > 0 and place == 0:
        size = random.Random(draw.seed).choice(_SMALL_WORST_CASE_SIZES)
        return Draw(draw.seed, size, worst_case=worst_case_at(source, turn - 1))
    return draw._replace(size=min(draw.size, _LARGEST_SMALL_SIZE), most_values=_MOST_SMALL_VALUES)


def _step_of_ladder(source: InputSource, seed: int, index: int) -> Draw:
    if index < LADDER_LENGTH:
        return Draw(seed, *_LADDER[index], is_exact=True)
    turn, place = divmod(index - LADDER_LENGTH, 2)
    if place == 0 and source.worst_cases:
        case = worst_case_at(source, turn)
        return Draw(seed, _COMMONEST_BOUND, worst_case=case, is_exact=True)
    return Draw(seed, *_TOP_STEPS[turn % len(_TOP_STEPS)], is_exact=True)


def _variation(source: InputSource, seed: int) -> Draw:
    # The small lane has variations with the same seeds, which these should not repeat.
    return Draw(seed + SEED_COUNT, _VARIATION_SIZE, original=seed % len(source.originals))
