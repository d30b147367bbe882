"""The mistakes that can be put into a Python program."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate, pairwise

from judge.audit.mutants.mutant import Edit, Mutant, choose

_COMPARISONS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Lt: ("<=",),
    ast.LtE: ("<",),
    ast.Gt: (">=",),
    ast.GtE: (">", "=="),
    ast.Eq: ("!=", "<=", ">="),
    ast.NotEq: ("==",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
}
_ARITHMETIC: dict[type[ast.AST], str] = {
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
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list"}
_OPPOSITES |= {"reversed": "list", "abs": ""}


class _Editor:
    """Edits are made to the text and not the tree, so that a mutant differs in one place only."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)

    def _text(self, node: ast.expr) -> str:
        start, end = self._span(node)
        text = self._source[start:end].decode()
        loose = isinstance(node, ast.BoolOp | ast.IfExp | ast.NamedExpr | ast.Lambda)
        return f"({text})" if loose else text

    def _replace(self, kind: str, node: ast.expr | ast.stmt, text: str) -> Edit:
        return Edit(kind, *self._span(node), text)

    def _operator(self, kind: str, left: ast.expr, right: ast.expr, text: str) -> Iterator[Edit]:
        start, end = self._span(left)[1], self._span(right)[0]
        gap = re.sub(rb"#.*", lambda comment: b" " * len(comment[0]), self._source[start:end])
        if symbol := re.search(rb"not\s+in|[^\s()\\]+", gap):
            yield Edit(kind, start + symbol.start(), start + symbol.end(), text)

    def edits(self, node: ast.AST) -> Iterator[Edit]:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return  # a docstring
        if isinstance(node, ast.stmt):
            yield from self._of_statement(node)
        elif isinstance(node, ast.expr):
            yield from self._of_operators(node)
            yield from self._of_values(node)
        elif isinstance(node, ast.comprehension):
            yield from (self._replace("condition", each, "True") for each in node.ifs)
            yield from self._without_each(node.iter, ast.Tuple)
        if not isinstance(node, ast.JoinedStr | ast.arg | ast.Assert):
            for child in ast.iter_child_nodes(node):
                yield from self.edits(child)

    def _of_statement(self, node: ast.stmt) -> Iterator[Edit]:
        changes_state = isinstance(node, ast.Assign) and node.col_offset > 0
        if changes_state or isinstance(node, ast.Expr | ast.AugAssign | ast.Continue | ast.Break):
            yield self._replace("statement", node, "pass")
        if isinstance(node, ast.AugAssign):
            yield from self._operator("operator", node.target, node.value, "=")
        if isinstance(node, ast.If):
            yield from (self._replace("condition", node.test, each) for each in ("True", "False"))
        if isinstance(node, ast.While):
            start = self._span(node)[0]
            yield Edit("loop", start, start + len("while"), "if")
        if isinstance(node, ast.For):
            yield from self._without_each(node.iter, ast.Tuple)

    def _of_operators(self, node: ast.expr) -> Iterator[Edit]:
        if isinstance(node, ast.Compare):
            pairs = pairwise([node.left, *node.comparators])
            for operator, (left, right) in zip(node.ops, pairs, strict=True):
                for text in _COMPARISONS.get(type(operator), ()):
                    yield from self._operator("comparison", left, right, text)
            if len(node.ops) == 2:  # 0 <= r < n, with either half forgotten
                (start, end), middle = self._span(node), self._span(node.comparators[0])
                yield Edit("condition", start, middle[0], "")
                yield Edit("condition", middle[1], end, "")
        elif isinstance(node, ast.BoolOp):
            word, other = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
            for left, right in pairwise(node.values):
                yield from self._operator("and-or", left, right, other)
            for dropped in node.values:
                rest = (self._text(each) for each in node.values if each is not dropped)
                yield self._replace("condition", node, f" {word} ".join(rest))
        elif isinstance(node, ast.BinOp):
            if type(node.op) in _ARITHMETIC:
                yield from self._operator(
                    "operator", node.left, node.right, _ARITHMETIC[type(node.op)]
                )
            if isinstance(node.op, ast.Mod):
                yield self._replace("operator", node, f"({self._text(node.left)})")
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
            yield self._replace("negation", node, self._text(node.operand))

    def _of_values(self, node: ast.expr) -> Iterator[Edit]:
        if isinstance(node, ast.Constant):
            yield from (self._replace("constant", node, repr(each)) for each in _near(node.value))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            if node.func.id in _OPPOSITES:
                yield self._replace("call", node.func, _OPPOSITES[node.func.id])
            if node.func.id == "range" and node.args:
                if len(node.args) == 1:
                    yield self._replace("bound", node.args[0], f"1, {self._text(node.args[0])}")
                for bound in node.args[:2]:
                    for change in ("+ 1", "- 1"):
                        yield self._replace("bound", bound, f"{self._text(bound)} {change}")
        elif isinstance(node, ast.Subscript):
            indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else []
            if isinstance(node.value, ast.Subscript):
                indices = [node.value.slice, node.slice]
            if len(indices) == 2:
                (start, gap), (gap_end, end) = map(self._span, indices)
                between = self._source[gap:gap_end].decode()
                yield Edit("indices", start, end, between.join(map(self._text, indices[::-1])))
        yield from self._without_each(node, ast.List)

    def _without_each(
        self, node: ast.expr, kind: type[ast.List] | type[ast.Tuple]
    ) -> Iterator[Edit]:
        if (
            isinstance(node, ast.List | ast.Tuple)
            and type(node) is kind
            and 1 < len(node.elts) <= 10
        ):
            for dropped in node.elts:
                rest = ", ".join(self._text(each) for each in node.elts if each is not dropped)
                yield self._replace("direction", node, f"[{rest}]")


def _near(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, str) and 3 < len(value) <= 10 and len(set(value)) == len(value):
        return [value[1:], value[:-1]]  # an alphabet that is one short
    return []


def mutants(source: bytes, seed: int = 0) -> tuple[list[Mutant], int]:
    """Returns what `choose` does, of mutants that compile. Raises SyntaxError."""

    def compiles(edit: Edit) -> bool:
        try:
            compile(edit.applied(source), "mutant", "exec", dont_inherit=True)
        except SyntaxError:
            return False
        return True

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return choose(source, _Editor(source).edits(ast.parse(source)), seed, compiles)
