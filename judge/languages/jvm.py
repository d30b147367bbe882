"""Names in Java and Kotlin: what a source file must be called, and which class to start."""

import re
import struct
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

_NOT_CODE = r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
_TYPE = r"[{}]|\b(public\s+(?:[\w@-]+\s+){0,4}?)?(?:class|interface|enum|record|object)\s+([\w$]+)"
# The sizes of the entries of a class file's constant pool, by tag; text has a size of its own.
_ENTRY_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2}
_ENTRY_SIZES |= {17: 4, 18: 4, 19: 2, 20: 2}
_MEMBER_TAGS = (9, 10, 11)
_PUBLIC, _PRIVATE, _STATIC, _ABSTRACT = 0x1, 0x2, 0x8, 0x400
_WITH_ARGUMENTS, _WITHOUT = b"([Ljava/lang/String;)V", b"()V"
_JAVA_25, _PREVIEW = 69, 0xFFFF


class DamagedClassError(Exception):
    """A class file or a jar in a build cannot be read."""


def _top_level_types(source: bytes) -> dict[str, bool]:
    """Returns the types in order, each with whether it is public."""
    depth, found = 0, {}
    for match in re.finditer(_TYPE, re.sub(_NOT_CODE, " ", source.decode(errors="replace"))):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[2] and not depth:
            found[match[2][:200]] = bool(match[1])
    return found


def calls_into(source: bytes, others: Iterable[bytes]) -> bool:
    """Says whether the source names a type that one of the others declares."""
    words = set(re.findall(r"[\w$]+", re.sub(_NOT_CODE, " ", source.decode(errors="replace"))))
    return any(not words.isdisjoint(_top_level_types(other)) for other in others)


def public_class(source: bytes, file_stem: str = "") -> str | None:
    """Returns the public class or, failing that, the one named like the user's file."""
    types = _top_level_types(source)
    named = file_stem if file_stem in types else None
    return next((name for name, public in types.items() if public), named)


class _Class(NamedTuple):
    parent: str
    abstract: bool
    modern: bool
    """Whether its Java also starts a `main` that is not public, not static or has no arguments."""
    mains: tuple[tuple[int, bytes], ...]
    """The flags and the signature of each."""
    uses: frozenset[str]
    """The classes whose fields or methods it names."""
    reads_input: bool


def _parse(code: bytes) -> _Class:
    position = 4

    def number(size: int = 2) -> int:
        nonlocal position
        position += size
        return int.from_bytes(code[position - size : position], "big")

    minor, major = number(), number()
    pool, references = {}, []
    index, count = 1, number()
    while index < count:
        tag = number(1)
        size = number() if tag == 1 else _ENTRY_SIZES[tag]
        pool[index] = code[position : position + size]
        if tag in _MEMBER_TAGS:
            references.append(struct.unpack(">HH", pool[index]))
        position += size
        index += 2 if tag in (5, 6) else 1

    def name_at(entry: int) -> str:
        return (
            pool[int.from_bytes(pool[entry][:2], "big")].decode(errors="replace") if entry else ""
        )

    flags, _, parent = number(), number(), name_at(number())
    interfaces = number()
    position += 2 * interfaces
    mains = []
    for _fields_then_methods in range(2):
        for _ in range(number()):
            access, name, signature = number(), pool[number()], pool[number()]
            if name == b"main" and signature in (_WITH_ARGUMENTS, _WITHOUT):
                mains.append((access, signature))
            for _ in range(number()):
                number()
                size = number(4)
                position += size
    members = {(name_at(owner), name_at(member)) for owner, member in references}
    reads = ("java/lang/System", "in") in members or any(
        name in ("readLine", "readln", "readlnOrNull") for _, name in members
    )
    modern = major >= _JAVA_25 or minor == _PREVIEW
    uses = frozenset(owner for owner, _ in members)
    return _Class(parent, bool(flags & _ABSTRACT), modern, tuple(mains), uses, reads)


def _classes(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in folder.rglob("*.class"):
        yield str(path.relative_to(folder)), path.read_bytes()
    if (folder / "main.jar").exists():
        with zipfile.ZipFile(folder / "main.jar") as jar:
            for name in jar.namelist():
                if name.endswith(".class") and not name.startswith(("kotlin/", "META-INF/")):
                    yield name, jar.read(name)


def _can_start(name: str, classes: Mapping[str, _Class]) -> bool:
    # By the rules of the `java` command, to which an inherited `main` will do.
    own = classes[name]
    for _ in classes:
        if name not in classes:
            break
        for access, signature in classes[name].mains:
            classic = access & _PUBLIC and access & _STATIC and signature == _WITH_ARGUMENTS
            callable_ = not access & _PRIVATE and (access & _STATIC or not own.abstract)
            if classic or (own.modern and callable_):
                return True
        name = classes[name].parent
    return False


def _reach(name: str, classes: Mapping[str, _Class]) -> set[str]:
    found, waiting = {name}, [name]
    while waiting:
        new = (classes[waiting.pop()].uses & classes.keys()) - found
        found |= new
        waiting += new
    return found


def main_class(folder: Path, source_name: str, is_grader: bool = False) -> str | None:
    """Returns, of the classes that can be started, the one that is most likely the program."""
    try:
        classes = {name.removesuffix(".class"): _parse(code) for name, code in _classes(folder)}
    except (KeyError, struct.error, zipfile.BadZipFile):
        raise DamagedClassError from None
    startable = [name for name in classes if _can_start(name, classes)]
    # Failing those, `java` itself says best what is wrong with a `main`.
    candidates = startable or [name for name in classes if classes[name].mains]
    reaches = {name: _reach(name, classes) for name in candidates}
    source = folder / source_name
    is_public = _top_level_types(source.read_bytes())
    order = {name: n for n, name in enumerate(is_public)}
    # Of several files, the first is only the first in the alphabet.
    only_file = len(list(folder.rglob(f"*{source.suffix}"))) == 1

    def likelihood(name: str) -> tuple[object, ...]:
        simple = name.rpartition("/")[2]
        like_source = simple.lower() in (source.stem.lower(), f"{source.stem.lower()}kt")
        return (
            is_grader and (like_source or simple in order),
            like_source and only_file and is_public.get(simple, False),
            simple.lower() in ("main", "mainkt"),
            simple == "MainKt",
            like_source and only_file,
            bool(classes[name].mains),
            simple.partition("$")[0] in ("Main", "Solution"),
            any(classes[each].reads_input for each in reaches[name]),
            not any(name in reaches[other] for other in reaches.keys() - reaches[name]),
            "$" not in simple,
            like_source,
            order.get(simple.partition("$")[0], -1),
            name,
        )

    return max(reaches, key=likelihood, default="").replace("/", ".") or None
