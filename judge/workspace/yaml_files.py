"""Reads and writes YAML. PyYAML is slow to import, so this is imported only for a file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from judge.model.errors import UsageError
from judge.model.text import shorten
from judge.workspace import text
from judge.workspace.nodes import Node

_LARGEST_BYTES = 1 << 20
_DEEPEST = 20
_MOST_NODES = 200_000
_MOST_TEXT = 8 << 20


class _Size(NamedTuple):
    """How much a part of a document holds, once its aliases are expanded."""

    nodes: int
    characters: int


class _Composer:
    """Builds nodes from parser events, counting an alias as all that it stands for.

    A few lines of aliases to aliases could otherwise stand for more values than fit in memory.
    """

    def __init__(self, events: Iterator[Any], path: Path | None) -> None:
        self._events = events
        self._path = path
        self._anchors: dict[str, tuple[Node, _Size]] = {}
        self._nodes = 0
        self._characters = 0

    def compose(self, event: Any, depth: int = 0) -> Node:
        """Returns the node that starts with this event, and consumes the rest of its events."""
        node = Node(None, self._path, event.start_mark.line + 1)
        if depth > _DEEPEST:
            raise node.error("nested too deeply", f"No key needs more than {_DEEPEST} levels.")
        before = _Size(self._nodes, self._characters)
        self._nodes += 1
        if isinstance(event, yaml.AliasEvent):
            self._fill_from_anchor(node, str(event.anchor))
        elif isinstance(event, yaml.ScalarEvent):
            self._fill_scalar(node, event)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = list(self._children(depth))
        else:
            node.value = self._mapping(depth)
        if self._nodes > _MOST_NODES or self._characters > _MOST_TEXT:
            raise node.error("too large once aliases are expanded", "Use fewer values or aliases.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            size = _Size(self._nodes - before.nodes, self._characters - before.characters)
            self._anchors[event.anchor] = (node, size)
        return node

    def _fill_from_anchor(self, node: Node, anchor: str) -> None:
        if anchor not in self._anchors:
            fix = "Put a value that starts with * in quotes."
            raise node.error(f"unknown alias '*{anchor}'", fix)
        original, size = self._anchors[anchor]
        node.value = original.value
        self._nodes += size.nodes
        self._characters += size.characters

    def _fill_scalar(self, node: Node, event: Any) -> None:
        is_null = not event.style and event.value in ("", "~", "null")
        if not is_null:
            node.value = event.value
        if event.style in ("|", ">"):  # the text of a block starts on the next line
            node.line += 1
        self._characters += len(event.value)

    def _children(self, depth: int) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield self.compose(event, depth + 1)

    def _mapping(self, depth: int) -> dict[str, Node]:
        mapping: dict[str, Node] = {}
        children = self._children(depth)
        for key in children:
            name = key.text()
            if name in mapping:
                fix = f"It is on line {mapping[name].key_line} already; keep one of the two."
                raise key.error(f"the key '{shorten(name)}' appears twice", fix)
            value = next(children)
            value.key = name
            value.key_line = key.line
            mapping[name] = value
        return mapping


def parse(source: str, path: Path | None) -> Node:
    """Returns the tree of a text that has one YAML document. Empty documents do not count."""
    events = iter(yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    root = Node(None, path, 1)
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                document = _Composer(events, path).compose(next(events))
                if document.value is None:
                    continue
                if root.value is not None:
                    raise document.error("a second document", "Remove the '---' line.")
                root = document
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line + 1, source.rstrip().count("\n") + 1) if mark else None
        fix = "Indent with spaces, and quote values that hold ': ' or start with * [ { or a quote."
        raise UsageError(f"not valid YAML: {error.problem}", fix, path, line) from None
    except yaml.YAMLError as error:
        line = source.count("\n", 0, getattr(error, "position", 0)) + 1
        raise UsageError("holds a control character", "Remove it.", path, line) from None
    return root


def load(path: Path, constants: Mapping[str, str] | None = None) -> Node:
    """Reads a file. `constants` are values for `{{name}}`, as Kattis packages have them."""
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise text.unreadable(path, error) from None
    if len(data) > _LARGEST_BYTES:
        raise UsageError("is larger than 1 MiB", "Keep data in test files, not here.", path)
    data = text.fill_constants(text.clean(data), constants or {})
    try:
        return parse(data.decode(), path)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError("is not UTF-8", "Save the file as UTF-8.", path, line) from None


def dump(spec: Mapping[str, object]) -> str:
    """Returns YAML for a spec that the judge writes."""

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: object) -> bool:
            return True

    def text_node(dumper: Dumper, value: str) -> yaml.Node:
        style = "|" if "\n" in value else None
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, style)

    def list_node(dumper: Dumper, value: list[object]) -> yaml.Node:
        flat = not any(isinstance(item, dict) for item in value)
        return dumper.represent_sequence("tag:yaml.org,2002:seq", value, flow_style=flat)

    Dumper.add_representer(str, text_node)
    Dumper.add_representer(list, list_node)
    return yaml.dump(dict(spec), Dumper=Dumper, sort_keys=False, allow_unicode=True, width=100)
