"""Chooses the class that starts a Java or Kotlin program, by reading the compiled class files.

A contestant's file often has several `main` methods, as when a pasted library has its own test.
`_Likelihood` lists the signs by which they are ranked. The format of a class file is in chapter 4
of the Java Virtual Machine Specification.
"""

import struct
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.languages.families.java_source import top_level_types

# The tags of entries in the constant pool.
_TEXT = 1
_WIDE_NUMBERS = (5, 6)  # a long or a double takes two indices
_MEMBER_REFERENCES = (9, 10, 11)
_ENTRY_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 2),
    **dict.fromkeys((15,), 3),
    **dict.fromkeys((3, 4, 12, 17, 18, *_MEMBER_REFERENCES), 4),
    **dict.fromkeys(_WIDE_NUMBERS, 8),
}
"""The bytes in an entry, by its tag. A text states its own size."""

# Access flags.
_PUBLIC = 0x1
_PRIVATE = 0x2
_STATIC = 0x8
_ABSTRACT = 0x400

_WITH_ARGUMENTS = b"([Ljava/lang/String;)V"
_WITHOUT_ARGUMENTS = b"()V"
_JAVA_25_MAJOR_VERSION = 69
_PREVIEW_MINOR_VERSION = 0xFFFF
_LINE_READERS = ("readLine", "readln", "readlnOrNull")


class DamagedClassError(Exception):
    """A class file or a jar in a build cannot be read."""


class _MainMethod(NamedTuple):
    access: int
    signature: bytes

    @property
    def is_classic(self) -> bool:
        """Says whether it is `public static void main(String[])`."""
        is_public_static = self.access & (_PUBLIC | _STATIC) == _PUBLIC | _STATIC
        return is_public_static and self.signature == _WITH_ARGUMENTS


class _Class(NamedTuple):
    parent: str
    is_abstract: bool
    is_modern: bool
    """Whether its Java also starts a `main` that is not public, not static or has no arguments."""
    mains: list[_MainMethod]
    uses: set[str]
    """The classes whose fields or methods it names."""
    reads_input: bool

    def starts_with(self, main: _MainMethod) -> bool:
        """Says whether the `java` command accepts this method, its own or an inherited one."""
        if main.is_classic:
            return True
        if not self.is_modern or main.access & _PRIVATE:
            return False
        return bool(main.access & _STATIC) or not self.is_abstract


class _ClassReader:
    """Reads one class file from front to back."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._position = 0
        self._pool: dict[int, bytes] = {}

    def read(self) -> _Class:
        self._bytes(4)  # the magic number
        minor_version = self._number()
        major_version = self._number()
        members = self._read_constant_pool()
        access = self._number()
        self._number()  # its own name
        parent = self._name_at(self._number())
        self._bytes(2 * self._number())  # its interfaces
        self._read_members()  # its fields
        mains = self._read_members()
        calls_line_reader = any(name in _LINE_READERS for _, name in members)
        return _Class(
            parent=parent,
            is_abstract=bool(access & _ABSTRACT),
            is_modern=(
                major_version >= _JAVA_25_MAJOR_VERSION or minor_version == _PREVIEW_MINOR_VERSION
            ),
            mains=mains,
            uses={owner for owner, _ in members},
            reads_input=("java/lang/System", "in") in members or calls_line_reader,
        )

    def _bytes(self, size: int) -> bytes:
        start = self._position
        self._position += size
        return self._code[start : self._position]

    def _number(self, size: int = 2) -> int:
        return int.from_bytes(self._bytes(size), "big")

    def _read_constant_pool(self) -> set[tuple[str, str]]:
        """Returns the class and the name of each field and method that the code refers to."""
        references = []
        count = self._number()
        index = 1
        while index < count:
            tag = self._number(1)
            size = self._number() if tag == _TEXT else _ENTRY_SIZES[tag]
            self._pool[index] = self._bytes(size)
            if tag in _MEMBER_REFERENCES:
                references.append(struct.unpack(">HH", self._pool[index]))
            index += 2 if tag in _WIDE_NUMBERS else 1
        return {(self._name_at(owner), self._name_at(member)) for owner, member in references}

    def _name_at(self, index: int) -> str:
        """Returns the name of a class or a member. Its entry starts with the index of a text."""
        if index == 0:
            return ""
        text_index = int.from_bytes(self._pool[index][:2], "big")
        return self._pool[text_index].decode(errors="replace")

    def _read_members(self) -> list[_MainMethod]:
        """Reads a table of fields or methods, and returns the `main` methods in it."""
        mains = []
        for _ in range(self._number()):
            access = self._number()
            name = self._pool[self._number()]
            signature = self._pool[self._number()]
            if name == b"main" and signature in (_WITH_ARGUMENTS, _WITHOUT_ARGUMENTS):
                mains.append(_MainMethod(access, signature))
            for _attribute in range(self._number()):
                self._number()  # its name
                self._bytes(self._number(4))
        return mains


def _class_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Yields the path and the content of each class in a build, less Kotlin's runtime."""
    for path in folder.rglob("*.class"):
        yield str(path.relative_to(folder)), path.read_bytes()
    if (folder / "main.jar").exists():
        with zipfile.ZipFile(folder / "main.jar") as jar:
            for name in jar.namelist():
                if name.endswith(".class") and not name.startswith(("kotlin/", "META-INF/")):
                    yield name, jar.read(name)


def _read_classes(folder: Path) -> dict[str, _Class]:
    try:
        return {
            path.removesuffix(".class"): _ClassReader(code).read()
            for path, code in _class_files(folder)
        }
    except (KeyError, struct.error, zipfile.BadZipFile):
        raise DamagedClassError from None


def _can_start(name: str, classes: Mapping[str, _Class]) -> bool:
    visited = set()  # damaged classes could inherit in a circle
    ancestor = name
    while ancestor in classes and ancestor not in visited:
        if any(map(classes[name].starts_with, classes[ancestor].mains)):
            return True
        visited.add(ancestor)
        ancestor = classes[ancestor].parent
    return False


def _reachable_from(name: str, classes: Mapping[str, _Class]) -> set[str]:
    """Returns a class and all that it uses, directly or through others."""
    reached = {name}
    waiting = [name]
    while waiting:
        new = (classes[waiting.pop()].uses & classes.keys()) - reached
        reached |= new
        waiting += new
    return reached


class _Likelihood(NamedTuple):
    """The signs that a class is the program, the strongest first. They compare as a tuple."""

    is_in_grader: bool
    is_public_class_of_only_file: bool
    is_called_main: bool
    is_kotlins_main: bool
    is_named_like_only_file: bool
    declares_main_itself: bool
    is_in_main_or_solution: bool
    reads_input: bool
    is_unused_by_other_candidates: bool
    is_top_level: bool
    is_named_like_file: bool
    position_in_file: int
    name: str


class _Ranking:
    """Ranks the candidates of one build. `source` is its main file."""

    def __init__(
        self, classes: Mapping[str, _Class], candidates: list[str], source: Path, is_only_file: bool
    ) -> None:
        self._classes = classes
        self._reachable = {name: _reachable_from(name, classes) for name in candidates}
        self._stem = source.stem.lower()
        self._is_only_file = is_only_file
        self._is_public = top_level_types(source.read_bytes())
        self._positions = {name: position for position, name in enumerate(self._is_public)}

    def likelihood(self, name: str, is_grader: bool) -> _Likelihood:
        simple_name = name.rpartition("/")[2]
        outermost = simple_name.partition("$")[0]  # `A$B` is a class inside `A`
        is_like_file = simple_name.lower() in (self._stem, f"{self._stem}kt")
        # Of several files, the main one may be only the first in the alphabet.
        is_like_only_file = is_like_file and self._is_only_file
        is_public = self._is_public.get(simple_name, False)
        reachable = self._reachable[name]
        others = self._reachable.keys() - reachable
        return _Likelihood(
            is_in_grader=is_grader and (is_like_file or simple_name in self._positions),
            is_public_class_of_only_file=is_like_only_file and is_public,
            is_called_main=simple_name.lower() in ("main", "mainkt"),
            is_kotlins_main=simple_name == "MainKt",
            is_named_like_only_file=is_like_only_file,
            declares_main_itself=bool(self._classes[name].mains),
            is_in_main_or_solution=outermost in ("Main", "Solution"),
            reads_input=any(self._classes[used].reads_input for used in reachable),
            is_unused_by_other_candidates=all(name not in self._reachable[o] for o in others),
            is_top_level=simple_name == outermost,
            is_named_like_file=is_like_file,
            position_in_file=self._positions.get(outermost, -1),
            name=name,
        )


def main_class(folder: Path, source_name: str, is_grader: bool = False) -> str | None:
    """Returns, of the classes that can be started, the one that is most likely the program."""
    classes = _read_classes(folder)
    candidates = [name for name in classes if _can_start(name, classes)]
    if not candidates:  # `java` itself says best what is wrong with a `main`
        candidates = [name for name in classes if classes[name].mains]
    if not candidates:
        return None
    source = folder / source_name
    is_only_file = len(list(folder.rglob(f"*{source.suffix}"))) == 1
    ranking = _Ranking(classes, candidates, source, is_only_file)
    best = max(ranking.likelihood(name, is_grader) for name in candidates)
    return best.name.replace("/", ".")
