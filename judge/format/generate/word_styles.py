"""Chooses the pieces of which an item's words are made in one input.

Words over the whole alphabet seldom repeat themselves or match each other, so most inputs use only
a few letters, some words that the problem is known to care about, or one short period.
"""

import math
import random
from collections.abc import Sequence

from judge.format.syntax.tree import Item, ItemKind

_SHARE_OF_KNOWN_WORDS = 0.4
_SHARE_OF_PERIODIC_WORDS = 0.15
_SHARE_WITH_FAVOURITE = 0.3
_ODDS_OF_FAVOURITE = (1, 2, 6)
_MOST_KNOWN_WORDS = 5


def choose_pieces(item: Item, known_words: Sequence[str], chance: random.Random) -> list[str]:
    """Returns letters or longer pieces for a word, or some of the words of a choice."""
    option_count = len(item.options)
    wanted_count = chance.choice([1, 2, 2, 3, option_count, option_count])
    pieces = chance.sample(item.options, min(wanted_count, option_count))
    if item.kind is ItemKind.CHOICE:
        return pieces
    if chance.random() < _SHARE_OF_KNOWN_WORDS:
        pieces = _known_pieces(item, known_words, pieces, chance) or pieces
    if chance.random() < _SHARE_OF_PERIODIC_WORDS:
        period = "".join(chance.choices(pieces, k=chance.randint(2, 4)))
        pieces = [period]
    elif chance.random() < _SHARE_WITH_FAVOURITE:  # as in a maze that has few walls
        pieces += pieces[:1] * (len(pieces) * chance.choice(_ODDS_OF_FAVOURITE))
    return pieces


def _known_pieces(
    item: Item, known_words: Sequence[str], letters: list[str], chance: random.Random
) -> list[str]:
    """Returns a few known words that fit the item: alone, with other letters, or as letters."""
    fitting = [word for word in known_words if set(word).issubset(item.options)]
    words = chance.sample(fitting, min(len(fitting), chance.randint(1, _MOST_KNOWN_WORDS)))
    their_letters = sorted(set("".join(words)))
    return chance.choice([words, words + letters[:2], their_letters])


def word_from(pieces: list[str], length: int, chance: random.Random) -> str:
    """Returns random pieces in a row, cut to a length."""
    word = ""
    while len(word) < length:
        missing = math.ceil((length - len(word)) / len(pieces[0]))
        word += "".join(chance.choices(pieces, k=missing))
    return word[:length]
