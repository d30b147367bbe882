"""Writes an input format out as a Python program that needs nothing but the standard library."""

from collections.abc import Iterator
from pathlib import Path

from judge.format.expression import Expression, Name, Operation
from judge.format.syntax import Edges, Format, Item, Line, Statement

_PRELUDE = Path(__file__).parent / "programs" / "format_validator.py"


def _python(node: Expression) -> str:
    """Returns the expression in Python, over a dictionary `v`."""
    if not isinstance(node, Operation):
        return f"v[{node.name!r}]" if isinstance(node, Name) else f"({node.least})"
    left, right, symbol = _python(node.left), _python(node.right), node.symbol
    operator = {"/": "//", "^": "**"}.get(symbol, symbol)
    return f"{symbol}({left}, {right})" if symbol.isalpha() else f"({left} {operator} {right})"


def _reading(item: Item) -> str:
    if item.kind == "choice":
        return f"data.choice({item.name!r}, {item.options!r})"
    start = f"{item.name!r}, {_python(item.low)}, {_python(item.high)}"
    if item.kind == "word":
        return f"data.word({start}, {''.join(item.options)!r})"
    return f"data.number({start}, {item.decimals})"


def _items(format: Format, items: tuple[Item, ...]) -> Iterator[str]:
    for item in items:
        if item.size:
            yield f"values = [{_reading(item)} for _ in data.count({_python(item.size)})]"
            yield f"data.check_list({item.name!r}, values, {item.distinct}, {item.ordered})"
            continue
        reading = f"len({_reading(item)})" if item.kind == "word" else _reading(item)
        yield f"v[{item.name!r}] = {reading}"
        for index, total in enumerate(format.totals):
            if total.key == item.key:
                yield f"sums[{index}] += {_python(total.term)}"
                yield f"data.require(sums[{index}] <= {_python(total.limit)}, 'a sum is too large')"


def _block(format: Format, body: tuple[Statement, ...]) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, Line):
            yield from ("data.next_line()", *_items(format, statement.items))
            continue
        loop = f"for _ in data.count({_python(statement.size)}):"
        if isinstance(statement, Edges):
            size = _python(statement.vertices)
            ends = f"edges.append([data.number(end, 1, {size}) for end in 'uv'])"
            inner = ("data.next_line()", ends, *_items(format, statement.items))
            yield from ("edges = []", loop, *(f"    {line}" for line in inner))
            yield f"data.check_graph({size}, edges, {statement.simple}, {statement.connected})"
        else:
            yield from (loop, *(f"    {line}" for line in _block(format, statement.body)))


def validator_source(format: Format) -> str:
    start = (
        "data = Input(sys.stdin.buffer.read())",
        "v = {}",
        f"sums = {[0] * len(format.totals)}",
    )
    lines = (*start, *_block(format, format.body), "data.finish()")
    return _PRELUDE.read_text(encoding="utf-8") + "\n\n" + "\n".join(lines) + "\n"
