"""The limits of a solution, and how a language may change them."""

from typing import NamedTuple

from judge.model.units import MIB


class Limits(NamedTuple):
    """What a solution may use on one test: CPU time, peak resident memory and output."""

    time_s: float = 2.0
    memory_bytes: int = 256 * MIB
    output_bytes: int = 64 * MIB


class Scale(NamedTuple):
    """A language's change to a limit: `3x+2` is Scale(3, 2), and a fixed `5s` is Scale(0, 5)."""

    factor: float = 1.0
    extra: float = 0.0

    def of(self, limit: float) -> float:
        """Returns the changed limit."""
        return limit * self.factor + self.extra


class LanguageLimits(NamedTuple):
    """One language's entry under `language_limits` in a spec."""

    time: Scale = Scale()
    memory: Scale = Scale()

    def applied_to(self, limits: Limits) -> Limits:
        return limits._replace(
            time_s=self.time.of(limits.time_s),
            memory_bytes=round(self.memory.of(limits.memory_bytes)),
        )
