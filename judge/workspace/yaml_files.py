"""Reads and writes YAML. PyYAML is slow to import, so this is imported only for a file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from judge.model.errors import UsageError
from judge.model.text import shorten
from judge.workspace import text
from judge.workspace.nodes import Node

_LARGEST_BYTES = 1 << 20
_DEEPEST = 20
_MOST_NODES = 200_000
_MOST_TEXT = 8 << 20


class _Composer:
    """Builds nodes from parser events, counting an alias as all that it stands for."""

    def __init__(self, events: Iterator[Any], path: Path | None) -> None:
        self._events = events
        self._path = path
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = self._text = 0

    def compose(self, event: Any, depth: int = 0) -> Node:
        node = Node(None, self._path, event.start_mark.line + 1)
        if depth > _DEEPEST:
            raise node.error("nested too deeply", f"No key needs more than {_DEEPEST} levels.")
        before = self._nodes, self._text
        self._nodes += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                fix = "Put a value that starts with * in quotes."
                raise node.error(f"unknown alias '*{event.anchor}'", fix)
            original, nodes, size = self._anchors[event.anchor]
            node.value = original.value
            self._nodes += nodes
            self._text += size
        elif isinstance(event, yaml.ScalarEvent):
            empty = not event.style and event.value in ("", "~", "null")
            node.value = None if empty else event.value
            node.line += event.style in ("|", ">")
            self._text += len(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = list(self._children(depth))
        else:
            node.value = self._mapping(depth)
        if self._nodes > _MOST_NODES or self._text > _MOST_TEXT:
            raise node.error("too large once aliases are expanded", "Use fewer values or aliases.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = node, self._nodes - before[0], self._text - before[1]
        return node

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
            value = mapping[name] = next(children)
            value.key, value.key_line = name, key.line
        return mapping


def parse(source: str, path: Path | None) -> Node:
    events = iter(yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    root = Node(None, path, 1)
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                document = _Composer(events, path).compose(next(events))
                if document.value is not None and root.value is not None:
                    raise document.error("a second document", "Remove the '---' line.")
                root = document if document.value is not None else root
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
