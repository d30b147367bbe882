"""Worst cases for words, which use the first two letters that the format allows."""

import random
from typing import ClassVar

from judge.format.generate.proposer import Wish
from judge.format.syntax.tree import Item
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_THUE_MORSE_BLOCK = 1024
"""The shortest Thue-Morse word that collides with its complement for every odd base."""


class _WordFamily(InputFamily):
    """A family that makes each word from two letters. `words_made` counts the earlier words."""

    shortest: ClassVar[int] = 4
    """How long a word must be able to get for the family to apply."""
    fewest_letters: ClassVar[int] = 2

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self.words_made = 0

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [
            field
            for field in layout.words
            if field.may_repeat
            and field.item.high.most >= cls.shortest
            and len(_letters(field.item)) >= cls.fewest_letters
        ]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[str]:
        letters = _letters(item)
        first, second = letters[0], letters[1 % len(letters)]
        words = []
        for _ in range(count):
            length = self.shortened(self.word_length(item, low, high), low)
            words.append(self.word(length, first, second))
            self.words_made += 1
        return words

    def shortened(self, length: int, low: int) -> int:
        """Returns the length of the next word, from `low` to the planned `length`."""
        return length

    def word(self, length: int, a: str, b: str) -> str:
        """Returns the next word, made of the letters `a` and `b`."""
        raise NotImplementedError


def _letters(item: Item) -> list[str]:
    return [letter for letter in item.options if letter != " "]


def _has_several_words(fields: list[Field]) -> bool:
    return len(fields) > 1 or any(field.is_sequence for field in fields)


class RepeatedLetter(_WordFamily):
    """aaaaaa. Every substring is a palindrome, and every comparison runs to the end."""

    name = "one-letter"
    description = "a string of one repeated letter"
    fewest_letters = 1

    def word(self, length: int, a: str, b: str) -> str:
        return a * length


class Periodic(_WordFamily):
    """aabaabaab, with a short random period. It has many long overlaps with itself."""

    name = "periodic"
    description = "a periodic string"

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._period = chance.choice([2, 2, 3, 5])

    def word(self, length: int, a: str, b: str) -> str:
        unit = a * (self._period - 1) + b
        return (unit * (length // self._period + 1))[:length]


class Fibonacci(_WordFamily):
    """abaababa. It is full of repetitions without being periodic, and is KMP's worst case."""

    name = "fibonacci"
    description = "a Fibonacci string"

    def word(self, length: int, a: str, b: str) -> str:
        previous, current = a, a + b
        while len(current) < length:
            previous, current = current, current + previous
        return current[:length]


class ThueMorse(_WordFamily):
    """abbabaab. A block of 1,024 letters and its complement have the same hash modulo 2^64.

    A long word holds both blocks. In every second word the whole blocks are complemented, so that
    two words collide as well.
    """

    name = "thue-morse"
    description = "a Thue-Morse string, the worst case for hashes modulo 2^64"
    shortest = _THUE_MORSE_BLOCK

    def word(self, length: int, a: str, b: str) -> str:
        word, complement = a, b
        while len(word) < length:
            word, complement = word + complement, complement + word
        if self.words_made % 2 == 0:
            return word[:length]
        whole_blocks = length - length % _THUE_MORSE_BLOCK
        return complement[:whole_blocks] + word[whole_blocks:length]


class NearCopies(_WordFamily):
    """One random word, and copies with one letter changed. They share long prefixes."""

    name = "near-copies"
    description = "strings that are nearly copies of each other"
    fewest_cases = 2

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        self._originals: dict[str, str] = {}

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        targets = cls.targets(layout)
        # What looks like cases of one word each may be a single list of words.
        is_list = layout.cases is not None and len(layout.cases.body) == 1
        return _has_several_words(targets) or (bool(targets) and is_list)

    def word(self, length: int, a: str, b: str) -> str:
        original = self._originals.get(a + b, "")
        if len(original) < length:
            original += "".join(self.chance.choices([a, b], k=length - len(original)))
            self._originals[a + b] = original
        if self.words_made == 0 or length == 0:
            return original[:length]
        position = self.chance.choice([length - 1, self.chance.randrange(length)])
        other_letter = b if original[position] == a else a
        return original[:position] + other_letter + original[position + 1 : length]


class NearMatches(_WordFamily):
    """aaaaaaaa and aaab in turn. A naive search matches all but one letter at each position."""

    name = "near-matches"
    description = "a string that nearly matches another at every position"

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return _has_several_words(cls.targets(layout))

    def shortened(self, length: int, low: int) -> int:
        return max(low, (length + 1) // 2) if self.words_made % 2 else length

    def word(self, length: int, a: str, b: str) -> str:
        if self.words_made % 2 and length:
            return a * (length - 1) + b
        return a * length


class NestedBrackets(InputFamily):
    """(((()))). It is the deepest, and each bracket's partner is as far away as it can be."""

    name = "nested-brackets"
    description = "deeply nested brackets"

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in layout.fields if field.item.balanced and field.may_repeat]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[str]:
        pairs = self.word_length(item, low, high) // 2
        return ["(" * pairs + ")" * pairs] * count
