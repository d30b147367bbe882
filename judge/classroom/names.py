"""Compares names and ids as platforms, file systems and spreadsheets have changed them."""

import re
import unicodedata

from judge.model.names import folded

_COMBINING_ACCENT = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
# As in `007` or `1.23E+08`. A spreadsheet keeps 15 digits.
_SPREADSHEET_NUMBER = re.compile(r"(?i)\d{1,15}|\d{1,15}([.,]\d{0,15})?e\+?\d\d?")


def name_key(name: str) -> str:
    """Returns what is the same in `Doe, Jané` and `jane_doe`: their words, in sorted order."""
    return " ".join(sorted(_WORD.findall(_without_accents(name))))


def title_key(title: str) -> str:
    """Returns what is the same in `Läb 1` and `lab-1`. Unlike in a name, the order counts."""
    return " ".join(_WORD.findall(_without_accents(title)))


def squeezed(name: str) -> str:
    """Returns the letters and digits, which are the same in `Red Team` and `redteam`."""
    return "".join(_WORD.findall(folded(name)))


def id_key(text: str) -> str:
    """Returns what is left of an id once a spreadsheet has taken it for a number."""
    if _SPREADSHEET_NUMBER.fullmatch(text):
        return repr(float(text.replace(",", ".")))
    return folded(text)


def is_named_after(file_name: str, person: str) -> bool:
    """Says whether the name in a download is this person's, and not a team's or another's.

    It is if it has all of the person's words, as `Lab 2-Ann Ash` has, or nothing but some of
    them, as `ashann` has. A platform may have dropped the letters that are not ASCII.
    """
    if set(name_key(person).split()) <= set(name_key(file_name).split()):
        return True
    rest = "".join(_pieces(file_name))
    if not rest:
        return False
    ascii_only = folded(person).encode("ascii", "ignore").decode()
    for piece in sorted(_pieces(person) + _pieces(ascii_only), key=len, reverse=True):
        rest = rest.replace(piece, "", 1)
    return not rest


def _pieces(name: str) -> list[str]:
    return _LETTERS_OR_DIGITS.findall(_without_accents(name))


def _without_accents(name: str) -> str:
    return _COMBINING_ACCENT.sub("", unicodedata.normalize("NFD", folded(name)))
