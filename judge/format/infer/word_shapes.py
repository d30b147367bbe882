"""Drafts a regular expression for words that are built alike, such as `9:05` and `12:30`.

A word is a sequence of parts: a run of digits, of small letters or of capitals, or one other sign.
Its outline names each part by one character, so both of those words have the outline `0:0`.
"""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence

_PART = re.compile(r"[0-9]+|[a-z]+|[A-Z]+|.")
_SPECIAL_IN_A_CLASS = r"[-\]\[^\\/]"
_PLAIN_SIGN = r"[\w:,=]"
_TO_FIRST_OF_ALPHABET = {
    ord(letter): alphabet[0]
    for alphabet in (string.ascii_lowercase, string.ascii_uppercase, string.digits)
    for letter in alphabet
}
_LONGEST_WORD = 100
_MOST_PARTS = 12
_MOST_OUTLINES = 3
_LONGEST_SPELLED_OUT = 4
"""Equally long parts up to this length get a class for each position."""


def pattern_of(words: Sequence[str]) -> str | None:
    """Returns a pattern between slashes, if the words have a few outlines that say something."""
    if max(map(len, words)) > _LONGEST_WORD:
        return None
    by_outline: dict[str, list[list[str]]] = defaultdict(list)
    for word in dict.fromkeys(words):
        parts = _PART.findall(word)
        by_outline["".join(part[0] for part in parts).translate(_TO_FIRST_OF_ALPHABET)].append(
            parts
        )
    if not _are_telling(list(by_outline), words):
        return None
    options = []
    for _, split_words in sorted(by_outline.items()):
        options.append("".join(map(_pattern_of_part, zip(*split_words, strict=True))))
    return f"/{options[0]}/" if len(options) == 1 else f"/({'|'.join(options)})/"


def escaped_for_class(letters: Iterable[str]) -> str:
    """Returns the distinct letters in order, as they are written between `[` and `]`."""
    return re.sub(_SPECIAL_IN_A_CLASS, r"\\\g<0>", "".join(sorted(set(letters))))


def _are_telling(outlines: list[str], words: Sequence[str]) -> bool:
    """Says whether the outlines are a rule that a class of letters would miss, and not chance."""
    if len(outlines) > _MOST_OUTLINES or max(map(len, outlines)) > _MOST_PARTS:
        return False
    if max(map(len, words)) == 1:
        return False
    if outlines == ["0"]:  # these are long numbers, unless they are bits or may start with a zero
        return not any(word[0] == "0" for word in words) and bool("".join(words).strip("01"))
    has_digits = any("0" in outline for outline in outlines)
    if len(outlines) > 1:
        return has_digits and len(words) > len(outlines)
    outline = outlines[0]
    if outline == "Aa":
        return all(map(str.istitle, words))
    has_letters = "a" in outline or "A" in outline
    return len(outline) > 1 and (has_digits or (has_letters and len(words) > 2))


def _pattern_of_part(parts: Sequence[str]) -> str:
    """Returns the pattern for what stands in one place of all the words of an outline."""
    shortest, longest = min(map(len, parts)), max(map(len, parts))
    if shortest == longest <= _LONGEST_SPELLED_OUT or len(set(parts)) == 1 < len(parts):
        return "".join(map(_class_of, zip(*parts, strict=True)))
    if not parts[0].isdigit() or any(part[0] == "0" and part != "0" for part in parts):
        return _repeated(_class_of("".join(parts)), shortest, longest)
    first_digits = {part[0] for part in parts} - {"0"}
    number = _class_of(first_digits) + _repeated("[0-9]", shortest - 1, longest - 1)
    return f"(0|{number})" if "0" in parts else number


def _class_of(letters: Iterable[str]) -> str:
    listing = escaped_for_class(letters)
    return listing if re.fullmatch(_PLAIN_SIGN, listing) else f"[{listing}]"


def _repeated(pattern: str, least: int, most: int) -> str:
    return f"{pattern}{{{least}}}" if least == most else f"{pattern}{{{least},{most}}}"
