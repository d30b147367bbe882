"""Clears most random inputs by guesses, many at a time, before any ordinary run is spent."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from judge.analysis.duel import Duel, Guess
from judge.analysis.supply import Draw, Sketch, Supply
from judge.languages.program import Program

_FIRST_BATCH, _LARGEST_BATCH = 4, 64


class Forecast(NamedTuple):
    sketch: Sketch
    guess: Guess | None
    """None if there was no input yet to guess from."""

    @property
    def clear(self) -> bool:
        return self.sketch.valid and bool(self.guess and self.guess.agrees)


def _batches(draws: Iterator[Draw]) -> Iterator[list[Draw]]:
    """Small at first, as most mistakes show at once."""
    size = _FIRST_BATCH
    while batch := list(islice(draws, size)):
        yield batch
        size = min(size + _FIRST_BATCH, _LARGEST_BATCH)


def forecasts(
    supply: Supply, duel: Duel, program: Program | None, draws: Iterable[Draw]
) -> Iterator[Forecast]:
    """One for each draw, in order. Without a `program`, none is clear. Not for a worker."""

    def forecast(batch: list[Draw]) -> list[Forecast]:
        sketches = supply.sketch(batch)
        guesses = iter(duel.guesses(program, [each.made.data for each in sketches if each.made]))
        return [Forecast(each, next(guesses) if each.made else None) for each in sketches]

    return chain.from_iterable(duel.engine.pool.map(forecast, _batches(iter(draws)), ahead=2))
