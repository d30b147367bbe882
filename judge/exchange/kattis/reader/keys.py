"""Reads the keys of a Kattis package's YAML files. A key without a value counts as absent."""

from pathlib import Path

from judge.model.units import parse_number
from judge.workspace import yaml_files
from judge.workspace.nodes import Node

Keys = dict[str, Node]
"""A YAML mapping. Each value knows its file and its line, for errors."""


def read_keys(path: Path, constants: dict[str, str] | None = None) -> Keys:
    """Returns the keys of a file, or none if it does not exist. `constants` fill `{{name}}`."""
    if not path.is_file():
        return {}
    return with_values(yaml_files.load(path, constants).mapping())


def with_values(keys: Keys) -> Keys:
    return {key: node for key, node in keys.items() if node.value is not None}


def with_underscores(keys: Keys) -> Keys:
    """Respells the keys that drafts of the format wrote with hyphens, such as `require-pass`."""
    return {key.replace("-", "_"): node for key, node in keys.items()}


def section(keys: Keys, key: str) -> Keys:
    """Returns the mapping under a key, which is empty if the key is absent."""
    if key not in keys:
        return {}
    return with_underscores(with_values(keys[key].mapping()))


def number(keys: Keys, key: str, default: float) -> float:
    return keys[key].parsed(parse_number) if key in keys else default


def text(keys: Keys, key: str, default: str = "") -> str:
    return keys[key].text() if key in keys else default


def words(node: Node | None) -> list[str]:
    """Returns the items of a list, or the words of a string."""
    if node is None or node.value is None:
        return []
    if isinstance(node.value, list):
        return list(node.texts())
    return node.text().split()
