"""Clears most random inputs by guesses, many at a time, before any ordinary run is spent."""

import time
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from judge.analysis.duel import Duel, Guess
from judge.analysis.supply import Draw, Sketch, Supply
from judge.languages.program import Program

# Batches are small at first, as most mistakes show at once, and for slow programs, as the search
# cannot end in the middle of one.
_FIRST_BATCH, _LARGEST_BATCH = 4, 64
_BATCH_S = 0.15


class Forecast(NamedTuple):
    sketch: Sketch
    guess: Guess | None
    """None if there was no input yet to guess from."""

    @property
    def clear(self) -> bool:
        return self.sketch.valid and bool(self.guess and self.guess.agrees)


def forecasts(
    supply: Supply, duel: Duel, program: Program | None, draws: Iterator[Draw]
) -> Iterator[Forecast]:
    """One for each draw, in order. Without a `program`, none is clear. Not for a worker."""
    size = _FIRST_BATCH

    def forecast(batch: list[Draw]) -> list[Forecast]:
        nonlocal size
        began = time.perf_counter()
        sketches = supply.sketch(batch)
        guesses = iter(duel.guesses(program, [each.made.data for each in sketches if each.made]))
        fitting = int(len(batch) * _BATCH_S / (time.perf_counter() - began))
        size = max(1, min(fitting, size + _FIRST_BATCH, _LARGEST_BATCH))
        return [Forecast(each, next(guesses) if each.made else None) for each in sketches]

    batches: Iterator[list[Draw]] = iter(lambda: list(islice(draws, size)), [])
    return chain.from_iterable(duel.engine.pool.map(forecast, batches, ahead=2))
