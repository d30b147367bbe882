"""Reads the `data/` folder of a Kattis package as a tree of groups, whose leaves are cases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from judge.exchange.archive import visible_entries
from judge.exchange.kattis.reader.keys import Keys, read_keys, with_underscores, words
from judge.exchange.notes import UnrepresentableError
from judge.model.errors import UsageError
from judge.workspace.nodes import Node

GROUP_FILES = ("testdata.yaml", "test_group.yaml")
"""The old and the new name of the file with a group's keys."""
LEGACY_SCORE_KEYS = (
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
)
MODERN_SCORE_KEYS = ("scoring", "max_score", "score_aggregation", "require_pass")


class DataCase(NamedTuple):
    """A test of the package."""

    name: str
    """Its path below `data/`, without the extension."""
    input: Path
    keys: Keys
    """Its own keys, and those that it inherits from its groups."""

    @property
    def answer(self) -> Path:
        return self.input.with_suffix(".ans")

    def validator_arguments(self, kind: Literal["input", "output"]) -> Node | None:
        """Returns the key with the arguments for these validators, by its new or its old name."""
        return self.keys.get(f"{kind}_validator_args") or self.keys.get(f"{kind}_validator_flags")


class DataGroup(NamedTuple):
    """A folder of tests."""

    name: str
    """Its path below `data/`. That of `data/` itself is empty."""
    own_keys: Keys
    keys: Keys
    """Its own keys, and those that it inherits."""
    children: list["DataGroup | DataCase"]
    """Its groups and cases in the package's order, which is that of their names."""

    @property
    def subgroups(self) -> list["DataGroup"]:
        return [child for child in self.children if isinstance(child, DataGroup)]

    def subgroup(self, name: str) -> "DataGroup | None":
        for group in self.subgroups:
            if group.name == name:
                return group
        return None

    def all_cases(self) -> list[DataCase]:
        """Returns the cases of this group and of all below it, in order."""
        cases = []
        for child in self.children:
            if isinstance(child, DataGroup):
                cases += child.all_cases()
            else:
                cases.append(child)
        return cases

    def all_groups(self) -> Iterator["DataGroup"]:
        """Yields this group and all below it."""
        yield self
        for group in self.subgroups:
            yield from group.all_groups()

    def keys_in_use(self) -> set[str]:
        """Returns the keys that this group, or any group below it, sets."""
        return {key for group in self.all_groups() for key in group.own_keys}

    def refusal(self, feature: str) -> UsageError:
        """Returns the error for a feature of this group, which names a file with its keys."""
        nodes = list((self.own_keys or self.keys).values())
        path = nodes[0].path if nodes else None
        return UnrepresentableError(f"{feature}, in data/{self.name}", path)


class DataReader:
    """Reads `data/` and the groups below it."""

    def __init__(self, forced_keys: Keys, constants: dict[str, str], *, is_legacy: bool) -> None:
        """`forced_keys` are given to every group, in place of its own keys of those names."""
        self._forced_keys = forced_keys
        self._constants = None if is_legacy else constants
        self._is_legacy = is_legacy

    def read(self, folder: Path) -> DataGroup:
        return self._group(folder, name="", inherited={})

    def _keys_in(self, path: Path) -> Keys:
        return with_underscores(read_keys(path, self._constants))

    def _sort_key(self, path: Path) -> str:
        # A legacy package sorts whole file names, which puts 1-b.in before 1.in.
        return path.name if self._is_legacy else path.name.removesuffix(".in")

    def _group(self, folder: Path, name: str, inherited: Keys) -> DataGroup:
        own_keys: Keys = {}
        for file_name in GROUP_FILES:
            own_keys |= self._keys_in(folder / file_name)
        own_keys |= self._forced_keys
        group = DataGroup(name, own_keys, inherited | own_keys, children=[])
        for path in sorted(visible_entries(folder), key=self._sort_key):
            child = self._child(group, path)
            if child is not None:
                group.children.append(child)
        return group

    def _child(self, parent: DataGroup, path: Path) -> DataGroup | DataCase | None:
        """Reads an entry of a group's folder. Returns None if it neither is nor holds a case."""
        is_top = not parent.name
        name = path.name if is_top else f"{parent.name}/{path.name}"
        if path.is_dir() and (not is_top or path.name in ("sample", "secret")):
            _check_folder(path)
            group = self._group(path, name, parent.keys)
            return group if group.children else None
        if path.suffix == ".in" and not is_top:
            return self._case(path, name.removesuffix(".in"), parent.keys)
        _check_other_entry(path)
        return None

    def _case(self, path: Path, name: str, inherited: Keys) -> DataCase:
        keys = dict(inherited)
        if not self._is_legacy:
            keys |= self._keys_in(path.with_suffix(".yaml"))
        if words(keys.get("args")):
            node = keys["args"]
            raise UnrepresentableError("arguments for submissions", node.path, node.line)
        return DataCase(name, path, keys)


def _check_folder(path: Path) -> None:
    _refuse_test_files(path)
    if path.parent.resolve().is_relative_to(path.resolve()):
        raise UsageError("is a link to a folder above itself", "Remove it.", path)


def _check_other_entry(path: Path) -> None:
    _refuse_test_files(path)
    if path.suffix == ".ans" and not path.with_suffix(".in").exists():
        raise UsageError("is an answer with no input", "Add its input, or remove it.", path)


def _refuse_test_files(path: Path) -> None:
    if path.suffix == ".files" and path.is_dir():
        raise UnrepresentableError("files that come with single tests", path)
