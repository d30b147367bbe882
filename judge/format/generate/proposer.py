"""Proposes random values that favour what breaks programs."""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import cycle, islice
from typing import Any, NamedTuple

from judge.format.generate import graphs
from judge.format.generate.item_values import TooLargeError, simplest
from judge.format.syntax import patterns
from judge.format.syntax.tree import Edges, Format, Item, OneOf, Repeat, items_in, statements

LARGEST_SIZE = 1_200_000
_NUMBER_STYLES = (
    "uniform",
    "small",
    "small",
    "bounds",
    "few",
    "low",
    "high",
    "scaled",
    "mixed",
    "known",
)
_ORDERS = (
    "any",
    "any",
    "any",
    "any",
    "any",
    "sorted",
    "reversed",
    "equal",
    "periodic",
    "nearly equal",
)


class Vocabulary(NamedTuple):
    """Words and numbers that mean something to the problem, from its tests and its solutions."""

    words: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()


class Wish(NamedTuple):
    """What kind of input to make."""

    size: int
    """By about how much counts may exceed their lower bounds."""
    reach: int | None = None
    """How far other numbers may lie from their simplest."""
    pins: Mapping[int, str] = {}
    """By a key, a mark that `validate` should note as reached."""
    vocabulary: Vocabulary = Vocabulary()


class RandomProposer:
    """Each item keeps one style throughout an input, so that its values meet each other."""

    def __init__(self, format: Format, chance: random.Random, wish: Wish) -> None:
        self.chance = chance
        self.attempt = 0
        self._format = format
        self._wish = wish
        self._pins = {key: pin for key, pin in wish.pins.items() if not pin.startswith("sum ")}
        self._summed = wish.pins.keys() - self._pins.keys()
        self._shared_style = chance.choice([None, chance.choice(_NUMBER_STYLES)])
        self._styles: dict[int, str] = {}
        self._pieces: dict[int, list[str]] = {}
        self._weights: dict[int, list[float]] = {}
        self._favourites = [chance.random() for _ in range(chance.randint(1, 3))]
        # A large input is worth its cost only near the limits; of many cases, one large is enough.
        self._is_full = wish.size >= LARGEST_SIZE
        has_few = wish.size > 30 and chance.random() < 0.7 and not self._summed
        self._few_cases = _counts_of_cases(format) if has_few else ()

    def _length(self, low: int, high: int) -> int:
        high = min(high, max(low, 0) + self._wish.size + self.attempt // 4)
        is_full = (self._is_full or self.chance.random() < 0.5) and not self.attempt
        return high if is_full else self.chance.randint(low, high)

    def _numbers(self, item: Item, low: int, high: int, style: str = "") -> Callable[[], int]:
        chance = self.chance
        if item.key not in self._styles:
            self._styles[item.key] = self._shared_style or chance.choice(_NUMBER_STYLES)
        style = style or self._styles[item.key]
        middle, reach = simplest(item, low, high), min(self._wish.size, 10) + 1
        if self._wish.reach is not None and not item.high.names & self._format.sizing_names:
            furthest = self._wish.reach * 10**item.decimals
            low, high = max(low, middle - furthest), min(high, middle + furthest)
        if self.attempt:
            style, reach = (
                chance.choice(["uniform", "small"]),
                reach + self._wish.size + self.attempt**2,
            )
        if style == "mixed":
            ways = [self._numbers(item, low, high, each) for each in ("uniform", "small", "bounds")]
            return lambda: chance.choice(ways)()  # noqa: PLW0108
        picks = [low, high, middle, low, high, min(low + 1, high), max(high - 1, low)]
        if style == "few":
            picks = [low + (high - low + 1) * int(x * 2**53) // 2**53 for x in self._favourites]
        elif style == "known":
            known = [x for x in self._wish.vocabulary.numbers if low <= x <= high]
            near = (
                x + step for x in chance.sample(known, min(len(known), 3)) for step in (0, 0, -1, 1)
            )
            picks = [x for x in near if low <= x <= high]
        if style in ("bounds", "few", "known") and picks:
            return lambda: picks[int(chance.random() * len(picks))]
        if style == "scaled":
            reach = 1 << chance.randint(0, (high - low).bit_length())
        if style in ("small", "scaled", "known"):
            low, high = max(low, middle - reach), min(high, middle + reach)
        elif style == "low":
            high = chance.choice([low, max(low, middle - 1), min(low + reach, high)])
        elif style == "high":
            low = chance.choice([high, min(high, middle + 1), max(high - reach, low)])
        if high - low < 1 << 40:  # several times as fast
            return lambda: low + int(chance.random() * (high - low + 1))
        return lambda: chance.randint(low, high)

    def _pieces_of(self, item: Item) -> list[str]:
        """Returns the letters, or the known words, of which this input's words are made."""
        if self.attempt:
            return list(item.options)
        if item.key not in self._pieces:
            chance, every = self.chance, len(item.options)
            few = chance.choice([1, 2, 2, 3, every, every])
            pieces = chance.sample(item.options, min(few, every))
            if item.kind == "word" and chance.random() < 0.4:
                known = [
                    word for word in self._wish.vocabulary.words if set(word) <= set(item.options)
                ]
                known = chance.sample(known, min(len(known), chance.randint(1, 5)))
                pieces = (
                    chance.choice([known, known + pieces[:2], sorted(set("".join(known)))])
                    or pieces
                )
            if item.kind == "word" and chance.random() < 0.15:  # a periodic word
                pieces = ["".join(chance.choices(pieces, k=chance.randint(2, 4)))]
            self._pieces[item.key] = pieces
        return self._pieces[item.key]

    def _text(self, item: Item, low: int, high: int) -> str:
        chance = self.chance
        if item.pattern:
            known = [word for word in self._wish.vocabulary.words if chance.random() < 0.01]
            return known[0] if known else patterns.word_for(item.pattern, self._pick)
        pieces = self._pieces_of(item)
        if item.kind == "choice":
            return chance.choice(chance.choice([pieces, list(item.options)]))
        length = self._length(low, high)
        if length > 4 * LARGEST_SIZE:
            raise TooLargeError
        if chance.random() < 0.2 and low <= len(whole := chance.choice(pieces)) <= high:
            return whole
        return "".join(chance.choices(pieces, k=-(-length // min(map(len, pieces)))))[:length]

    def _pick(self, low: int, high: int, is_length: bool) -> int:
        if is_length:
            return self.chance.randint(low, min(high, low + min(self._wish.size, 1000) + 1))
        return self.chance.randint(low, high if self.chance.random() < 0.7 else min(high, low + 1))

    def _pinned(self, item: Item, low: int, high: int) -> Any:
        # A pin holds for the first value that the item takes.
        pin = self._pins.pop(item.key)
        if pin.startswith("="):
            rest = self._text(item, low, high) if item.kind == "word" else ""
            return rest[:1] + " " + (rest[2:] or rest[:1]) if pin == "= " else pin[1:] + rest[1:]
        which, _, pin = pin.rpartition(" ")
        if item.kind == "number":
            start, end = item.ranges[int(which)] if which else (None, None)
            low, high = (start.least, end.most) if start and end else (low, high)
            return low if pin == "min" else high
        if item.pattern:

            def pick(least: int, most: int, is_length: bool) -> int:
                if not is_length:
                    return self.chance.randint(least, most)
                return most if pin == "max" else least

            return patterns.word_for(item.pattern, pick, most_rounds=patterns.UNBOUNDED)
        length = low if pin == "min" else high
        return self._text(item, length, length)

    def _has_pin(self, item: Item) -> bool:
        return not self._pins.get(item.key, "size ").startswith("size ")

    def value(self, item: Item, low: int, high: int) -> Any:
        if self._has_pin(item):
            return self._pinned(item, low, high)
        if item.kind in ("word", "choice"):
            return self._text(item, low, high)
        if item.ranges:
            start, end = self.chance.choice(item.ranges)
            low, high = min(max(low, start.least), high), max(min(high, end.most), low)
        if item.key in self._summed:
            return high
        if item.name in self._few_cases:
            return low
        if item.name in self._format.sizing_names:
            return self._length(low, high)
        return self._numbers(item, low, max(low, high))()

    def values(self, item: Item, size: int, low: int, high: int) -> list[Any]:
        chance = self.chance
        values: list[Any]
        order = "any" if self.attempt else chance.choice(_ORDERS)
        count = {"equal": 1, "nearly equal": 2, "periodic": chance.randint(2, 4)}.get(order, size)
        if item.kind in ("word", "choice"):
            values = [self._text(item, low, high) for _ in range(count)]
        elif item.distinct and size <= high - low + 1 < 1 << 62 and chance.random() < 0.6:
            values = chance.sample(range(low, high + 1), size)
        elif item.ranges:
            draws = [self._numbers(item, a.least, max(a.least, b.most)) for a, b in item.ranges]
            values = [chance.choice(draws)() for _ in range(count)]
        else:
            draw = self._numbers(item, low, high)
            values = [draw() for _ in range(count)]
        if order == "nearly equal" and len(values) == 2:
            values, odd = values[:1] * size, values[1]
            values[chance.choice([0, size - 1, chance.randrange(size)])] = odd
        values = list(islice(cycle(values), size))
        if order in ("sorted", "reversed"):
            values.sort(reverse=order == "reversed")
        if self._has_pin(item):
            values[0] = self._pinned(item, low, high)
        return values

    def count(self, key: int, low: int, high: int) -> int:
        if self._pins.get(key, "").startswith("size "):
            return low if self._pins.pop(key).endswith("min") else high
        return self._length(low, high)

    def line(self, choice: OneOf) -> int:
        if choice.key in self._pins:
            return int(self._pins.pop(choice.key)[1:])
        if choice.key not in self._weights:
            self._weights[choice.key] = [
                self.chance.choice([1, 1, 1, 4, 0.1]) for _ in choice.lines
            ]
        return self.chance.choices(range(len(choice.lines)), self._weights[choice.key])[0]

    def edges(self, edges: Edges, vertices: int, size: int) -> Iterator[tuple[int, int]]:
        return graphs.proposed(self.chance, edges, vertices, size)


def _counts_of_cases(format: Format) -> frozenset[str]:
    """Returns the names that count rounds which have sizes of their own."""
    repeats = (each for each in statements(format.body) if isinstance(each, Repeat))
    cases = (r for r in repeats if any(i.name in format.sizing_names for i in items_in(r.body)))
    return frozenset(name for repeat in cases for name in repeat.size.names)
