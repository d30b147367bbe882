"""Reads one line of a format from left to right: its keywords, names and expressions.

Expressions are parsed by recursive descent. From the loosest binding to the tightest, the levels
are `or`, `and`, `not` and comparisons, `+ -`, `* / %`, unary minus and `^`, and atoms.
"""

import re
from collections.abc import Callable, Mapping

from judge.format.syntax import operators
from judge.format.syntax.expression import Constant, Expression, UndefinedError, ValueType
from judge.format.syntax.position import FormatPosition
from judge.model.errors import suggest

NAME = r"[^\W\d]\w*"
QUOTED = r'"(?:\\.|[^"\\])*"'
NOT_AN_ITEM = r"(?!\s*[:\[])"
"""Follows a keyword in a regex. Before `:` or `[`, the same word is the name of an item."""

_REAL = r"(?P<whole>[0-9]{1,100})\.(?P<fraction>[0-9]{1,100})"
_INTEGER = r"(?P<digits>[0-9]+)(?:[eE](?P<exponent>[0-9]+))?"
_COMPARISON = r"[=!<>]=|[<>≤≥≠]|="
_OTHER_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_MOST_OPERANDS = 60  # this also limits the depth of recursion
_MOST_DIGITS = 4000
_MOST_EXPONENT_DIGITS = 4


class Scanner:
    """A cursor in one line. `names` says what each name in an expression stands for."""

    def __init__(self, text: str, start: FormatPosition, names: Mapping[str, Expression]) -> None:
        self.text = text
        self.column = start.column
        self.names = names
        self._start = start
        self._operands = 0

    def next_place(self) -> FormatPosition:
        """Skips blanks, and returns the position of what comes next."""
        self._skip_blanks()
        return self._start._replace(column=self.column)

    def text_since(self, place: FormatPosition) -> str:
        return self.text[place.column : self.column].strip()

    def take(self, regex: str) -> re.Match[str] | None:
        """Skips blanks, then consumes a match of `regex` if one comes next."""
        self._skip_blanks()
        match = re.compile(regex).match(self.text, self.column)
        if match:
            self.column = match.end()
        return match

    def expect(self, regex: str, description: str, fix: str = "") -> re.Match[str]:
        """Consumes a match of `regex`, or raises UsageError."""
        match = self.take(regex)
        if match is None:
            raise self.next_place().error(f"expected {description}", fix)
        return match

    def quoted(self) -> str | None:
        """Reads a text in double quotes, if one comes next, and returns it without escapes."""
        match = self.take(QUOTED)
        if match is None:
            return None
        return re.sub(r"\\(.)", r"\1", match[0][1:-1])

    def expression(self) -> Expression:
        """Reads an expression whose value is an integer."""
        start = self.next_place()
        result = self._read_whole(self._sum)
        if result.type is not ValueType.INTEGER:
            fix = "Bounds and counts are single integers."
            raise start.error(f"'{result.text}' is not a single integer", fix)
        return result

    def condition(self) -> Expression:
        """Reads an expression whose value is true or false."""
        start = self.next_place()
        result = self._read_whole(self._disjunction)
        if result.type is not ValueType.TRUTH:
            fix = "Write a condition such as x != 0."
            raise start.error(f"'{result.text}' is not a condition", fix)
        return result

    def _skip_blanks(self) -> None:
        while self.text[self.column : self.column + 1].isspace():
            self.column += 1

    def _read_whole(self, read: Callable[[], Expression]) -> Expression:
        """Reads a top-level expression, and gives it its text."""
        start = self.next_place()
        self._operands = 0
        try:
            result = read()
        except UndefinedError as error:
            raise start.error(f"this expression {error}") from None
        return result._replace(text=self.text_since(start))

    def _count_operand(self) -> None:
        self._operands += 1
        if self._operands > _MOST_OPERANDS:
            raise UndefinedError("is absurdly long")

    def _left_associative(self, symbols: str, read_operand: Callable[[], Expression]) -> Expression:
        result = read_operand()
        while symbol := self.take(symbols):
            result = operators.combine(symbol[0], result, read_operand())
        return result

    def _disjunction(self) -> Expression:
        return self._left_associative(r"or\b", self._conjunction)

    def _conjunction(self) -> Expression:
        return self._left_associative(r"and\b", self._comparison)

    def _comparison(self) -> Expression:
        """Reads a negation, or a chain of comparisons: `a < b < c` means `a < b and b < c`."""
        if "not" not in self.names and self.take(r"not\b"):
            self._count_operand()
            return operators.apply("not", self._comparison())
        left = self._sum()
        chain: Expression | None = None
        while match := self.take(_COMPARISON):
            right = self._sum()
            link = operators.combine(_OTHER_SPELLINGS.get(match[0], match[0]), left, right)
            chain = link if chain is None else operators.combine("and", chain, link)
            left = right
        return left if chain is None else chain

    def _sum(self) -> Expression:
        return self._left_associative(r"[+-]", self._product)

    def _product(self) -> Expression:
        return self._left_associative(r"\*(?!\*)|[/%]", self._power)

    def _power(self) -> Expression:
        self._count_operand()
        if self.take("-"):
            return operators.combine("-", operators.number(0), self._power())
        base = self._atom()
        if self.take(r"\^"):
            return operators.combine("^", base, self._power())
        return base

    def _atom(self) -> Expression:
        if real := self.take(_REAL):
            return _real_constant(real)
        if integer := self.take(_INTEGER):
            return _integer_constant(integer)
        text = self.quoted()
        if text is not None:
            return Constant(f'"{text}"', len(text), len(text), frozenset(), ValueType.WORD, text)
        # An item hides the function of the same name, except for `min` and `max`.
        functions = ({"abs", "len", "sum", "count"} - self.names.keys()) | {"min", "max"}
        if opening := self.take(rf"({'|'.join(sorted(functions))})?\s*\("):
            result = self._arguments(opening[1]) if opening[1] else self._disjunction()
            self.expect(r"\)", "')'")
            return result
        return self._name_or_element()

    def _name_or_element(self) -> Expression:
        place = self.next_place()
        name = self.expect(NAME, "a number or a name")[0]
        if name not in self.names:
            known = list(self.names)
            if name.startswith("perm"):  # a misspelt `permutation` is read as a lower bound
                known.append("permutation")
            fix = f"A name must be read before it is used. {suggest(name, known)}".strip()
            raise place.error(f"unknown name '{name}'", fix)
        if not self.text.startswith("[", self.column):
            return self.names[name]
        self.column += 1
        element = operators.combine("[]", self.names[name], self._sum())
        self.expect(r"\]", "']'")
        return element

    def _arguments(self, function: str) -> Expression:
        """Reads what stands between the brackets of a call, and returns the call."""
        result = self._disjunction()
        if function == "count":
            if self.take(","):
                return operators.combine("count", result, self._sum())
            return operators.apply("len", result)
        if function in ("min", "max") and self.take(","):
            result = operators.combine(function, result, self._sum())
            while self.take(","):
                result = operators.combine(function, result, self._sum())
            return result
        if function in ("min", "max", "sum") and result.type is ValueType.INTEGER:
            return result  # a single integer is its own minimum, maximum and sum
        return operators.apply(function, result)


def _real_constant(match: re.Match[str]) -> Expression:
    whole = int(match["whole"])
    scaled = int(match["whole"] + match["fraction"])
    decimals = len(match["fraction"])
    return Constant(match[0], whole, whole + 1, frozenset(), ValueType.REAL, scaled, decimals)


def _integer_constant(match: re.Match[str]) -> Expression:
    exponent = match["exponent"] or "0"
    if len(match["digits"]) > _MOST_DIGITS or len(exponent) > _MOST_EXPONENT_DIGITS:
        raise UndefinedError("is absurdly large")
    return operators.number(int(match["digits"]) * 10 ** int(exponent))
