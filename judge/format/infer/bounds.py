"""Drafts the values that one item may take, from those that were seen.

At level 0 it keeps to what the inputs show: whatever held in all of them is taken for a rule. Each
further level widens the ranges, and drops rules that may have held by chance.
"""

import operator
import re
import string
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from judge.format.infer.shapes import INTEGER, Scope
from judge.format.syntax.rules import is_balanced

FIRM = 6
"""What holds so many times is hardly chance."""
_REAL = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?"
_ALPHABETS = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_KINDS = {ord(letter): each[0] for each in _ALPHABETS.values() for letter in each}


class Column(NamedTuple):
    """The values of one item: for each line on which it stood, its words there and the scope."""

    cells: list[tuple[list[str], Scope]]
    rounds: list[int] | None = None
    """The round of each line, if it is in a repeat."""

    @property
    def words(self) -> list[str]:
        return [word for words, _ in self.cells for word in words]

    @property
    def is_integer(self) -> bool:
        return all(map(INTEGER.fullmatch, self.words))


class Known(NamedTuple):
    """A value in the scope."""

    name: str
    is_size: bool = False
    span: tuple[int, int] | None = None
    """Its least and greatest value, if it may bound another."""


class _Gap(NamedTuple):
    """How near the values of a column come to a value in the scope, from above and from below."""

    other: Known
    is_beside: bool
    """Whether the other stands on the same line."""
    over: int
    under: int


class Bounds:
    def __init__(self, level: int, largest_size: int, reads_text: bool) -> None:
        self.level = level
        self.tied: set[str] = set()
        """The names that have been found to bound positions."""
        self._largest_size = largest_size
        self._reads_text = reads_text

    def keeps(self, evidence: int) -> bool:
        """Says whether a rule that was seen to hold so often stands at this level."""
        return self.level == 0 or evidence >= FIRM

    def size_range(self, sizes: Sequence[int]) -> tuple[int, int]:
        low, high = min(sizes), max(sizes)
        wider = (
            high,
            max(min(max(4 * high, 20), self._largest_size), high),
            max(self._largest_size, high),
        )
        return low if self.level == 0 else min(low, 1), wider[self.level]

    def is_text(self, column: Column, known: Sequence[Known]) -> bool:
        """Says whether the words are text. Digits are, if their length is in the scope."""
        if not all(re.fullmatch(_REAL, word) and len(word) < 20 for word in column.words):
            return True
        words = column.words
        is_binary = all(set(word) <= {"0", "1"} for word in words)
        is_long = max(map(len, words)) >= (2 if self._reads_text else 3 if is_binary else 5)
        return is_long and all(map(str.isdigit, words)) and bool(_length_name(column, known))

    def span(self, column: Column, is_size: bool) -> tuple[int, int]:
        """Returns the constant bounds of a column of integers."""
        values = [*map(int, column.words)]
        if is_size:
            return self.size_range(values)
        return self._widened(min(values), max(values), len(values))

    def of_numbers(
        self, column: Column, known: Sequence[Known], own_line: int, is_size: bool
    ) -> str:
        """Returns a range. The names from `own_line` on stand before it on its line."""
        if not column.is_integer:
            return self._of_reals(column.words)
        span, gaps = self.span(column, is_size), list(_gaps(column, known, own_line))
        lows, highs = [str(span[0])], self._highs(column, gaps, span[1])
        # A rule among positions stays, since without it inputs are far more often forbidden.
        is_firm = self.keeps(len(column.words)) or not self.tied.isdisjoint(highs)
        for other, is_beside, over, _ in gaps if is_firm else ():
            if is_beside and over >= 0 and other.span and other.span[1] + (over > 0) > span[0]:
                lows[1:] = [other.name + "+1" * (over > 0)]
        return f"{_extreme('max', lows)}..{_extreme('min', highs)}"

    def _highs(self, column: Column, gaps: list[_Gap], constant: int) -> list[str]:
        """Returns the upper bounds that the values keep."""
        values = [*map(int, column.words)]
        least, evidence = min(values), len(values)
        is_single = column.rounds is None and evidence == len(column.cells)
        rounds = column.rounds
        is_varied = evidence >= FIRM and least > 0 and max(values) > 2
        if rounds and is_varied and all(map(operator.le, values, rounds)):
            return ["index"]
        near = [
            gap
            for gap in gaps
            if least >= 0 and 0 <= gap.under <= 2 * max(values)
            if self.keeps(evidence) or (gap.other.is_size and bool(is_single or rounds))
        ]
        near.sort(key=lambda gap: (not gap.other.is_size, gap.under))
        highs = [str(constant)]
        for rank, (other, is_beside, _, under) in enumerate(near[:2]):
            is_strict = under > 0 and (least == 0 if other.is_size else is_beside)
            term = other.name + "-1" * is_strict
            if not (rank or is_single or is_beside) and (under <= 1 or other.is_size):
                self.tied.add(other.name)
                if under <= (least == 0) or (other.is_size and evidence >= 2 * FIRM):
                    return [term]  # these are positions
            is_implied = other.span and other.span[0] - is_strict >= constant
            highs += [] if is_implied or (self.level == 2 and not (is_single or rounds)) else [term]
        return highs

    def _widened(self, least: int, most: int, evidence: int) -> tuple[int, int]:
        if self.level == 0 or (evidence >= 2 * FIRM and least >= -1 and most <= 2):
            return least, most
        furthest = max(-least, most)
        furthest = max(
            10 ** len(str(furthest)) if furthest < 10**4 else furthest,
            100,
            10**9 * (self.level - 1),
        )
        return -furthest if least < 0 else min(least, 1), furthest

    def _of_reals(self, words: list[str]) -> str:
        decimals = {len(word.partition(".")[2]) for word in words}
        values = [*map(Decimal, words)]
        low, high = min(values), max(values)
        if self.level:
            low, high = (
                min(low, Decimal(int(low) - (low < 0) or low)),
                Decimal(int(high) + (high > int(high))),
            )
        ends = f"{low:.{max(decimals)}f}..{high:.{max(decimals)}f}"
        return ends if len(decimals) == 1 else f"{ends} decimals {max(decimals)}"

    def of_text(self, column: Column, known: Sequence[Known]) -> str:
        words, length = column.words, _length_name(column, known)
        if not length and self.keeps(len(words)) and _is_choice(column):
            return "|".join(sorted(set(words)))
        if not length and _has_one_pattern(words):
            letters = (self.letters(each, widen=False) for each in zip(*words, strict=True))
            return re.sub(r"\[([\w:,=])\]", r"\1", f"/{''.join(letters)}/")
        low, high = self.size_range([*map(len, words)])
        if len(words) >= 3 and len(set(map(len, words))) == 1:
            low = high = len(words[0])
        span = length or (f"{low}..{high}" if low < high else str(low))
        are_brackets = all(set(word) <= {"(", ")"} and is_balanced(word) for word in words)
        if are_brackets and self.keeps(len(words)):
            return f"brackets{{{span}}}"
        return self.letters("".join(words)) + (f"{{{span}}}" if span != "1" else "")

    def letters(self, seen: Sequence[str], widen: bool = True) -> str:
        """Returns a class. A few letters stand for themselves, and many for their alphabet."""
        letters, parts = set(seen), []
        for name, alphabet in _ALPHABETS.items():
            if widen and len(letters & set(alphabet)) >= (9 if self.level == 0 else 6):
                parts.append(name)
                letters -= set(alphabet)
        listed = "".join(re.sub(r"[-\]\[^\\/]", r"\\\g<0>", each) for each in sorted(letters))
        return f"[{''.join(parts)}{listed}]"


def _gaps(column: Column, known: Sequence[Known], own_line: int) -> Iterator[_Gap]:
    cells = [([*map(int, words)], scope) for words, scope in column.cells if words]
    for place, other in enumerate(known):
        if other.span:
            over = min(min(values) - (scope[place] or 0) for values, scope in cells)
            under = min((scope[place] or 0) - max(values) for values, scope in cells)
            yield _Gap(other, place >= own_line, over, under)


def _is_choice(column: Column) -> bool:
    """Says whether the words look like a few keywords: repeated often, or in capitals."""
    # Samples often share a list, and that repeats nothing.
    cells = [words for words, _ in column.cells]
    words = column.words if column.rounds else [*chain(*set(map(tuple, cells)))]
    distinct = set(words)
    return (
        1 < len(distinct) <= 6
        and max(map(len, words)) > 1
        and all(re.fullmatch(r"[^\W\d]\w*", word) for word in distinct)
        and (len(words) >= 2 * len(distinct) or all(word[0].isupper() for word in distinct))
    )


def _has_one_pattern(words: Sequence[str]) -> bool:
    """Says whether all have digits, letters and signs in the same places, as times of day do."""
    kind, *others = {word.translate(_KINDS) for word in words}
    is_mixed = len(set(kind)) > 1 and len(kind) <= 20 and bool(set(kind) & set("0aA"))
    return not others and is_mixed and ("0" in kind or len(words) > 2)


def _extreme(function: str, terms: list[str]) -> str:
    terms = list(dict.fromkeys(terms))
    return terms[0] if len(terms) == 1 else f"{function}({', '.join(terms)})"


def _length_name(column: Column, known: Sequence[Known]) -> str:
    """Returns the name that is always the length of the words, if there is one."""
    for place in sorted(range(len(known)), key=lambda place: known[place].is_size):
        fits = all(len(word) == scope[place] for words, scope in column.cells for word in words)
        if fits and max(map(len, column.words)) > 1:
            return known[place].name
    return ""
