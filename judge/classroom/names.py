"""Compares names and ids as platforms, file systems and spreadsheets have changed them."""

import re
import unicodedata

from judge.model.names import folded


def _without_accents(name: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(name)))


def name_key(name: str) -> str:
    """Returns what is the same in `Doe, Jané` and `jane_doe`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", _without_accents(name))))


def squeezed(name: str) -> str:
    """Returns the letters and digits, which are the same in `Red Team` and `redteam`."""
    return re.sub(r"[\W_]", "", folded(name))


def id_key(text: str) -> str:
    """Returns what is left of an id once a spreadsheet has taken it for a number."""
    if re.fullmatch(r"(?i)\d{1,15}|\d{1,15}([.,]\d{0,15})?e\+?\d\d?", text):
        return repr(float(text.replace(",", ".")))
    return folded(text)


def is_named_after(file_name: str, person: str) -> bool:
    """Says whether the name in a download is this person's, and not a team's or another's.

    It is if it has all of the person's words, as `Lab 2-Ann Ash` has, or nothing but some of
    them, as `ashann` has. A platform may have dropped the letters that are not ASCII.
    """
    if set(name_key(person).split()) <= set(name_key(file_name).split()):
        return True
    rest = "".join(_words(file_name))
    if not rest:
        return False
    words = _words(person) + _words(folded(person).encode("ascii", "ignore").decode())
    for word in sorted(words, key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    return not rest


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _without_accents(name))
