"""Reads a value that is written as a Python literal or as JSON.

`ast.literal_eval` is no help here: it knows neither `true` nor `inf`, takes hundreds of bytes for
each character, and can crash the interpreter on a stranger's text.
"""

import codecs
import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

_NUMBER = r"[-+]?(?:(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|inf|nan|Infinity|NaN)"
_TOKEN = re.compile(
    rf"""(?x) (?:\s|\#[^\n]*(?:\n|\Z))* (?:
        (?P<string> b?(?: '[^'\\\n]*(?:\\.[^'\\\n]*)*' | "[^"\\\n]*(?:\\.[^"\\\n]*)*" ) )
        | (?P<complex> (?:{_NUMBER}(?=[-+]))?{_NUMBER}j )
        | (?P<number> {_NUMBER} )
        | (?P<other> \w+ | . | \Z )
    )"""
)
_CONSTANTS = {
    "None": None,
    "null": None,
    "True": True,
    "true": True,
    "False": False,
    "false": False,
}
_CONSTRUCTORS: dict[str, Callable[..., Any]] = {"set": set, "frozenset": frozenset, "float": float}
_LONGEST_INT = 4000  # Python refuses to read integers of many more digits


def parse_value(text: str) -> Any:
    """Returns the value in a text. Raises ValueError."""
    try:
        try:
            return json.loads(text, parse_int=_integer)
        except json.JSONDecodeError:
            return _Parser(text).whole()
    except (RecursionError, TypeError, ArithmeticError) as error:
        raise ValueError(error) from None


def _integer(text: str) -> int | Decimal:
    return int(text) if len(text) < _LONGEST_INT else Decimal(text)


def _string(token: str) -> str | bytes:
    body = token.removeprefix("b")[1:-1]
    if "\\" in body:
        body = codecs.decode(body.encode("latin-1", "backslashreplace"), "unicode_escape")
    return body.encode("latin-1") if token.startswith("b") else body


class _Parser:
    """A recursive-descent parser that looks one token ahead."""

    def __init__(self, text: str) -> None:
        self._matches = _TOKEN.finditer(text)
        self._kind = self._token = ""
        self._advance()

    def whole(self) -> Any:
        value = self._value()
        if self._token == ",":  # a tuple needs no brackets
            self._advance()
            return (value, *self._items_until(""))
        self._expect("")
        return value

    def _advance(self) -> str:
        """Moves to the next token, and returns the one that was current."""
        token = self._token
        match = next(self._matches, None)
        self._kind = match.lastgroup or "" if match else ""
        self._token = match[self._kind] if match else ""
        return token

    def _expect(self, token: str) -> None:
        if self._advance() != token:
            raise ValueError(f"expected {token!r}")

    def _value(self) -> Any:
        kind, token = self._kind, self._advance()
        if kind == "string":
            return _string(token)
        if kind == "complex":
            return complex(token)
        if kind == "number":
            return (
                _integer(token) if token.strip("+-").replace("_", "").isdecimal() else float(token)
            )
        if token == "[":
            return self._items_until("]")
        if token == "(":
            return self._tuple_or_value()
        if token == "{":
            return self._dict_or_set()
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in _CONSTRUCTORS:
            self._expect("(")
            return _CONSTRUCTORS[token](*self._items_until(")"))
        raise ValueError(f"unexpected {token!r}")

    def _items_until(self, closing: str) -> list[Any]:
        items = []
        while self._token != closing:
            items.append(self._value())
            self._end_item(closing)
        self._advance()
        return items

    def _end_item(self, closing: str) -> None:
        if self._token != closing:
            self._expect(",")

    def _tuple_or_value(self) -> Any:
        if self._token == ")":
            return tuple(self._items_until(")"))
        first = self._value()
        if self._token == ")":
            self._advance()
            return first
        self._expect(",")
        return (first, *self._items_until(")"))

    def _dict_or_set(self) -> dict[Any, Any] | set[Any]:
        table: dict[Any, Any] = {}
        while self._token != "}":
            key = self._value()
            if not table and self._token != ":":
                self._end_item("}")
                return {key, *self._items_until("}")}
            self._expect(":")
            table[key] = self._value()
            self._end_item("}")
        self._advance()
        return table
