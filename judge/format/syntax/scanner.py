"""Reads one line of a format: its words and its expressions."""

import re
from collections.abc import Callable, Mapping

from judge.format.syntax import expression
from judge.format.syntax.expression import Constant, Expression, UndefinedError
from judge.format.syntax.tree import Place
from judge.model.errors import suggest

NAME = r"[^\W\d]\w*"
QUOTED = r'"(?:\\.|[^"\\])*"'
_MOST_OPERATORS = 60
_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}


class Scanner:
    def __init__(self, text: str, start: Place, names: Mapping[str, Expression]) -> None:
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
        """Reads an integer expression."""
        return self._whole(self._sum, "integer", "Bounds and counts are single integers.")

    def condition(self) -> Expression:
        return self._whole(self._either, "truth", "Write a condition such as x != 0.")

    def _whole(self, read: Callable[[], Expression], kind: str, fix: str) -> Expression:
        start = self.place
        self._operators = 0
        try:
            result = read()
        except UndefinedError as error:
            raise start.error(f"this expression {error}") from None
        text = self.text[start.column : self.position].strip()
        if result.kind != kind:
            raise start.error(
                f"'{text}' is not a {'condition' if kind == 'truth' else 'single integer'}", fix
            )
        return result._replace(text=text)

    def _counted(self) -> None:
        self._operators += 1
        if self._operators > _MOST_OPERATORS:
            raise UndefinedError("is absurdly long")

    def _chain(self, operators: str, operand: Callable[[], Expression]) -> Expression:
        result = operand()
        while symbol := self.take(operators):
            result = expression.combine(symbol[0], result, operand())
        return result

    def _either(self) -> Expression:
        return self._chain(r"or\b", lambda: self._chain(r"and\b", self._comparison))

    def _comparison(self) -> Expression:
        if "not" not in self.names and self.take(r"not\b"):
            self._counted()
            return expression.apply("not", self._comparison())
        result = left = self._sum()
        while symbol := self.take(r"[=!<>]=|[<>≤≥≠]|="):
            right = self._sum()
            link = expression.combine(_SPELLINGS.get(symbol[0], symbol[0]), left, right)
            result, left = (
                link if result is left else expression.combine("and", result, link),
                right,
            )
        return result

    def _sum(self) -> Expression:
        return self._chain(r"[+-]", lambda: self._chain(r"\*(?!\*)|[/%]", self._power))

    def _power(self) -> Expression:
        self._counted()
        if self.take("-"):
            return expression.combine("-", expression.number(0), self._power())
        base = self._atom()
        return expression.combine("^", base, self._power()) if self.take(r"\^") else base

    def _atom(self) -> Expression:
        place = self.place
        if real := self.take(r"([0-9]{1,100})\.([0-9]{1,100})"):
            scaled, whole = int(real[1] + real[2]), int(real[1])
            return Constant(real[0], whole, whole + 1, frozenset(), "real", scaled, len(real[2]))
        if digits := self.take(r"([0-9]+)(?:[eE]([0-9]+))?"):
            if len(digits[1]) > 4000 or len(digits[2] or "") > 4:
                raise UndefinedError("is absurdly large")
            return expression.number(int(digits[1]) * 10 ** int(digits[2] or 0))
        if (text := self.quoted()) is not None:
            return Constant(f'"{text}"', len(text), len(text), frozenset(), "word", text)
        functions = "|".join({"abs", "len", "sum", "count"} - self.names.keys() | {"min", "max"})
        if call := self.take(rf"({functions})?\s*\("):
            return self._call(call[1])
        word = self.need(NAME, "a number or a name")[0]
        meaning = self.names.get(word)
        if meaning is None:
            known = [*self.names, *["permutation"] * word.startswith("perm")]
            fix = f"A name must be read before it is used. {suggest(word, known)}".strip()
            raise place.error(f"unknown name '{word}'", fix)
        if self.text.startswith("[", self.position) and self.take(r"\["):
            meaning = expression.combine("[]", meaning, self._sum())
            self.need(r"\]", "']'")
        return meaning

    def _call(self, function: str | None) -> Expression:
        result = self._either()
        if function in ("min", "max", "count") and self.take(","):
            result = expression.combine(function, result, self._sum())
            while function != "count" and self.take(","):
                result = expression.combine(function, result, self._sum())
        elif function and not (function in ("min", "max", "sum") and result.kind == "integer"):
            result = expression.apply("len" if function == "count" else function, result)
        self.need(r"\)", "')'")
        return result

    def quoted(self) -> str | None:
        """Reads a text in double quotes, if one comes next."""
        found = self.take(QUOTED)
        return found and re.sub(r"\\(.)", r"\1", found[0][1:-1])
