"""Chooses which inputs of a corpus become tests.

The mistakes that the tests must catch are unknown, so the choice aims at variety. Inputs are
grouped by the shape of their answer, and the groups take turns. If one input in a hundred has the
answer `-1` and all others a positive number, then every input with `-1` is chosen.
"""

import re
import zlib
from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from judge.audit.corpus import CorpusEntry

_SHAPE_BYTES = 2000
"""How much of an answer decides its shape."""
_MOST_WORDS = 3
"""An answer with more different words than this holds free text, not a few fixed replies."""
_LONGEST_REPLY = 12
_NUMBER = re.compile(rb"-?\d+(\.\d+)?")

Item = TypeVar("Item")


def in_turn(groups: Iterable[Iterable[Item]]) -> list[Item]:
    """Returns the first item of each group, then the second of each, and so on."""
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]


def richness(data: bytes) -> int:
    """Returns a text's compressed size, which tells varied values from one that is repeated."""
    return len(zlib.compress(data, level=1))


def varied(entries: Iterable[CorpusEntry], count: int) -> list[CorpusEntry]:
    """Chooses entries with all shapes of answer, and for each shape both rich and tiny inputs."""
    by_shape: dict[Hashable, list[CorpusEntry]] = {}
    for entry in entries:
        by_shape.setdefault(_shape_of_answer(entry), []).append(entry)
    # An answer that few inputs give tends to need more to go right, so rare shapes come first.
    groups = sorted(by_shape.values(), key=len)
    return in_turn(map(_most_telling_first, groups))[:count]


def magnitude_of_answer(entry: CorpusEntry) -> float:
    """Returns the sum of the absolute values of the numbers at the start of an answer."""
    numbers = filter(_NUMBER.fullmatch, _first_tokens(entry))
    return sum(abs(float(number)) for number in numbers)


def _first_tokens(entry: CorpusEntry) -> list[bytes]:
    answer = entry.test.answer
    return answer[:_SHAPE_BYTES].split() if isinstance(answer, bytes) else []


def _shape_of_answer(entry: CorpusEntry) -> Hashable:
    """Returns which fixed replies, and which kinds of number, occur in an answer."""
    tokens = set(_first_tokens(entry))
    words = {token for token in tokens if not _NUMBER.fullmatch(token)}
    kinds_of_number = frozenset(map(_kind_of_number, tokens - words))
    is_free_text = len(words) > _MOST_WORDS or any(len(word) > _LONGEST_REPLY for word in words)
    return kinds_of_number, None if is_free_text else frozenset(words)


def _kind_of_number(token: bytes) -> str:
    value = float(token)
    if value == 0:
        return "zero"
    if value < 0:
        return "negative"
    return "over 32 bits" if value >= 2**31 else "positive"


def _most_telling_first(entries: Sequence[CorpusEntry]) -> list[CorpusEntry]:
    """Takes turns among the richest inputs, the tiniest, and those with an answer of their own."""
    richest = sorted(entries, key=_richness_of_entry, reverse=True)
    tiniest = sorted(entries, key=lambda entry: entry.size)
    one_for_each_answer = {entry.test.answer: entry for entry in entries}.values()
    return list(dict.fromkeys(in_turn([richest, one_for_each_answer, tiniest, entries])))


def _richness_of_entry(entry: CorpusEntry) -> int:
    parts = (entry.test.input, entry.test.answer)
    return sum(richness(part) for part in parts if isinstance(part, bytes))
