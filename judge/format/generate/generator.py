"""Makes random inputs from a format: new ones, and mutants of those that are given."""

import math
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from judge.format.generate.assemble import Assembler
from judge.format.generate.item_values import DeadEndError, TooLargeError
from judge.format.generate.proposer import LARGEST_SIZE, RandomProposer, Wish
from judge.format.generate.slots import Edits, Slot, edit, edited, slots
from judge.format.syntax.tree import Edges, Format, Frame, Item, Place, U, V, statements

_ATTEMPTS = 400
_MOST_WORK = 150_000
"""So many values may go into small attempts that fail."""
_SMALL_WORK = 20_000


def generate(
    format: Format,
    seed: int,
    wish: Wish,
    original: Frame | None = None,
    deadline: Callable[[], float] = lambda: math.inf,
) -> Frame:
    """Returns a valid input, which is a few changes away from `original` if that is given.

    Raises UsageError if none turns up, and OutOfBudgetError after the deadline.
    """
    chance = random.Random(seed)
    dead_ends: list[DeadEndError] = []
    too_large = work = 0
    size = wish.size
    while len(dead_ends) < _ATTEMPTS and too_large < 24 and work < _MOST_WORK:
        proposer = RandomProposer(format, chance, wish._replace(size=size))
        assembler = Assembler(format, proposer, LARGEST_SIZE)
        assembler.deadline = deadline
        try:
            return assembler.assemble(_mutated(format, original, proposer) if original else {})
        except TooLargeError:
            too_large += 1 if size else 8  # at the smallest size, only luck is left
            size = min(size // 4, 1000)
        except DeadEndError as error:
            dead_ends.append(error)
            work += min(assembler.work, _SMALL_WORK)
            if assembler.work > _SMALL_WORK:  # a condition is cheaper to meet in a smaller input
                size //= 8
            elif len(dead_ends) % 8 == 0:  # perhaps only a larger input can be valid
                size = min(2 * size + 1, LARGEST_SIZE) if len(dead_ends) % 128 else wish.size
    if not dead_ends:
        place = next((item.place for item in format.items()), None) or _first_place(format)
        raise place.error(f"every input is too large to generate: over {LARGEST_SIZE:,} values")
    places: Counter[Place] = Counter(error.place for error in dead_ends)
    worst = next(error for error in dead_ends if error.place == places.most_common(1)[0][0])
    fix = "It is rarely or never met. Make bounds leave room for what follows, or use a generator."
    raise worst.place.error(f"found no input that satisfies it: {worst}", fix)


def _first_place(format: Format) -> Place:
    return next(each.place for each in statements(format.body) if isinstance(each, Edges))


def _mutated(format: Format, frame: Frame, proposer: RandomProposer) -> Frame:
    chance = proposer.chance
    every = list(slots(format.body, frame, {}))
    edits: Edits = {}
    for slot in chance.choices(every, k=chance.choice([1, 1, 2, 3, 5])):
        edits |= edit(slot, _changed(slot, proposer))
    return edited(frame, edits)


def _changed(slot: Slot, proposer: RandomProposer) -> Any:
    """Returns a slot's value after one small change. None leaves it to the proposer."""
    chance, part, value = proposer.chance, slot.part, slot.value
    if isinstance(value, int):
        return chance.choice([value + 1, value - 1, value * 2, value // 2, -value, None])
    if not value or (isinstance(part, Item) and not part.size and part.kind == "choice"):
        return None
    pieces = list(value)
    here, there = chance.randrange(len(pieces)), chance.randrange(len(pieces))
    way = chance.randrange(7)
    if way == 0:
        pieces[here], pieces[there] = pieces[there], pieces[here]
    elif way == 1:
        pieces[here] = pieces[there]
    elif way == 2:
        pieces.insert(here, pieces[there])
    elif way == 3:
        del pieces[here]
    elif isinstance(part, Edges):
        pieces[here] = {**pieces[here], U: pieces[there][chance.choice([U, V])]}
    elif not isinstance(part, Item):
        pieces[here] = {}
    elif isinstance(value, str):
        pieces[here] = chance.choice(part.options or value)
    elif part.kind in ("word", "choice") or way == 4:
        pieces[here] = proposer.value(part, part.low.least, part.high.most)
    else:
        pieces[here] += chance.choice([-1, 1])
    return "".join(pieces) if isinstance(value, str) else pieces


def size_at(index: int, chance: random.Random) -> int:
    """Returns the size of the n-th input: mostly tiny, now and then up to the bounds."""
    if index % 400 == 70:
        return LARGEST_SIZE
    if index % 100 == 40:
        return int(2 ** chance.uniform(11, 14))
    if index % 6 == 5:
        return int(2 ** chance.uniform(min(index / 24, 3), min(index / 8 + 1, 10)))
    return chance.randint(min(index // 8, 1), min(index // 3, 8))
