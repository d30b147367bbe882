"""Lists the mistakes that can be put into a Python program.

The syntax tree shows where they can go, but the edits are made to the text. So a mutant differs
from the reference in one place only, and can be shown as one changed line.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate, pairwise

from judge.audit.mutants.mutant import Edit, EditKind, Mutant, choose

_WRONG_COMPARISONS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Lt: ("<=",),
    ast.LtE: ("<",),
    ast.Gt: (">=",),
    ast.GtE: (">", "=="),
    ast.Eq: ("!=", "<=", ">="),
    ast.NotEq: ("==",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
}
_WRONG_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "-",
    ast.Sub: "+",
    ast.Mult: "+",
    ast.FloorDiv: "/",
    ast.Div: "//",
    ast.BitOr: "&",
    ast.BitAnd: "|",
    ast.LShift: ">>",
    ast.RShift: "<<",
}
_WRONG_FUNCTIONS = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "sorted": "list",
    "reversed": "list",
    "abs": "",  # this leaves the argument in its brackets
}
_LONGEST_LIST = 10
_ALPHABET_LENGTHS = range(4, 11)
_OPERATOR = rb"not\s+in|[^\s()\\]+"
"""The operator in the text between two operands, which may also hold brackets and line breaks."""


def mutants(source: bytes, seed: int = 0) -> tuple[list[Mutant], int]:
    """Draws mutants that compile, and also returns the number left out. Raises SyntaxError."""

    def compiles(edit: Edit) -> bool:
        try:
            compile(edit.applied(source), "mutant", "exec", dont_inherit=True)
        except SyntaxError:
            return False
        return True

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return choose(source, _EditFinder(source).edits(ast.parse(source)), seed, compiles)


class _EditFinder:
    """Walks the syntax tree of a source. Each `_in_...` method yields the edits of one node."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def edits(self, node: ast.AST) -> Iterator[Edit]:
        """Yields the edits of a node and of everything below it."""
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring:
            return
        if isinstance(node, ast.stmt):
            yield from self._in_statement(node)
        elif isinstance(node, ast.expr):
            yield from self._in_expression(node)
        elif isinstance(node, ast.comprehension):
            yield from self._in_comprehension(node)
        # Positions in an f-string are unreliable. Annotations and assertions change no output.
        if not isinstance(node, ast.JoinedStr | ast.arg | ast.Assert):
            for child in ast.iter_child_nodes(node):
                yield from self.edits(child)

    def _in_statement(self, node: ast.stmt) -> Iterator[Edit]:
        match node:
            case ast.Assign() if node.col_offset > 0:  # at the top level it would be a definition
                yield self._replace(EditKind.STATEMENT, node, "pass")
            case ast.Expr() | ast.Continue() | ast.Break():
                yield self._replace(EditKind.STATEMENT, node, "pass")
            case ast.AugAssign():
                yield self._replace(EditKind.STATEMENT, node, "pass")
                yield from self._replace_operator(EditKind.OPERATOR, node.target, node.value, "=")
            case ast.If():
                yield self._replace(EditKind.CONDITION, node.test, "True")
                yield self._replace(EditKind.CONDITION, node.test, "False")
            case ast.While():
                start = self._start(node)
                yield Edit(EditKind.LOOP, start, start + len("while"), "if")
            case ast.For(iter=ast.Tuple() as elements):
                yield from self._drop_each_element(elements)

    def _in_comprehension(self, node: ast.comprehension) -> Iterator[Edit]:
        for condition in node.ifs:
            yield self._replace(EditKind.CONDITION, condition, "True")
        if isinstance(node.iter, ast.Tuple):
            yield from self._drop_each_element(node.iter)

    def _in_expression(self, node: ast.expr) -> Iterator[Edit]:
        match node:
            case ast.Compare():
                yield from self._in_comparison(node)
            case ast.BoolOp():
                yield from self._in_and_or(node)
            case ast.BinOp():
                yield from self._in_arithmetic(node)
            case ast.UnaryOp(op=ast.Not() | ast.USub()):
                yield self._replace(EditKind.NEGATION, node, self._text(node.operand))
            case ast.Constant():
                for value in _nearby_values(node.value):
                    yield self._replace(EditKind.CONSTANT, node, repr(value))
            case ast.Call(func=ast.Name(id="range")):
                yield from self._in_range(node.args)
            case ast.Call(func=ast.Name(id=name)) if name in _WRONG_FUNCTIONS:
                yield self._replace(EditKind.CALL, node.func, _WRONG_FUNCTIONS[name])
            case ast.Subscript(value=ast.Subscript(slice=row), slice=column):  # table[i][j]
                yield self._swap(row, column)
            case ast.Subscript(slice=ast.Tuple(elts=[row, column])):  # table[i, j]
                yield self._swap(row, column)
            case ast.List():
                yield from self._drop_each_element(node)

    def _in_comparison(self, node: ast.Compare) -> Iterator[Edit]:
        operands = pairwise([node.left, *node.comparators])
        for operator, (left, right) in zip(node.ops, operands, strict=True):
            for wrong in _WRONG_COMPARISONS.get(type(operator), ()):
                yield from self._replace_operator(EditKind.COMPARISON, left, right, wrong)
        if len(node.ops) == 2:  # 0 <= r < n, with either half forgotten
            middle = node.comparators[0]
            yield Edit(EditKind.CONDITION, self._start(node), self._start(middle), "")
            yield Edit(EditKind.CONDITION, self._end(middle), self._end(node), "")

    def _in_and_or(self, node: ast.BoolOp) -> Iterator[Edit]:
        word = "and" if isinstance(node.op, ast.And) else "or"
        wrong = "or" if word == "and" else "and"
        for left, right in pairwise(node.values):
            yield from self._replace_operator(EditKind.AND_OR, left, right, wrong)
        for dropped in node.values:
            kept = [self._text(value) for value in node.values if value is not dropped]
            yield self._replace(EditKind.CONDITION, node, f" {word} ".join(kept))

    def _in_arithmetic(self, node: ast.BinOp) -> Iterator[Edit]:
        wrong = _WRONG_OPERATORS.get(type(node.op))
        if wrong:
            yield from self._replace_operator(EditKind.OPERATOR, node.left, node.right, wrong)
        if isinstance(node.op, ast.Mod):  # the modulus is forgotten
            yield self._replace(EditKind.OPERATOR, node, f"({self._text(node.left)})")

    def _in_range(self, arguments: list[ast.expr]) -> Iterator[Edit]:
        if len(arguments) == 1:
            [stop] = arguments
            yield self._replace(EditKind.BOUND, stop, f"1, {self._text(stop)}")
        for bound in arguments[:2]:  # a third would be the step
            yield self._replace(EditKind.BOUND, bound, f"{self._text(bound)} + 1")
            yield self._replace(EditKind.BOUND, bound, f"{self._text(bound)} - 1")

    def _drop_each_element(self, node: ast.List | ast.Tuple) -> Iterator[Edit]:
        if not 1 < len(node.elts) <= _LONGEST_LIST:
            return
        for dropped in node.elts:
            kept = [self._text(element) for element in node.elts if element is not dropped]
            yield self._replace(EditKind.DIRECTION, node, f"[{', '.join(kept)}]")

    def _swap(self, first: ast.expr, second: ast.expr) -> Edit:
        between = self._source[self._end(first) : self._start(second)].decode()
        swapped = self._text(second) + between + self._text(first)
        return Edit(EditKind.INDICES, self._start(first), self._end(second), swapped)

    def _replace(self, kind: EditKind, node: ast.expr | ast.stmt, text: str) -> Edit:
        return Edit(kind, self._start(node), self._end(node), text)

    def _replace_operator(
        self, kind: EditKind, left: ast.expr, right: ast.expr, text: str
    ) -> Iterator[Edit]:
        """Replaces the operator between two operands. The tree gives no position for it."""
        offset = self._end(left)
        between = self._source[offset : self._start(right)]
        without_comments = re.sub(rb"#.*", lambda comment: b" " * len(comment[0]), between)
        operator = re.search(_OPERATOR, without_comments)
        if operator:
            yield Edit(kind, offset + operator.start(), offset + operator.end(), text)

    def _start(self, node: ast.expr | ast.stmt) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def _end(self, node: ast.expr | ast.stmt) -> int:
        return self._line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)

    def _text(self, node: ast.expr) -> str:
        """Returns an expression's source, in brackets if it would bind too loosely elsewhere."""
        text = self._source[self._start(node) : self._end(node)].decode()
        if isinstance(node, ast.BoolOp | ast.IfExp | ast.NamedExpr | ast.Lambda):
            return f"({text})"
        return text


def _nearby_values(value: object) -> list[object]:
    """Returns the values that somebody might write by mistake in place of a constant."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, str) and len(value) in _ALPHABET_LENGTHS and len(set(value)) == len(value):
        return [value[1:], value[:-1]]  # an alphabet, such as "aeiou", that is one letter short
    return []
