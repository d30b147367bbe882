"""Estimates how a solution's time grows, by timing it on parts of an input that is too slow.

The input is cut down to a small size, and that size is doubled until the runs take long enough to
show a trend. The exponent is the slope of time against size on a log-log scale. For example, 0.05 s
at n = 1000 and 0.8 s at n = 4000 give log(16) / log(4) = 2, which is reported as `about n^2`.
"""

import math
from typing import NamedTuple

from judge.engine.runner import Runner
from judge.format.generate.assemble import reassembled
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.generate.slots import Edits, Slot, edit, slots
from judge.format.syntax.tree import Format, Frame, Item
from judge.model.problem import TestCase
from judge.model.units import format_seconds
from judge.model.verdict import Verdict

_SMALLEST_SIZE_TO_MEASURE = 64
_SMALLEST_PART = 8
_FIRST_PART_DIVISOR = 1024
_MINOR_SIZE_DIVISOR = 100
"""A size that is this many times smaller than the main one is left as it is."""
_NOISE_S = 0.01
_LONG_ENOUGH_S = 0.25
_TREND_POINTS = 3
_HIGHEST_EXPONENT = 4
_LARGEST_EXTRAPOLATION = 10**8
_MARGIN_OVER_LIMIT = 2
"""A trend is rough, so an input that is meant to be too slow aims at this multiple of the limit."""


class Growth(NamedTuple):
    """What the timing of smaller inputs showed."""

    description: str = ""
    """The trend in words. Empty if there were too few measurements."""
    smaller_input: bytes | None = None
    """A smaller input that is too slow as well, if one came up."""
    slow_size: int | None = None
    """A smaller size at which the trend expects the solution to be too slow, if there is one."""


class _Size(NamedTuple):
    """A count or a length in an input, and the slot that holds it."""

    value: int
    slot: Slot


class _Scalable(NamedTuple):
    """An input, and the values in it that change when it is cut down."""

    format: Format
    frame: Frame
    whole: _Size
    """Its largest size."""
    slots: list[Slot]
    """Its large sizes, and the single positions that those bound."""

    def scaled_to(self, size: int) -> bytes | None:
        """Returns the input with its largest size lowered to this one, if that can be valid."""
        edits: Edits = {}
        for slot in self.slots:
            if isinstance(slot.value, int):
                edits |= edit(slot, self._in_proportion(slot.value, size))
            else:
                edits |= edit(slot, slot.value[: self._in_proportion(len(slot.value), size)])
        scaled_frame = reassembled(self.format, self.frame, edits, 4 * LARGEST_SIZE)
        return None if scaled_frame is None else self.format.render(scaled_frame)

    def _in_proportion(self, value: int, size: int) -> int:
        return max(1, value * size // self.whole.value)


class _Measurement(NamedTuple):
    size: int
    seconds: float


class _Trend(NamedTuple):
    """A time that is `startup_s` plus a power of the size."""

    startup_s: float
    exponent: float
    last: _Measurement
    """The largest measurement, less the time to start."""

    def seconds_at(self, size: float) -> float:
        factor = math.pow(size / self.last.size, self.exponent)
        return self.startup_s + self.last.seconds * factor

    def size_taking(self, seconds: float) -> int:
        factor = math.pow(seconds / self.last.seconds, 1 / self.exponent)
        return math.ceil(self.last.size * factor)


def measure(runner: Runner, format: Format, frame: Frame, *, is_guess: bool) -> Growth:
    """Times the solution on ever larger parts of the input whose values are `frame`.

    `is_guess` says whether the format, and so the size that the trend is carried to, is guessed.
    """
    scalable = _scalable(format, frame)
    if scalable is None or scalable.whole.value < _SMALLEST_SIZE_TO_MEASURE:
        return Growth()
    whole = scalable.whole
    measurements, smaller_input = _time_parts(runner, scalable)
    trend = _trend_of(measurements)
    limit_s = runner.problem.limits_for(runner.program.language.id).time_s
    # The parts may lack what makes the whole input slow. Their trend then says nothing about it.
    if trend is None or trend.seconds_at(whole.value) < limit_s / _MARGIN_OVER_LIMIT:
        return Growth(smaller_input=smaller_input)
    description = _describe(trend, whole, is_guess)
    if smaller_input is not None:
        return Growth(description, smaller_input)
    slow_size = trend.size_taking(_MARGIN_OVER_LIMIT * limit_s)
    return Growth(description, slow_size=slow_size if slow_size < whole.value else None)


def _time_parts(runner: Runner, scalable: _Scalable) -> tuple[list[_Measurement], bytes | None]:
    """Returns the times on ever larger parts, and the part that was too slow, if one was."""
    measurements: list[_Measurement] = []
    whole = scalable.whole.value
    part = max(_SMALLEST_PART, whole // _FIRST_PART_DIVISOR)
    while part < whole and not _shows_trend(measurements):
        data = scalable.scaled_to(part)
        if data is not None:
            with runner.execute(TestCase("", data), settle=False) as run:
                if run.result and run.result.verdict is Verdict.TLE:
                    return measurements, data
                measurements.append(_Measurement(part, run.outcome.cpu_s))
        part *= 2
    return measurements, None


def cut_down(format: Format, frame: Frame, size: int) -> bytes | None:
    """Returns an input with its largest count lowered to `size`, if that can be valid."""
    scalable = _scalable(format, frame)
    return scalable.scaled_to(size) if scalable else None


def _scalable(format: Format, frame: Frame) -> _Scalable | None:
    """Returns None if the input has no size above 1."""
    all_slots = list(slots(format.body, frame, {}))
    sizes = [_Size(size, slot) for slot in all_slots if (size := _size_of(slot, format)) > 1]
    if not sizes:
        return None
    whole = max(sizes, key=lambda size: size.value)
    large = [size.slot for size in sizes if size.value * _MINOR_SIZE_DIVISOR >= whole.value]
    # Positions that were merely clamped would all lie at the end, and make ranges of no length.
    bounds = {slot.part.name for slot in large if isinstance(slot.part, Item)}
    positions = [slot for slot in all_slots if _is_position(slot, bounds)]
    return _Scalable(format, frame, whole, large + positions)


def _is_position(slot: Slot, bounds: set[str]) -> bool:
    """Says whether a slot holds a single positive number that one of these names bounds."""
    if not isinstance(slot.part, Item) or not isinstance(slot.value, int):
        return False
    return slot.value > 0 and not bounds.isdisjoint(slot.part.high.names)


def _size_of(slot: Slot, format: Format) -> int:
    """Returns a count's value, or the length of a list or word that has no count. Otherwise 0."""
    if isinstance(slot.part, Item) and isinstance(slot.value, int):
        return slot.value if slot.part.name in format.sizing_names else 0
    if slot.measure and not slot.measure.names:
        return len(slot.value)
    return 0


def _shows_trend(measurements: list[_Measurement]) -> bool:
    return len(measurements) >= _TREND_POINTS and measurements[-1].seconds > _LONG_ENOUGH_S


def _trend_of(measurements: list[_Measurement]) -> _Trend | None:
    """Returns None if too few of the measurements stand out from the noise."""
    startup_s = min((measured.seconds for measured in measurements), default=0)
    points = [
        _Measurement(measured.size, measured.seconds - startup_s)
        for measured in measurements
        if measured.seconds - startup_s > _NOISE_S
    ]
    points = points[-_TREND_POINTS:]
    if len(points) < 2:
        return None
    return _Trend(startup_s, _exponent(points[0], points[-1]), points[-1])


def _describe(trend: _Trend, main: _Size, is_guess: bool) -> str:
    """Returns words such as `about n^2; some 40 s at n = 200000`."""
    name = _name_of(main.slot)
    if trend.exponent > _HIGHEST_EXPONENT:
        return f"it grows faster than {name}^{_HIGHEST_EXPONENT}"
    largest = _largest_allowed(main)
    time = _rough_time(trend.seconds_at(largest))
    power = name if trend.exponent == 1 else f"{name}^{trend.exponent:g}"
    caveat = ", a guessed bound" if is_guess else ""
    return f"about {power}; some {time} at {name} = {largest}{caveat}"


def _rough_time(seconds: float) -> str:
    """Returns a time with one significant digit, such as `40 s` or `3,000,000 s`."""
    rounded = float(f"{seconds:.1g}")
    return format_seconds(rounded) if rounded < 1 else f"{rounded:,.0f} s"


def _exponent(first: _Measurement, last: _Measurement) -> float:
    """Returns the log-log slope, rounded to 1, 1.5, 2 or a higher whole number."""
    slope = math.log(last.seconds / first.seconds) / math.log(last.size / first.size)
    in_halves = max(1, round(2 * slope) / 2)
    return round(in_halves) if in_halves > 2 else in_halves


def _name_of(slot: Slot) -> str:
    if isinstance(slot.part, Item) and isinstance(slot.value, int):
        return slot.part.name
    return "n"


def _largest_allowed(size: _Size) -> float:
    """Returns the format's upper bound for a size or, if it has no useful one, its value."""
    part = size.slot.part
    if not isinstance(part, Item) or part.size:
        return size.value
    if size.value <= part.high.most <= _LARGEST_EXTRAPOLATION:
        return part.high.most
    return size.value
