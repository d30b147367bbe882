"""Gathers a program's files as its compiler will see them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.languages.language import SCRIPTS, Language
from judge.workspace import text
from judge.workspace.discovery import walk

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".tcc")
_LARGEST_BYTES = 64 << 20
_INCLUDE = rb'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]'
_IMPORT = rb"(?m)(?:^|[;:])[ \t]*(?:from|import)[ \t]+([\w., \t]{1,500})"


class CompileError(Exception):
    """A program cannot be built; the message is for its author."""


class Sources(NamedTuple):
    files: Mapping[str, bytes]
    main: str
    units: tuple[str, ...]
    """The files that are given to the compiler."""
    name: str
    """What the user calls the main file."""
    shown: str = ""
    """The file that goes by that name, if `main` is only a wrapper."""

    @property
    def names(self) -> tuple[str, str]:
        return self.shown or self.main, self.name


def gather(
    path: Path, language: Language, supplied: Path | None = None, is_helper: bool = False
) -> Sources:
    """A single file is given a fixed name, so that its own never changes its verdict."""
    if path.is_dir():
        files = _read_folder(path, language)
        named = [
            n for n in files if Path(n).with_suffix("") == Path(path.name) and _is_unit(n, language)
        ]
        main = named[0] if named and not any(map(_is_entry, files)) else ""
    else:
        content = _read(path, language)
        main = _fixed_name(path, content, language)
        files = {**_companions(path, content, language, is_helper), main: content}
    if supplied:
        folders = (supplied / language.id, supplied / language.kind, supplied / "default")
        extra = next((_read_folder(each, language) for each in folders if each.is_dir()), {})
        if extra and not path.is_dir():
            files, main = _join_supplied(files, main, path.name, extra, language), ""
        files.update(extra)
    units = tuple(sorted(name for name in files if _is_unit(name, language) or name == main))
    if not units:
        raise CompileError(f"there is no {language.name} source in {path.name}")
    name = path.name if main and not path.is_dir() else ""
    main = main or _entry(units, files, language)
    return Sources(files, main, units, name or main)


def _join_supplied(
    files: dict[str, bytes], main: str, name: str, extra: Mapping[str, bytes], language: Language
) -> dict[str, bytes]:
    """Supplied files may call the solution by its own name, and may bring their own main file."""
    if main in extra or any(_is_entry(each) for each in extra if _is_unit(each, language)):
        files[name if name not in extra else f"solution{Path(main).suffix}"] = files.pop(main)
    return files


def _is_unit(name: str, language: Language) -> bool:
    if language.kind == "scripts":
        return name in SCRIPTS
    extension = os.path.splitext(name)[1]
    known = language.extensions or ((".py",) if language.kind == "python" else ())
    if language.kind == "c" and extension == ".c":
        return True
    return extension in known or (extension != ".C" and extension.lower() in known)


def _is_entry(name: str) -> bool:
    return Path(name).stem.lower() in ("main", "__main__")


def _entry(units: tuple[str, ...], files: Mapping[str, bytes], language: Language) -> str:
    by_depth = sorted(units, key=lambda name: name.count("/"))
    named = sorted(filter(_is_entry, by_depth), key=lambda name: name != "__main__.py")
    if named or len(units) == 1 or language.kind in ("c", "jvm"):
        return (named or by_depth)[0]
    # Failing a name, the main file is the only one that no other mentions.
    unused = [
        name
        for name in units
        if not any(
            re.search(rb"\b%s\b" % re.escape(os.fsencode(Path(name).stem)), files[other])
            for other in units
            if other != name
        )
    ]
    if len(unused) == 1 or "{main}" not in " ".join(language.compile + language.run):
        return (unused or by_depth)[0]
    raise CompileError(f"cannot tell which file to start; name it main{Path(units[0]).suffix}")


def _fixed_name(path: Path, content: bytes, language: Language) -> str:
    if language.extensions == (".java",) or (language.kind == "jvm" and path.suffix == ".java"):
        from judge.languages.jvm import public_class

        return f"{public_class(content) or 'Main'}.java"
    if language.kind == "python":
        return "main.py"
    extension = path.suffix if path.suffix in language.extensions else ""
    return "main" + (extension or next(iter(language.extensions), path.suffix))


def _read(path: Path, language: Language | None) -> bytes:
    if not path.is_file() or path.stat().st_size > _LARGEST_BYTES:
        raise CompileError(f"{path.name} is not a plain file of at most 64 MiB")
    content = text.read_file(path)
    return _as_utf8(text.clean(content), language) if language else content


def _read_folder(folder: Path, language: Language) -> dict[str, bytes]:
    files = {}
    root = folder.resolve()
    size = 0
    for name in walk(folder):
        # A link out of the folder could hand the program an answer.
        if not (folder / name).resolve().is_relative_to(root):
            raise CompileError(f"{name} is a link that leaves the program's folder")
        is_source = _is_unit(name, language) or name.endswith(_HEADERS)
        files[name] = _read(folder / name, language if is_source else None)
        size += len(files[name]) + 4096
        if size > _LARGEST_BYTES:
            raise CompileError(f"{folder.name} holds more than 64 MiB")
    return files


def _mentioned(content: bytes, folder: str, language: Language, root: Path) -> Iterator[str]:
    """Paths, relative to `root`, that a source may mean by its includes or imports."""
    if language.kind == "c":
        names = map(os.fsdecode, re.findall(_INCLUDE, content))
        yield from (os.path.join(folder, name) for name in names if name.endswith(_HEADERS))
        return
    for module in re.findall(r"\w{1,200}", os.fsdecode(b" ".join(re.findall(_IMPORT, content)))):
        yield f"{module}.py"
        if os.path.isdir(root / module):
            yield from (f"{module}/{name}" for name in walk(root / module) if name.endswith(".py"))


def _companions(
    path: Path, content: bytes, language: Language, is_helper: bool
) -> dict[str, bytes]:
    """Headers beside a source that it names; for a problem's own programs, Python modules too."""
    if not (language.kind == "c" or (language.kind == "python" and is_helper)):
        return {}
    root = path.parent.resolve()
    found: dict[str, bytes] = {}
    waiting = [("", content)]
    while waiting:
        folder, content = waiting.pop()
        for name in map(os.path.normpath, _mentioned(content, folder, language, root)):
            file = root / name
            new = name not in found and name != path.name and not name.startswith(("/", ".."))
            if new and os.path.isfile(file) and (is_helper or file.resolve() == file):
                found[name] = _read(file, language)
                waiting.append((os.path.dirname(name), found[name]))
    return found


def _as_utf8(source: bytes, language: Language) -> bytes:
    """Makes a source in a legacy encoding, such as CP949 or GBK, mean what it meant."""
    try:
        source.decode()
    except UnicodeDecodeError:
        pass
    else:
        return source
    if language.kind == "c":
        # C takes any bytes, but half of a GBK character can be a backslash that joins two lines.
        return re.sub(rb"(?m)(?<=[\x81-\xfe]\\)[ \t]*$", b".", source)
    if language.kind == "python" and re.match(rb"(.*\n)?[ \t]*#.*coding[:=](?!\s*utf)", source):
        return source
    return text.decode_legacy(source, last_resort="latin-1").encode()
