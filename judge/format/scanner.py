"""Reads one line of a format: its words and its expressions."""

import re
from collections.abc import Mapping

from judge.format import expression
from judge.format.expression import Expression, UndefinedError
from judge.format.syntax import Place
from judge.model.errors import UsageError, suggest

NAME = r"[^\W\d]\w*"
_MOST_OPERATORS = 60


class Scanner:
    def __init__(self, text: str, start: Place, names: Mapping[str, Expression | str]) -> None:
        """Takes in `names` what each name stands for or, as text, why it cannot be used."""
        self.text = text
        self.position = start.column
        self.names = names
        self._start = start
        self._operators = 0

    @property
    def place(self) -> Place:
        self.take("")
        return self._start._replace(column=self.position)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Skips blanks, then passes over `pattern` if it comes next."""
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        match = re.compile(pattern).match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match

    def need(self, pattern: str, what: str, fix: str = "") -> re.Match[str]:
        match = self.take(pattern)
        if match is None:
            raise self.place.error(f"expected {what}", fix)
        return match

    def expression(self) -> Expression:
        start = self.place
        self._operators = 0
        try:
            result = self._sum()
        except UndefinedError as error:
            raise start.error(f"this expression {error}") from None
        return result._replace(text=self.text[start.column : self.position].strip())

    def _counted(self) -> None:
        self._operators += 1
        if self._operators > _MOST_OPERATORS:
            raise UndefinedError("is absurdly long")

    def _sum(self) -> Expression:
        result = self._product()
        while symbol := self.take(r"[+-]"):
            result = expression.combine(symbol[0], result, self._product())
        return result

    def _product(self) -> Expression:
        result = self._power()
        while symbol := self.take(r"\*(?!\*)|/"):
            result = expression.combine(symbol[0], result, self._power())
        return result

    def _power(self) -> Expression:
        self._counted()
        if self.take("-"):
            return expression.combine("-", expression.number(0), self._power())
        base = self._atom()
        return expression.combine("^", base, self._power()) if self.take(r"\^") else base

    def _atom(self) -> Expression:
        place = self.place
        if digits := self.take(r"([0-9]+)(?:[eE]([0-9]+))?"):
            if len(digits[1]) > 4000 or len(digits[2] or "") > 4:
                raise UndefinedError("is absurdly large")
            return expression.number(int(digits[1]) * 10 ** int(digits[2] or 0))
        if call := self.take(r"(min|max)?\s*\("):
            result = self._sum()
            while call[1] and self.take(","):
                result = expression.combine(call[1], result, self._sum())
            self.need(r"\)", "')'")
            return result
        word = self.need(NAME, "a number or a name")[0]
        meaning = self.names.get(word)
        if isinstance(meaning, Expression):
            return meaning
        raise self._unusable(word, meaning, place)

    def _unusable(self, word: str, reason: str | None, place: Place) -> UsageError:
        if reason:
            return place.error(f"'{word}' {reason}", "Bounds use single integers.")
        usable = (name for name, meaning in self.names.items() if isinstance(meaning, Expression))
        fix = f"A name must be read before it is used. {suggest(word, usable)}".strip()
        return place.error(f"unknown name '{word}'", fix)
