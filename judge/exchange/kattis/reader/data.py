"""The `data/` folder of an ICPC/Kattis package: its tree of groups, and their settings."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.exchange.archive import visible_entries
from judge.exchange.notes import (
    UnrepresentableError,
)
from judge.model.errors import UsageError
from judge.model.units import parse_number
from judge.workspace import yaml_files
from judge.workspace.nodes import Node

Settings = dict[str, Node]

LEGACY_SCORE_KEYS = (
    *("on_reject", "grading", "grader_flags"),
    *("accept_score", "reject_score", "range"),
)
SCORE_KEYS = ("scoring", "max_score", "score_aggregation", "require_pass")
_KEYS = (
    *(*LEGACY_SCORE_KEYS, *SCORE_KEYS, "args", "full_feedback", "hint", "description"),
    *(f"{kind}_validator_{word}" for kind in ("input", "output") for word in ("flags", "args")),
    *("answer_validator_args", "input_visualizer_args", "output_visualizer_args"),
)


class Case(NamedTuple):
    name: str
    input: Path
    settings: Settings
    """Its own, over those that it inherits."""

    def validator_setting(self, kind: str) -> Node | None:
        """Returns the arguments for the `input` or `output` validators, under either name."""
        keys = (f"{kind}_validator_args", f"{kind}_validator_flags")
        return next((self.settings[key] for key in keys if key in self.settings), None)


class Group(NamedTuple):
    name: str
    own: Settings
    settings: Settings
    children: list["Group | Case"]
    """In the package's order, which is that of their names."""

    def cases(self) -> Iterator[Case]:
        for child in self.children:
            yield from child.cases() if isinstance(child, Group) else [child]

    def groups(self) -> Iterator["Group"]:
        """Yields this group and all below it."""
        yield self
        for child in self.children:
            yield from child.groups() if isinstance(child, Group) else []

    def child(self, name: str) -> "Group | None":
        return next((c for c in self.children if isinstance(c, Group) and c.name == name), None)

    def own_keys(self) -> set[str]:
        """Returns the keys that this group, or any below it, sets."""
        return {key for group in self.groups() for key in group.own}

    def refusal(self, what: str) -> UsageError:
        node = next(iter(self.own.values() or self.settings.values()), None)
        return UnrepresentableError(f"{what}, in data/{self.name}", node.path if node else None)


def read_settings(path: Path, constants: dict[str, str] | None = None) -> Settings:
    if not path.is_file():
        return {}
    root = yaml_files.load(path, constants)
    return {key: node for key, node in root.mapping().items() if node.value is not None}


def respelled(settings: Settings) -> Settings:
    """Drafts of the format wrote some keys with hyphens, as in `require-pass`."""
    given = {key: node for key, node in settings.items() if node.value is not None}
    return {key.replace("-", "_"): node for key, node in given.items()}


def section(settings: Settings, key: str) -> Settings:
    return respelled(settings[key].mapping()) if key in settings else {}


def number(settings: Settings, key: str, default: float) -> float:
    return settings[key].parsed(parse_number) if key in settings else default


def text(settings: Settings, key: str, default: str = "") -> str:
    return settings[key].text() if key in settings else default


def words(node: Node | None) -> list[str]:
    if node is None or node.value is None:
        return []
    return list(node.texts()) if isinstance(node.value, list) else node.text().split()


def unknown_keys(data: Group) -> list[str]:
    keys = data.own_keys().union(*(case.settings for case in data.cases()))
    return sorted(keys.difference(_KEYS))


def read_data(folder: Path, forced: Settings, constants: dict[str, str] | None) -> Group:
    """Reads the groups. `forced` holds for each; `constants` is None for a legacy package."""

    def settings_in(path: Path) -> Settings:
        return respelled(read_settings(path, constants))

    def case(path: Path, name: str, inherited: Settings) -> Case:
        own = {} if constants is None else settings_in(path.with_suffix(".yaml"))
        settings = inherited | own
        if words(node := settings.get("args")) and node:
            raise UnrepresentableError("arguments for submissions", node.path, node.line)
        return Case(name.removesuffix(".in"), path, settings)

    def group(folder: Path, name: str, inherited: Settings) -> Group:
        own = settings_in(folder / "testdata.yaml") | settings_in(folder / "test_group.yaml")
        own |= forced
        settings = inherited | own
        children: list[Group | Case] = []
        # A legacy package sorts whole file names, which puts 1-b.in before 1.in.
        suffix = "" if constants is None else ".in"
        for path in sorted(visible_entries(folder), key=lambda p: p.name.removesuffix(suffix)):
            child = f"{name}/{path.name}".lstrip("/")
            if path.is_dir() and path.suffix == ".files":
                raise UnrepresentableError("files that come with single tests", path)
            if path.is_dir() and (name or path.name in ("sample", "secret")):
                if folder.resolve().is_relative_to(path.resolve()):
                    raise UsageError("is a link to a folder above itself", "Remove it.", path)
                below = group(path, child, settings)
                children += [below] if below.children else []
            elif name and path.suffix == ".in":
                children.append(case(path, child, settings))
            elif path.suffix == ".ans" and not os.path.exists(path.with_suffix(".in")):
                raise UsageError("is an answer with no input", "Add its input, or remove it.", path)
        return Group(name, own, settings, children)

    return group(folder, "", {})
