"""The `data/` folder of an ICPC/Kattis package: its tree of groups, and their settings."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.exchange.archive import visible_entries
from judge.exchange.draft import unrepresentable
from judge.model.errors import UsageError
from judge.model.units import parse_number
from judge.workspace import nodes
from judge.workspace.nodes import Node

Settings = dict[str, Node]


class Case(NamedTuple):
    name: str
    input: Path
    settings: Settings
    """Its own, over those that it inherits."""


class Group(NamedTuple):
    name: str
    own: Settings
    settings: Settings
    children: list["Group | Case"]
    """In the package's order, which is that of their names."""

    def cases(self) -> Iterator[Case]:
        for child in self.children:
            yield from child.cases() if isinstance(child, Group) else [child]

    def child(self, name: str) -> "Group | None":
        return next((c for c in self.children if isinstance(c, Group) and c.name == name), None)


def read_settings(path: Path, constants: dict[str, str] | None = None) -> Settings:
    if not path.is_file():
        return {}
    root = nodes.load(path, constants)
    return {key: node for key, node in root.mapping().items() if node.value is not None}


def number(settings: Settings, key: str, default: float) -> float:
    return settings[key].parsed(parse_number) if key in settings else default


def words(node: Node | None) -> list[str]:
    if node is None:
        return []
    return list(node.texts()) if isinstance(node.value, list) else node.text().split()


def read_group(
    folder: Path, name: str, inherited: Settings, constants: dict[str, str] | None
) -> Group:
    """`constants` is None for a legacy package, which has no settings for single cases."""
    own = read_settings(folder / "testdata.yaml", constants)
    own |= read_settings(folder / "test_group.yaml", constants)
    settings = inherited | own
    children: list[Group | Case] = []
    for path in sorted(visible_entries(folder), key=lambda each: each.name.removesuffix(".in")):
        child = f"{name}/{path.name}".lstrip("/")
        if path.is_dir() and path.suffix == ".files":
            raise unrepresentable("files that come with single tests", path)
        if path.is_dir() and (name or path.name in ("sample", "secret")):
            if folder.resolve().is_relative_to(path.resolve()):
                raise UsageError("is a link to a folder above itself", "Remove it.", path)
            group = read_group(path, child, settings, constants)
            children += [group] if group.children else []
        elif name and path.suffix == ".in":
            extra = {} if constants is None else read_settings(path.with_suffix(".yaml"), constants)
            children.append(Case(child.removesuffix(".in"), path, settings | extra))
            if words(node := children[-1].settings.get("args")) and node:
                raise unrepresentable("arguments for submissions", node.path, node.line)
        elif path.suffix == ".ans" and not os.path.exists(path.with_suffix(".in")):
            raise UsageError("is an answer with no input", "Add its input, or remove it.", path)
    return Group(name, own, settings, children)
