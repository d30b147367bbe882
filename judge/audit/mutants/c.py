"""The mistakes that can be put into a C or C++ program, and the places that hold them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from judge.audit.mutants.mutant import Edit

_OPERATORS = {
    "comparison": {"<": "<=", "<=": "<", ">": ">=", ">=": "> ==", "==": "!= <= >=", "!=": "=="},
    "and-or": {"&&": "||", "and": "or", "||": "&&", "or": "and"},
    "operator": {"+": "-", "-": "+", "*": "+", "/": "*", "&": "|", "|": "&", "^": "|"}
    | dict.fromkeys(("+=", "-=", "*=", "|=", "&=", "^="), "="),
}
_PAIRS = [("min", "max"), ("lower_bound", "upper_bound"), ("floor", "ceil"), ("front", "back")]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS} | {"abs": "", "llabs": ""}
_CONSTANT = ("template_argument_list", "sizeof_expression", "type_descriptor")
_PLUMBING = rb"\b(cin|cerr|clog|stderr|\w*scanf|getline|freopen|sync_with_stdio|assert|reserve)\b"
_MACRO = rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)\n]*\))?((?:.*\\\n)*.*)"
_INT_MAX = 2**31 - 1

Form = Literal["statement", "condition", "value", "argument"]


class Site(NamedTuple):
    """A statement or an expression in whose place a program can choose among variants."""

    form: Form
    start: int
    end: int
    edits: list[Edit]


class Parsed(NamedTuple):
    sites: list[Site]
    first_code: int
    """Where the declaration starts that holds the first site."""
    unread_lines: list[int]
    """The lines that the parser could not make sense of, or that the compiler may have to run."""


def parse(source: bytes) -> Parsed:
    macros = {name: body for name, _, body in re.findall(_MACRO, source)}
    loops = [name for name, body in macros.items() if re.match(rb"[\s\\]*for\b", body)]
    loops += (
        n for n, body in macros.items() if any(re.match(rb"\s*%s\(" % x, body) for x in loops)
    )
    plain, bounds = _without_loop_macros(source, loops)
    root = Parser(Language(tree_sitter_cpp.language())).parse(plain).root_node
    # A statement that a macro makes may declare something, so it cannot go into braces.
    finder = _Finder(source, {name for name, body in macros.items() if b";" in body})
    found = sorted([*finder.sites(root), *bounds], key=lambda site: site.start)
    sites = [b for a, b in zip([None, *found], found, strict=False) if not a or a.end <= b.start]
    starts = (n.start_byte for n in root.children if sites and n.end_byte > sites[0].start)
    return Parsed(sites, next(starts, 0), sorted(finder.unread_lines))


def _without_loop_macros(source: bytes, names: list[bytes]) -> tuple[bytes, list[Site]]:
    """Makes each `rep(i, n)` look like a loop to the parser, and its last bound a site."""
    nested = rb"(?:[^(),\n]|\((?:[^()\n]|\([^()\n]*\))*\))+"
    use = rb"\b(?:%s)\s*\((?:%s,)*(%s)\)" % (b"|".join(names), nested, nested)
    sites = []

    def as_loop(found: re.Match[bytes]) -> bytes:
        if found[1] is None or len(found[0]) < len("for(;;)"):
            return found[0]
        text, span = found[1].decode(errors="replace"), found.span(1)
        sites.append(
            Site("argument", *span, [Edit("bound", *span, text + x) for x in (" + 1", " - 1")])
        )
        return b"for(;;)".ljust(len(found[0]))

    skipped = rb"^[ \t]*#(?:.*\\\n)*.*|//.*|/\*(?s:.*?)\*/|\"(?:\\.|[^\"\\\n])*\""
    return re.sub(rb"(?m)%s|%s" % (skipped, use), as_loop, source) if names else source, sites


class _Finder:
    def __init__(self, source: bytes, statement_macros: set[bytes]) -> None:
        self.unread_lines: set[int] = set()
        self._source = source
        self._statement_macros = statement_macros
        self._constants: set[str] = set()

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def sites(self, root: Node) -> Iterator[Site]:
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node.is_error or node.is_missing:
                self.unread_lines.add(self._source.count(b"\n", 0, node.start_byte) + 1)
            elif form := _form_of(node):
                if lambdas := [each for each in _below(node) if each.type == "lambda_expression"]:
                    waiting += (each.children[-1] for each in lambdas)  # their bodies
                elif node.has_error:
                    self.unread_lines.add(self._source.count(b"\n", 0, node.start_byte) + 1)
                elif edits := list(self._of_site(node, form)):
                    yield Site(form, node.start_byte, node.end_byte, edits)
            else:
                waiting += reversed(self._changeable_parts(node))

    def _changeable_parts(self, node: Node) -> list[Node]:
        """Returns what lies in a node, less that whose values the compiler may need."""
        words = {
            self._text(c) for c in node.children if c.type.endswith(("qualifier", "specifier"))
        }
        if words & {"constexpr", "consteval"} and node.type == "function_definition":
            self.unread_lines.add(self._source.count(b"\n", 0, node.start_byte) + 1)
        elif "constexpr" in words:
            self._constants |= {self._text(n) for n in _below(node) if n.type == "identifier"}
        if words & {"constexpr", "consteval"} or node.type in _CONSTANT:
            return []
        if "const" in words and node.type == "declaration" and self._may_be_constant(node):
            return [each for each in _below(node) if each.type == "initializer_list"]
        return node.children

    def _may_be_constant(self, declaration: Node) -> bool:
        """Says whether it lies outside functions, or is made of constants' names alone."""
        names = {self._text(each) for each in _below(declaration) if each.type == "identifier"}
        values = (
            n.child_by_field_name("value")
            for n in _below(declaration)
            if n.type == "init_declarator"
        )
        used = {self._text(n) for v in values if v for n in _below(v) if n.type == "identifier"}
        is_local = declaration.parent and declaration.parent.type == "compound_statement"
        if is_local and any(not (each in self._constants or each.isupper()) for each in used):
            return False
        self._constants |= names
        return True

    def _of_site(self, node: Node, form: Form) -> Iterator[Edit]:
        code = self._source[node.start_byte : node.end_byte]
        is_macro = re.split(rb"\W", code, maxsplit=1)[0] in self._statement_macros
        if is_macro or re.search(_PLUMBING, code) or re.fullmatch(rb"return\s*0\s*;", code):
            return
        if form == "statement" and not re.match(rb"return\s*[^\s;]", code):
            yield _replacing("statement", node, ";")
        if form == "condition" and node.parent and node.parent.parent:
            is_if = node.parent.parent.type == "if_statement"
            yield from (_replacing("condition", node, each) for each in "10" * is_if)
        for each in _below(node):
            yield from self._of_operator(each)
            yield from self._of_value(each)

    def _of_operator(self, node: Node) -> Iterator[Edit]:
        left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
        if not (left and operator and right):
            return
        symbol, a, b = map(self._text, (operator, left, right))
        for kind, table in _OPERATORS.items():
            yield from (_replacing(kind, operator, new) for new in table.get(symbol, "").split())
        if symbol in _OPERATORS["and-or"]:
            yield from (_replacing("condition", node, each) for each in (a, b))
        elif symbol in ("<", "<=") and node.parent and node.parent.type == "for_statement":
            yield _replacing("bound", right, f"{b} - 1")
        elif symbol == "%":
            yield _replacing("operator", node, a)
        elif symbol == "*" and "number_literal" not in (left.type, right.type):
            yield _replacing("overflow", node, f"(signed)({a} * {b})")
        elif symbol == "+=":
            yield _replacing("overflow", node, f"{a} = (signed)({a} + ({b}))")

    def _of_value(self, node: Node) -> Iterator[Edit]:
        text, parts = self._text(node) if node.child_count < 2 else "", node.named_children
        if number := re.fullmatch(r"(0|[1-9][0-9]*)([uUlL]*)", text.replace("'", "")):
            value = int(number[1])
            near = [_INT_MAX] if value > _INT_MAX else [value + 1, value - 1][: 1 + (value < 1000)]
            for each in near:
                new = f"{each}{number[2]}"
                yield _replacing("constant", node, f"({new})" if each < 0 else new)
            yield from [_replacing("overflow", node, number[1])] * bool(number[2])
        elif node.type in ("true", "false"):
            yield _replacing("constant", node, "true" if text == "false" else "false")
        elif text in _OPPOSITES and self._source[node.end_byte :].lstrip()[:1] == b"(":
            yield _replacing("call", node, _OPPOSITES[text])
        elif node.type == "unary_expression" and parts:
            yield _replacing("negation", node, self._text(parts[-1]))
        elif node.type == "conditional_expression":
            yield from (_replacing("condition", node, self._text(each)) for each in parts[1:])
        elif node.type == "subscript_expression" and parts[0].type == "subscript_expression":
            first, second = parts[0].named_children[-1], parts[-1]
            swapped = self._text(second) + self._text(first)
            yield Edit("indices", first.start_byte, second.end_byte, swapped)


def _replacing(kind: str, node: Node, text: str) -> Edit:
    return Edit(kind, node.start_byte, node.end_byte, text)


def _below(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        waiting += (child for child in each.named_children if child.type not in _CONSTANT)


def _form_of(node: Node) -> Form | None:
    parent, kind = node.parent, node.type.removesuffix("_statement")
    if parent is None or not node.is_named or node.type == "comment":
        return None
    if kind in ("expression", "return", "break", "continue") and parent.type != "init_statement":
        return "statement"
    if kind in ("initializer_list", "argument_list", "declaration", "init_statement"):
        return None
    if parent.type == "condition_clause":
        is_switch = parent.parent and parent.parent.type == "switch_statement"
        return "value" if is_switch else "condition"
    if parent.type == "for_statement" and node == parent.child_by_field_name("condition"):
        return "condition"
    is_initial = parent.type == "init_declarator" and node == parent.child_by_field_name("value")
    return "value" if is_initial or parent.type in ("initializer_list", "argument_list") else None
