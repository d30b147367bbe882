"""The lanes of a search: endless sequences of draws, each with one kind of input.

A draw depends only on the seed, its lane and its index there. The clock decides how far each lane
gets (see `schedule`), but never what a lane holds.
"""

import random
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from judge.format.generate.proposer import LARGEST_SIZE
from judge.stress.input_source import SEED_COUNT, Draw, InputSource, Lopsided

_LARGEST_SMALL_SIZE = 1024
_WORST_CASE_PERIOD = 6
"""Among the small draws, one in so many is a known worst case."""
_SMALL_WORST_CASE_SIZES = (3, 5, 8, 13, 32, 100)
_MEDIUM_SIZES = (100_000, 1000, 10_000, 300, 3000, 30_000)
_VARIATION_SIZE = 8
_SHARE_OMITTING_LINES = 0.7
_OTHER_SIZES = (6, 30, 3, 300)
"""The other sizes of a lopsided input."""

# Under a guess, counts climb through common bounds. The first at which a solution is too slow is
# likely to be within the real one. Each step that is quick to make is taken twice: first with
# small numbers, which nearly every problem allows, and then with numbers that grow with the count.
_QUICK_STEPS = (50, 100, 300, 1000, 2000, 5000, 10_000)
_SLOW_STEPS = (100_000, 200_000)
_SMALL_NUMBERS = 8
_LADDER = (
    *((size, reach) for size in _QUICK_STEPS for reach in (_SMALL_NUMBERS, size // 2)),
    *((size, size // 2) for size in _SLOW_STEPS),
    (_SLOW_STEPS[0], _SMALL_NUMBERS),
)
"""The size and the reach of each step."""

# With fewer valid inputs than this share, among at least so many, a lane is mostly refused.
_LOW_VALID_SHARE = 0.25
_ENOUGH_TO_TELL = 8

# A lane's inputs are taken to be valid after so many were, with at most this share refused.
_ENOUGH_TO_TRUST = 6
_ENOUGH_LARGE_TO_TRUST = 1
_TRUSTED_REFUSED_SHARE = 0.01


class Lane(IntEnum):
    """A kind of input. The numbers are part of the seeds that `replay` makes."""

    SMALL = 0
    """Mostly tiny inputs, on which most wrong answers show. A generator has only this lane."""
    LARGE = 1
    """Inputs at the format's upper bounds, which show slow code and overflows."""
    VARIED = 2
    """Stored tests with a few changes, which often keep the rules that the format cannot state."""


class _LargeKind(Enum):
    UNIFORM = auto()
    RANDOM = auto()
    """With values in random styles, such as near their bounds."""
    WORST_CASE = auto()
    LOPSIDED = auto()
    MEDIUM = auto()
    """For a reference that cannot answer the largest inputs, or a validator that refuses them."""


_LARGE_CYCLE = (
    _LargeKind.UNIFORM,  # first, so that a worst case is not blamed for what any large input does
    _LargeKind.WORST_CASE,
    _LargeKind.WORST_CASE,
    _LargeKind.LOPSIDED,
    _LargeKind.WORST_CASE,
    _LargeKind.RANDOM,
    _LargeKind.WORST_CASE,
    _LargeKind.MEDIUM,
    _LargeKind.RANDOM,
)


@dataclass
class LaneProgress:
    """How far a search has come in one lane."""

    next_index: int = 0
    judged: int = 0
    refused: int = 0
    """The number of inputs that a validator refused."""
    draws_since_new_input: int = 0
    seconds: float = 0.0
    last_turn_draws: int = 0
    last_turn_seconds: float = 0.0

    def record_turn(self, draws: int, seconds: float) -> None:
        self.seconds += seconds
        self.last_turn_draws = draws
        self.last_turn_seconds = seconds

    def is_nearly_always_valid(self, lane: Lane) -> bool:
        enough = _ENOUGH_LARGE_TO_TRUST if lane is Lane.LARGE else _ENOUGH_TO_TRUST
        return self.judged >= enough and self.refused <= _TRUSTED_REFUSED_SHARE * self.judged

    @property
    def is_mostly_refused(self) -> bool:
        made = self.judged + self.refused
        return made >= _ENOUGH_TO_TELL and self.judged < _LOW_VALID_SHARE * made


def draw_in(lane: Lane, source: InputSource, search_seed: int, index: int) -> Draw:
    """Returns the draw with this index in a lane."""
    draw = source.draw(search_seed, index)
    if source.generator:
        return draw
    if lane is Lane.LARGE:
        return _large_draw(source, draw.seed, index)
    if lane is Lane.VARIED:
        return _variation(source, draw.seed)
    return _small_draw(source, draw, index)


def _small_draw(source: InputSource, draw: Draw, index: int) -> Draw:
    turn, place = divmod(index, _WORST_CASE_PERIOD)
    if source.worst_cases and turn > 0 and place == 0:
        size = random.Random(draw.seed).choice(_SMALL_WORST_CASE_SIZES)
        case = source.worst_cases[(turn - 1) % len(source.worst_cases)]
        return Draw(draw.seed, size, worst_case=case)
    return draw._replace(size=min(draw.size, _LARGEST_SMALL_SIZE))


def _large_draw(source: InputSource, seed: int, index: int) -> Draw:
    if source.climbs:
        return _step_of_ladder(source, seed, index)
    cycle, place = divmod(index, len(_LARGE_CYCLE))
    kind = _LARGE_CYCLE[place]
    # A validator may refuse nearly every line of one kind, such as a removal of what is not there.
    omits_lines = cycle > 0 and random.Random(seed).random() < _SHARE_OMITTING_LINES
    if kind is _LargeKind.UNIFORM:
        return Draw(seed, LARGEST_SIZE, is_exact=True, omits_lines=omits_lines)
    if kind is _LargeKind.MEDIUM:
        return Draw(seed, _MEDIUM_SIZES[cycle % len(_MEDIUM_SIZES)])
    if kind is _LargeKind.WORST_CASE and source.worst_cases:
        earlier = cycle * _LARGE_CYCLE.count(kind) + _LARGE_CYCLE[:place].count(kind)
        case = source.worst_cases[earlier % len(source.worst_cases)]
        return Draw(seed, LARGEST_SIZE, worst_case=case, omits_lines=omits_lines)
    keys = source.count_keys
    if kind is _LargeKind.LOPSIDED and len(keys) > 1:
        turn, position = divmod(cycle, len(keys))
        lopsided = Lopsided(keys[-1 - position], _OTHER_SIZES[turn % len(_OTHER_SIZES)])
        return Draw(seed, LARGEST_SIZE, lopsided=lopsided)
    return Draw(seed, LARGEST_SIZE)


def _step_of_ladder(source: InputSource, seed: int, index: int) -> Draw:
    """Returns a step of the ladder or, after the last, a worst case of a common large size."""
    if index < len(_LADDER) or not source.worst_cases:
        size, reach = _LADDER[index % len(_LADDER)]
        return Draw(seed, size, reach, is_exact=True)
    case = source.worst_cases[(index - len(_LADDER)) % len(source.worst_cases)]
    return Draw(seed, _SLOW_STEPS[0], worst_case=case, is_exact=True)


def _variation(source: InputSource, seed: int) -> Draw:
    # The small lane has variations with the same seeds, which these should not repeat.
    return Draw(seed + SEED_COUNT, _VARIATION_SIZE, original=seed % len(source.originals))
