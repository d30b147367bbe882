"""Finds the sites of a C or C++ program: the places where a run can choose among variants.

All mutants are built into one program (see `schemata`), so an edit can only go where the choice can
be made at run time. A site is therefore a whole statement, condition or initial value, and never
something that the compiler must evaluate, such as the size of an array.
"""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from judge.audit.mutants.c_edits import edits_below, replacing
from judge.audit.mutants.c_tree import COMPILE_TIME_NODES, nodes_of_type, parent_is, text_of
from judge.audit.mutants.mutant import Edit, EditKind

_MACRO = rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\([^)\n]*\))?((?:.*\\\n)*.*)"
"""A `#define`. The groups are its name and its body, which may go on after a backslash."""
_MACRO_ARGUMENT = rb"(?:[^(),\n]|\((?:[^()\n]|\([^()\n]*\))*\))+"
"""One argument of a macro, with up to two levels of brackets inside it."""
_NOT_CODE = rb"^[ \t]*#(?:.*\\\n)*.*|//.*|/\*(?s:.*?)\*/|\"(?:\\.|[^\"\\\n])*\""
"""A directive, a comment or a string."""
_PLUMBING = rb"\b(cin|cerr|clog|stderr|\w*scanf|getline|freopen|sync_with_stdio|assert|reserve)\b"
"""Words that mark reading, debugging or tuning, where a mistake would say nothing of the tests."""
_EMPTY_LOOP = b"for(;;)"

_SIMPLE_STATEMENTS = (
    "expression_statement",
    "return_statement",
    "break_statement",
    "continue_statement",
)
_LISTS = ("initializer_list", "argument_list")
_COMPILE_TIME_WORDS = {"constexpr", "consteval"}


class SiteForm(Enum):
    """The grammatical role of a site, which decides how its variants are written."""

    STATEMENT = "statement"
    CONDITION = "condition"
    VALUE = "value"
    MACRO_ARGUMENT = "macro-argument"


class Site(NamedTuple):
    """A statement or an expression, by its range of bytes, with the edits that lie in it."""

    form: SiteForm
    start: int
    end: int
    edits: list[Edit]


class Parsed(NamedTuple):
    """The sites of a source."""

    sites: list[Site]
    """They are in source order, and do not overlap."""
    first_code: int
    """The offset of the top-level declaration that holds the first site."""
    unread_lines: list[int]
    """The lines that the parser could not make sense of, or that the compiler may have to run."""


def parse(source: bytes) -> Parsed:
    macros: dict[bytes, bytes] = dict(re.findall(_MACRO, source))
    parsable, loop_bounds = _without_loop_macros(source, _loop_macros(macros))
    root = Parser(Language(tree_sitter_cpp.language())).parse(parsable).root_node
    statement_macros = {name for name, body in macros.items() if b";" in body}
    finder = _SiteFinder(source, statement_macros)
    sites = _without_overlaps([*finder.sites(root), *loop_bounds])
    return Parsed(sites, _start_of_first_code(root, sites), sorted(finder.unread_lines))


def _loop_macros(macros: dict[bytes, bytes]) -> list[bytes]:
    """Returns the names of the macros that start a `for` loop, directly or through another."""
    names = [name for name, body in macros.items() if re.match(rb"[\s\\]*for\b", body)]
    for name, body in macros.items():
        if any(re.match(rb"\s*%s\(" % loop, body) for loop in names):
            names.append(name)
    return names


def _without_loop_macros(source: bytes, names: list[bytes]) -> tuple[bytes, list[Site]]:
    """Replaces each use of a macro such as `rep(i, n)` by a loop that the parser can read.

    The replacement is as long as the use, so offsets stay right. The last argument of each use is
    taken for the loop's bound, and is returned as a site.
    """
    if not names:
        return source, []
    use = rb"\b(?:%s)\s*\((?:%s,)*(%s)\)" % (b"|".join(names), _MACRO_ARGUMENT, _MACRO_ARGUMENT)
    sites = []

    def as_loop(match: re.Match[bytes]) -> bytes:
        whole, last_argument = match[0], match[1]
        if last_argument is None or len(whole) < len(_EMPTY_LOOP):
            return whole
        bound = last_argument.decode(errors="replace")
        start, end = match.span(1)
        edits = [Edit(EditKind.BOUND, start, end, f"{bound} {sign} 1") for sign in "+-"]
        sites.append(Site(SiteForm.MACRO_ARGUMENT, start, end, edits))
        return _EMPTY_LOOP.ljust(len(whole))

    # What is not code is matched first, so that a use inside it is passed over.
    parsable = re.sub(rb"(?m)%s|%s" % (_NOT_CODE, use), as_loop, source)
    return parsable, sites


def _without_overlaps(sites: list[Site]) -> list[Site]:
    """Sorts the sites, and drops each one that starts inside the one before it."""
    kept = []
    previous_end = 0
    for site in sorted(sites, key=lambda site: site.start):
        if site.start >= previous_end:
            kept.append(site)
        previous_end = site.end
    return kept


def _start_of_first_code(root: Node, sites: list[Site]) -> int:
    if not sites:
        return 0
    for declaration in root.children:
        if declaration.end_byte > sites[0].start:
            return declaration.start_byte
    return 0


def _form_of(node: Node) -> SiteForm | None:
    """Returns the form of a node that can be a site, or None."""
    parent = node.parent
    if parent is None or not node.is_named:
        return None
    if node.type in _SIMPLE_STATEMENTS and parent.type != "init_statement":
        return SiteForm.STATEMENT
    if node.type in (*_LISTS, "comment", "declaration", "init_statement"):
        return None
    match parent.type:
        case "condition_clause" if parent_is(parent, "switch_statement"):
            return SiteForm.VALUE
        case "condition_clause":
            return SiteForm.CONDITION
        case "for_statement" if node == parent.child_by_field_name("condition"):
            return SiteForm.CONDITION
        case "init_declarator" if node == parent.child_by_field_name("value"):
            return SiteForm.VALUE
        case "initializer_list" | "argument_list":
            return SiteForm.VALUE
    return None


class _SiteFinder:
    """Walks a syntax tree in source order, and remembers which names are constants."""

    def __init__(self, source: bytes, statement_macros: set[bytes]) -> None:
        self.unread_lines: set[int] = set()
        self._source = source
        self._statement_macros = statement_macros
        self._constants: set[str] = set()

    def sites(self, root: Node) -> Iterator[Site]:
        stack = [root]
        while stack:
            node = stack.pop()
            if node.is_error or node.is_missing:
                self._mark_unread(node)
                continue
            form = _form_of(node)
            if form is None:
                stack += reversed(self._changeable_children(node))
                continue
            lambdas = nodes_of_type(node, "lambda_expression")
            if lambdas:  # each copy of a lambda would have a type of its own, so go into its body
                stack += [function.children[-1] for function in lambdas]
            elif node.has_error:
                self._mark_unread(node)
            elif edits := list(self._edits_of_site(node, form)):
                yield Site(form, node.start_byte, node.end_byte, edits)

    def _mark_unread(self, node: Node) -> None:
        self.unread_lines.add(self._source.count(b"\n", 0, node.start_byte) + 1)

    def _identifiers(self, node: Node) -> set[str]:
        return {text_of(self._source, name) for name in nodes_of_type(node, "identifier")}

    def _changeable_children(self, node: Node) -> list[Node]:
        """Returns the parts of a node, apart from those whose values the compiler may need."""
        keywords = {
            text_of(self._source, child)
            for child in node.children
            if child.type.endswith(("qualifier", "specifier"))
        }
        if keywords & _COMPILE_TIME_WORDS:
            if node.type == "function_definition":
                self._mark_unread(node)
            else:
                self._constants |= self._identifiers(node)
            return []
        if node.type in COMPILE_TIME_NODES:
            return []
        if node.type == "declaration" and "const" in keywords and self._may_be_constant(node):
            self._constants |= self._identifiers(node)
            return nodes_of_type(node, "initializer_list")  # an array's elements can still change
        return node.children

    def _may_be_constant(self, declaration: Node) -> bool:
        """Says whether a `const` lies outside functions, or is computed from constants alone."""
        if not parent_is(declaration, "compound_statement"):
            return True
        used: set[str] = set()
        for declarator in nodes_of_type(declaration, "init_declarator"):
            value = declarator.child_by_field_name("value")
            if value:
                used |= self._identifiers(value)
        return all(name in self._constants or name.isupper() for name in used)

    def _edits_of_site(self, node: Node, form: SiteForm) -> Iterator[Edit]:
        code = self._source[node.start_byte : node.end_byte]
        if self._is_left_alone(code):
            return
        returns_value = re.match(rb"return\s*[^\s;]", code)
        if form is SiteForm.STATEMENT and not returns_value:
            yield replacing(EditKind.STATEMENT, node, ";")
        if form is SiteForm.CONDITION and parent_is(node.parent, "if_statement"):
            yield replacing(EditKind.CONDITION, node, "1")
            yield replacing(EditKind.CONDITION, node, "0")
        yield from edits_below(self._source, node)

    def _is_left_alone(self, code: bytes) -> bool:
        first_word = re.split(rb"\W", code, maxsplit=1)[0]
        if first_word in self._statement_macros:  # it may declare a name, which braces would hide
            return True
        return bool(re.search(_PLUMBING, code) or re.fullmatch(rb"return\s*0\s*;", code))
