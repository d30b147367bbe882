"""A spec or settings as a tree of text with line numbers.

No type is guessed: `NO`, `010` and `1e-6` stay as written until the schema says what they are.
"""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from judge.model.errors import UsageError, suggest
from judge.model.problem import Excerpt
from judge.model.programs import Source
from judge.model.text import shorten

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

T = TypeVar("T")
Word = TypeVar("Word", bound=str)


class Node:
    """A scalar, list or mapping. Each accessor checks the shape, and says where it is wrong."""

    def __init__(
        self, value: "str | list[Node] | dict[str, Node] | None", path: Path | None, line: int
    ) -> None:
        self.value = value
        self.path = path
        self.line = line
        self.key = ""
        """The key that it stands under, with which its error messages start."""
        self.key_line = line
        self.source: Source | None = None
        """The program that a caller of the API gave in place of a file's name."""

    @classmethod
    def of(cls, value: object, key: str = "") -> "Node":
        """Returns the tree for Python values. A `Source` may stand for a program's name."""
        node = cls(None, None, 0)
        node.key = key
        if isinstance(value, Source):
            node.value, node.source = key, value
        elif isinstance(value, Mapping):
            node.value = {str(name): cls.of(item, str(name)) for name, item in value.items()}
        elif isinstance(value, list | tuple):
            node.value = [cls.of(item, key) for item in value]
        elif value is not None:
            node.value = str(value)
        return node

    def error(self, problem: str, fix: str = "") -> UsageError:
        """Returns an error that points at this node."""
        problem = f"{self.key}: {problem}" if self.key else problem
        return UsageError(problem, fix, self.path, self.line)

    def text(self) -> str:
        if not isinstance(self.value, str):
            fix = (
                "Write one value here; put it in quotes if it holds ': ' or starts with a bracket."
            )
            raise self.error("expected a single value", fix)
        return self.value

    def excerpt(self) -> Excerpt:
        return Excerpt(self.text(), self.path, self.line)

    def plain(self) -> Any:
        """Returns the tree as texts, lists and dictionaries."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Returns the parsed text. The parser's ValueError says how to write the value."""
        try:
            return parse(self.text())
        except ValueError as error:
            raise self.error(f"cannot read '{shorten(self.text())}'", str(error)) from None

    def boolean(self) -> bool:
        if self.text().lower() not in _BOOLEANS:
            raise self.error(f"cannot read '{shorten(self.text())}'", "Write true or false.")
        return _BOOLEANS[self.text().lower()]

    def choice(self, choices: Collection[Word]) -> Word:
        """Returns the choice that the text names, in any letter case."""
        for choice in choices:
            if choice.lower() == self.text().lower():
                return choice
        raise self.error(f"unknown value '{shorten(self.text())}'", suggest(self.text(), choices))

    def items(self) -> "list[Node]":
        """Returns a list; a single value counts as a list of one."""
        if self.value is None:
            return []
        items = self.value if isinstance(self.value, list) else [self]
        for item in items:
            item.key = self.key
        return items

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def mapping(self) -> "dict[str, Node]":
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            fix = "Write 'key: value', with a space after the colon."
            raise self.error("expected keys with values", fix)
        return self.value

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> "Fields":
        """Returns a mapping with fixed keys. A key with no value counts as left out."""
        for key, node in self.mapping().items():
            if key not in known:
                raise UsageError(
                    f"unknown key '{shorten(key)}'", suggest(key, known), self.path, node.key_line
                )
        given = {key: node for key, node in self.mapping().items() if node.value is not None}
        for key in required:
            if key not in given:
                raise self.error(f"'{key}' is missing", f"Add '{key}: ...'.")
        return Fields(given)


class Fields(dict[str, Node]):
    """A mapping whose keys have been checked. Each accessor allows for a key that is left out."""

    def read(self, key: str, reader: Callable[[Node], T], default: T) -> T:
        return reader(self[key]) if key in self else default

    def entries(self, key: str) -> list[Node]:
        """Returns the list under a key."""
        return self[key].items() if key in self else []

    def members(self, key: str) -> dict[str, Node]:
        """Returns the mapping under a key, whose own keys are the user's to choose."""
        return self[key].mapping() if key in self else {}

    def section(self, key: str, known: Collection[str]) -> "Fields":
        """Returns the mapping under a key, whose own keys must be among the known ones."""
        return self[key].fields(known) if key in self else Fields()

    def parse(self, key: str, parse: Callable[[str], T], default: T) -> T:
        return self[key].parsed(parse) if key in self else default
