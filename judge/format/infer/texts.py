"""Drafts the domain of an item that is text: a choice, a pattern, brackets or a class."""

import re
import string
from collections.abc import Sequence, Set

from judge.format.infer.observations import Latitude, NamedValue, Observations
from judge.format.infer.word_shapes import escaped_for_class, pattern_of
from judge.format.syntax.rules import is_balanced

_NUMBER = re.compile(r"(?!-0(\.0*)?$)-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,20})?")
"""A number as a format reads it, so neither `-0` nor `007`."""
_IDENTIFIER = r"[^\W\d]\w*"
_ALPHABETS = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_MOST_CHOICES = 6
_LONGEST_CHOICE = 40
_LONGEST_CHECKED_BRACKETS = 10_000


def is_text(seen: Observations, named: Sequence[NamedValue], solution_reads_text: bool) -> bool:
    """Says whether words are text. Digits are, if they are long and a value gives their length.

    For example, `10110` after `5` is a string of bits. Shorter digits could fit by chance.
    """
    words = seen.words
    if not all(map(_NUMBER.fullmatch, words)):
        return True
    if solution_reads_text:
        shortest_text = 2
    elif all(set(word) <= {"0", "1"} for word in words):
        shortest_text = 3
    else:
        shortest_text = 5
    if max(map(len, words)) < shortest_text or not all(map(str.isdigit, words)):
        return False
    return name_of_length(seen, named) is not None


def name_of_length(seen: Observations, named: Sequence[NamedValue]) -> str | None:
    """Returns the name of an earlier value that always equals the words' length, if any.

    `named[i]` names the value `scope[i]` of each cell. A value that counts nothing else is
    preferred.
    """
    if max(map(len, seen.words)) <= 1:
        return None
    for index in sorted(range(len(named)), key=lambda index: named[index].is_size):
        if all(len(word) == scope[index] for words, scope in seen.cells for word in words):
            return named[index].name
    return None


def text_domain(
    seen: Observations, named: Sequence[NamedValue], latitude: Latitude, strings: Set[str]
) -> str:
    """Returns the domain for an item that is text. `strings` are the solutions' literals."""
    words = seen.words
    length = name_of_length(seen, named)
    if length is None:
        if _are_known_keywords(words, strings) or _are_likely_keywords(seen, latitude):
            return "|".join(sorted(set(words)))
        pattern = pattern_of(words)
        if pattern:
            return pattern
        length = _length_range(seen, latitude)
    used_letters = set("".join(words))
    is_believed = latitude.keeps(sum(map(len, words)))  # few long words are balanced by chance
    if used_letters == {"(", ")"} and is_believed and all(map(_is_balanced, words)):
        return f"brackets{{{length}}}"
    letters = _widened_class(used_letters, latitude)
    return letters if length == "1" else f"{letters}{{{length}}}"


def _is_balanced(word: str) -> bool:
    if len(word) <= _LONGEST_CHECKED_BRACKETS:
        return is_balanced(word)
    return word[0] == "(" and word[-1] == ")" and 2 * word.count("(") == len(word)


def _length_range(seen: Observations, latitude: Latitude) -> str:
    lengths = [len(word) for word in seen.words]
    if len(lengths) >= 3 and len(set(lengths)) == 1:
        return str(lengths[0])
    if not seen.is_lone:  # a long input has many such words, and not long ones
        latitude = latitude._replace(is_long=False)
    low, high = latitude.size_range(seen.extremes(lengths))
    return f"{low}..{high}" if low < high else str(low)


def _widened_class(letters: set[str], latitude: Latitude) -> str:
    """Returns a class in which a few letters stand for themselves, and many for their alphabet."""
    many = 9 if latitude.is_narrow else 6
    spans = ""
    for span, alphabet in _ALPHABETS.items():
        if len(letters.intersection(alphabet)) >= many:
            spans += span
            letters = letters.difference(alphabet)
    return f"[{spans}{escaped_for_class(letters)}]"


def _are_known_keywords(words: Sequence[str], strings: Set[str]) -> bool:
    """Says whether a solution spells out at least half of a few different words."""
    keywords = set(words)
    if not 1 < len(keywords) <= 2 * _MOST_CHOICES:
        return False
    if not all(re.fullmatch(_IDENTIFIER, word) for word in keywords):
        return False
    known = [word for word in keywords & strings if len(word) > 1]
    return 2 * len(known) >= len(keywords)


def _are_likely_keywords(seen: Observations, latitude: Latitude) -> bool:
    words = seen.words
    # Keywords are often in capitals, and a word that is made up in their place is forbidden. But a
    # single word whose length varies, such as `GATTACA`, is more often a string to work on.
    are_capitals = all(word.isupper() and word.isalpha() for word in words)
    may_be_string = seen.is_lone and len(set(map(len, words))) > 1
    is_believed = (are_capitals and not may_be_string) or latitude.keeps_plausible(len(words))
    return is_believed and _is_choice(seen)


def _is_choice(seen: Observations) -> bool:
    """Says whether the words look like a few keywords: often repeated, or capitalised."""
    words = seen.words
    if not seen.rounds:
        # Outside a repeat, equal cells are a line that several samples share. It counts once.
        different_cells = {tuple(cell_words) for cell_words, _ in seen.cells}
        words = [word for cell_words in different_cells for word in cell_words]
    keywords = set(words)
    if not 1 < len(keywords) <= _MOST_CHOICES or not 1 < max(map(len, keywords)) <= _LONGEST_CHOICE:
        return False
    if not all(re.fullmatch(_IDENTIFIER, word) for word in keywords):
        return False
    return len(words) >= 2 * len(keywords) or all(word[0].isupper() for word in keywords)
