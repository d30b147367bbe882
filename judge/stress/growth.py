"""Says how a solution's time grows, by timing it on parts of an input that is too slow."""

import contextlib
import math
from typing import NamedTuple

from judge.engine.runner import Runner
from judge.format.generate.assemble import Assembler
from judge.format.generate.item_values import DeadEndError, TooLargeError
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.generate.slots import Edits, Slot, edit, edited, slots
from judge.format.syntax.tree import Format, Frame, Item
from judge.model.problem import TestCase
from judge.model.units import format_seconds
from judge.model.verdict import Verdict

_LEAST_SIZE = 64
_MEASURABLE_S, _ENOUGH_S = 0.01, 0.25


class Growth(NamedTuple):
    words: str = ""
    smaller: bytes | None = None
    """A smaller input that is too slow as well."""


def _size_of(slot: Slot, format: Format) -> int:
    """Returns a count, or the length of what no count gives; 0 for anything else."""
    part, measure = slot.part, slot.measure
    if isinstance(part, Item) and isinstance(slot.value, int):
        return slot.value if part.name in format.sizing_names else 0
    return len(slot.value) if measure and not measure.names else 0


def measure(runner: Runner, format: Format, frame: Frame) -> Growth:
    """Times the solution on ever larger parts of the input, until the trend is plain."""
    sizes = [
        (size, slot)
        for slot in slots(format.body, frame, {})
        if (size := _size_of(slot, format)) > 1
    ]
    whole, main = max(sizes, key=lambda each: each[0], default=(0, None))
    if main is None or whole < _LEAST_SIZE:
        return Growth()
    times: list[tuple[int, float]] = []
    size = max(8, whole >> 10)
    while size < whole and not (times and times[-1][1] > _ENOUGH_S and len(times) > 2):
        edits: Edits = {}
        for own, slot in (each for each in sizes if each[0] * 100 >= whole):
            part = max(1, own * size // whole)
            edits |= edit(slot, part if isinstance(slot.value, int) else slot.value[:part])
        with contextlib.suppress(DeadEndError, TooLargeError):
            data = format.render(
                Assembler(format, None, 4 * LARGEST_SIZE).assemble(edited(frame, edits))
            )
            with runner.execute(TestCase("", data), settle=False) as run:
                if run.result and run.result.verdict is Verdict.TLE:
                    return Growth(_in_words(times, main, whole), data)
                times.append((size, run.outcome.cpu_s))
        size *= 2
    return Growth(_in_words(times, main, whole))


def _in_words(times: list[tuple[int, float]], main: Slot, whole: int) -> str:
    start = min((seconds for _, seconds in times), default=0)
    points = [(size, seconds - start) for size, seconds in times if seconds - start > _MEASURABLE_S]
    if len(points) < 2:
        return ""
    (small, short), (large, long) = points[-3:][0], points[-1]
    exponent = max(1, round(2 * math.log(long / short) / math.log(large / small)) / 2)
    exponent = round(exponent) if exponent > 2 else exponent
    part = main.part
    is_count = isinstance(part, Item) and isinstance(main.value, int)
    name = part.name if isinstance(part, Item) and is_count else "n"
    if exponent > 4:
        return f"it grows faster than {name}^4"
    most = part.high.most if isinstance(part, Item) and not part.size else whole
    most = most if whole <= most <= 10**8 else whole
    estimate = float(f"{start + long * (most / large) ** exponent:.1g}")
    power = name if exponent == 1 else f"{name}^{exponent:g}"
    return f"about {power}; some {format_seconds(estimate)} at {name} = {most}"
