"""Names in Java and Kotlin: what a source file must be called, and which class to start."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

_NOT_CODE = r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
_PUBLIC_TYPE = r"[{}]|\bpublic\s+(?:[\w@-]+\s+){0,4}?(?:class|interface|enum|record)\s+([\w$]+)"
# The sizes of the entries of a class file's constant pool, by tag; text has a size of its own.
_ENTRY_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2}
_ENTRY_SIZES |= {17: 4, 18: 4, 19: 2, 20: 2}


def public_class(source: bytes) -> str | None:
    depth = 0
    for match in re.finditer(_PUBLIC_TYPE, re.sub(_NOT_CODE, " ", source.decode(errors="replace"))):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[1] and not depth:
            return match[1][:200]
    return None


def _has_main(code: bytes) -> bool:
    position = 8

    def number(size: int = 2) -> int:
        nonlocal position
        position += size
        return int.from_bytes(code[position - size : position], "big")

    texts = {}
    index, count = 1, number()
    while index < count:
        tag = number(1)
        size = number() if tag == 1 else _ENTRY_SIZES[tag]
        texts[index] = code[position : position + size]
        position += size
        index += 2 if tag in (5, 6) else 1
    position += 6
    interfaces = number()
    position += 2 * interfaces
    members = []
    for _fields_then_methods in range(2):
        for _ in range(number()):
            members.append((number(), texts[number()], texts[number()]))
            for _ in range(number()):
                number()
                size = number(4)
                position += size
    return any(
        name == b"main" and signature in (b"([Ljava/lang/String;)V", b"()V")
        for _, name, signature in members
    )


def _classes(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in folder.rglob("*.class"):
        yield str(path.relative_to(folder)), path.read_bytes()
    if (folder / "main.jar").exists():
        with zipfile.ZipFile(folder / "main.jar") as jar:
            for name in jar.namelist():
                if name.endswith(".class") and not name.startswith(("kotlin/", "META-INF/")):
                    yield name, jar.read(name)


def main_class(folder: Path, source_name: str) -> str | None:
    """The class with a main method: for choice the one named like the source, or `Main`."""
    stem = Path(source_name).stem.lower()
    try:
        names = [name[:-6].replace("/", ".") for name, code in _classes(folder) if _has_main(code)]
    except (KeyError, zipfile.BadZipFile):
        return None

    def preference(name: str) -> tuple[bool, bool, bool, str]:
        simple = name.rpartition(".")[2].lower()
        return simple not in (stem, f"{stem}kt"), simple != "main", "$" in name, name

    return min(names, key=preference, default=None)
