"""Small helpers for reading the syntax tree that tree-sitter makes of a C or C++ source."""

from collections.abc import Iterator

from tree_sitter import Node

COMPILE_TIME_NODES = ("template_argument_list", "sizeof_expression", "type_descriptor")
"""The types of node whose values the compiler needs, so that no run can choose among variants."""


def text_of(source: bytes, node: Node) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace")


def subtree(node: Node) -> Iterator[Node]:
    """Yields a node and the named nodes below it, apart from those needed at compile time."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        stack += [child for child in current.named_children if child.type not in COMPILE_TIME_NODES]


def nodes_of_type(node: Node, node_type: str) -> list[Node]:
    return [inner for inner in subtree(node) if inner.type == node_type]


def parent_is(node: Node | None, node_type: str) -> bool:
    return node is not None and node.parent is not None and node.parent.type == node_type
