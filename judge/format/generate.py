"""Random inputs that favour what breaks programs."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from judge.format.assemble import Assembler, DeadEndError, TooLargeError, simplest
from judge.format.syntax import Edges, Format, Frame, Item, Place, U, V

MOST_VALUES = 1_200_000
_ATTEMPTS = 400

_NUMBER_STYLES = ("uniform", "small", "small", "bounds", "few", "low", "high", "scaled", "mixed")
_ORDERS = ("any", "any", "any", "any", "sorted", "reversed", "equal")
_SHAPES = ("random", "random", "path", "star", "deep", "binary")


class _RandomProposer:
    """Each item keeps one style throughout an input, so that its values meet each other."""

    def __init__(
        self, format: Format, chance: random.Random, size: int, pins: Mapping[int, str]
    ) -> None:
        self._chance = chance
        self._size = size
        self._pins = dict(pins)
        self._sizing = format.sizing_names()
        self._shared_style = chance.choice([None, chance.choice(_NUMBER_STYLES)])
        self._styles: dict[int, str] = {}
        self._letters: dict[int, list[str]] = {}
        self._favourites = [chance.random() for _ in range(chance.randint(1, 3))]

    def _length(self, low: int, high: int) -> int:
        high = min(high, max(low, 0) + self._size)
        return high if self._chance.random() < 0.5 else self._chance.randint(low, high)

    def _numbers(self, item: Item, low: int, high: int, style: str = "") -> Callable[[], int]:
        chance = self._chance
        if item.key not in self._styles:
            self._styles[item.key] = self._shared_style or chance.choice(_NUMBER_STYLES)
        style = style or self._styles[item.key]
        middle = simplest(item, low, high)
        reach = min(self._size, 10) + 1
        if style == "mixed":
            ways = [self._numbers(item, low, high, each) for each in ("uniform", "small", "bounds")]
            return lambda: chance.choice(ways)()  # noqa: PLW0108
        if style in ("bounds", "few"):
            picks = [low, high, middle, low, high, min(low + 1, high), max(high - 1, low)]
            if style == "few":
                picks = [low + (high - low + 1) * int(x * 2**53) // 2**53 for x in self._favourites]
            return lambda: chance.choice(picks)
        if style == "scaled":
            reach = 1 << chance.randint(0, (high - low).bit_length())
        if style in ("small", "scaled"):
            low, high = max(low, middle - reach), min(high, middle + reach)
        elif style == "low":
            high = chance.choice([low, max(low, middle - 1), min(low + reach, high)])
        elif style == "high":
            low = chance.choice([high, min(high, middle + 1), max(high - reach, low)])
        return lambda: chance.randint(low, high)

    def _text(self, item: Item, low: int, high: int) -> str:
        if item.key not in self._letters:
            few = self._chance.choice([1, 2, 2, 3, len(item.options), len(item.options)])
            self._letters[item.key] = self._chance.sample(item.options, min(few, len(item.options)))
        letters = self._letters[item.key]
        if item.kind == "choice":
            return self._chance.choice(self._chance.choice([letters, list(item.options)]))
        return "".join(self._chance.choices(letters, k=self._length(low, high)))

    def _pinned(self, item: Item, low: int, high: int) -> Any:
        # A pin holds for the first value that the item takes.
        pin = self._pins.pop(item.key)
        if item.kind == "number":
            return low if pin == "min" else high
        if pin.startswith("="):
            return pin[1:] + (self._text(item, low, high)[1:] if item.kind == "word" else "")
        length = low if pin == "min" else high
        if length > 4 * MOST_VALUES:
            raise TooLargeError
        return self._text(item, length, length)

    def value(self, item: Item, low: int, high: int) -> Any:
        if item.key in self._pins:
            return self._pinned(item, low, high)
        if item.options:
            return self._text(item, low, high)
        if item.name in self._sizing:
            return self._length(low, high)
        return self._numbers(item, low, high)()

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        chance = self._chance
        values: list[Any]
        if item.options:
            values = [self._text(item, low, high) for _ in range(size)]
        elif item.distinct and size <= high - low + 1 < 1 << 62 and chance.random() < 0.6:
            values = chance.sample(range(low, high + 1), size)
        else:
            draw = self._numbers(item, low, high)
            values = [draw() for _ in range(size)]
        order = chance.choice(_ORDERS)
        if order == "equal":
            values = values[:1] * size
        elif order != "any":
            values.sort(reverse=order == "reversed")
        if item.key in self._pins:
            values[0] = self._pinned(item, low, high)
        return values

    def edges(self, edges: Edges, vertices: int, size: int) -> list[Frame]:
        chance = self._chance
        parent_of: Callable[[int], int] = {
            "random": lambda vertex: chance.randrange(1, vertex),
            "path": lambda vertex: vertex - 1,
            "star": lambda vertex: 1,
            "deep": lambda vertex: max(1, vertex - chance.randint(1, 3)),
            "binary": lambda vertex: vertex // 2,
        }[chance.choice(_SHAPES)]
        spanned = min(vertices, size + 1) if edges.connected or chance.random() < 0.5 else 0
        pairs = [(parent_of(vertex), vertex) for vertex in range(2, spanned + 1)]
        if chance.random() < 0.5:
            labels = [0, *chance.sample(range(1, spanned + 1), spanned)]
            pairs = [(labels[u], labels[v])[:: chance.choice((1, -1))] for u, v in pairs]  # type: ignore[misc]
            chance.shuffle(pairs)
        # Twice as many as are missing, since a simple graph refuses some.
        for _ in range(2 * (size - len(pairs))):
            pairs.append((chance.randint(1, vertices), chance.randint(1, vertices)))
        return [{U: u, V: v} for u, v in pairs]


def generate(format: Format, seed: int, size: int, pins: Mapping[int, str] | None = None) -> Frame:
    """Returns an input in which counts exceed their lower bounds by about `size` at most.

    `pins` asks, by an item's key, for one of the marks that `validate` notes as reached.
    """
    chance = random.Random(seed)
    dead_ends: list[DeadEndError] = []
    too_large = 0
    while len(dead_ends) < _ATTEMPTS and too_large < 24:
        proposer = _RandomProposer(format, chance, size, pins or {})
        try:
            return Assembler(format, proposer, MOST_VALUES).assemble({})
        except TooLargeError:
            too_large += 1 if size else 8  # at the smallest size, only luck is left
            size = min(size // 4, 1000)
        except DeadEndError as error:
            dead_ends.append(error)
            if len(dead_ends) % 8 == 0:  # perhaps only a larger input can be valid
                size = min(2 * size + 1, MOST_VALUES)
    if not dead_ends:
        place = next(format.items()).place
        raise place.error(f"every input is too large to generate: over {MOST_VALUES:,} values")
    places: Counter[Place] = Counter(error.place for error in dead_ends)
    worst = next(error for error in dead_ends if error.place == places.most_common(1)[0][0])
    fix = "Make each bound leave room for the values after it."
    raise worst.place.error(f"found no input that satisfies it: {worst}", fix)


def size_at(index: int, chance: random.Random) -> int:
    """Returns the size of the n-th input: mostly tiny, now and then up to the bounds."""
    if index % 500 == 70:
        return MOST_VALUES
    if index % 250 == 40:
        return int(2 ** chance.uniform(12, 14))
    if index % 6 == 5:
        return int(2 ** chance.uniform(min(index / 24, 3), min(index / 8 + 1, 10)))
    return chance.randint(min(index // 8, 1), min(index // 3, 8))
