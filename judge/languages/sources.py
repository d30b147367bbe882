"""Gathers a program's files as its compiler will see them."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.languages import supplied as joining
from judge.languages.language import SCRIPTS, Language
from judge.languages.named_files import HEADERS, UP, Scope, Search, included_names, unconditional
from judge.languages.settings import Settings
from judge.languages.supplied import is_entry
from judge.model.programs import Source
from judge.workspace import text
from judge.workspace.discovery import walk

_LARGEST_BYTES = 64 << 20


class CompileError(Exception):
    """A program cannot be built; the message is for its author."""

    said = ""
    """All that is known of the compiler's own words."""


class Sources(NamedTuple):
    files: Mapping[str, bytes]
    main: str
    units: tuple[str, ...]
    """The files that are given to the compiler."""
    name: str
    """What the user calls the main file."""
    shown: str = ""
    """The file that goes by that name, if `main` is only a wrapper."""
    data: tuple[str, ...] = ()
    """The files that it finds in its working folder when it runs."""
    guessed: tuple[tuple[str, str], ...] = ()
    """The files that are not UTF-8, each with the encoding that it was taken to have, if any."""
    has_grader: bool = False
    """Whether `main` is the problem's, so that nothing of the solution's may start in its place."""
    folder: str = ""
    """Where the user has the files, for messages."""
    supplied: frozenset[str] = frozenset()

    @property
    def names(self) -> tuple[str, str]:
        return self.shown or self.main, self.name

    @property
    def paths(self) -> dict[str, str]:
        """For the name of each of the user's sources in the build, its real path."""
        names = (
            n for n in self.files if "." in n and n not in self.supplied and n not in self.data
        )
        real = {name: name.replace(f"{UP}/", "../") for name in names} | dict([self.names])
        return {name: os.path.normpath(os.path.join(self.folder, real[name])) for name in real}


def gather(
    path: Path,
    language: Language,
    settings: Settings,
    scope: Scope,
    supplied: Path | None = None,
    is_helper: bool = False,
    source: Source | None = None,
) -> Sources:
    """Reads the program at `path`, or in `source`, with the files that it names.

    A single file is given a fixed name, so that its own never changes its verdict.
    """
    reader = _Reader(language, settings.encoding)
    real = path.resolve()
    folders = (real,) if path.is_dir() else (path.parent.resolve(), real.parent)  # it may be a link
    search = Search(folders, scope, language.include_path, settings.includes, reader.source)
    if path.is_dir():
        own = reader.folder(path)
        named = [n for n in own if Path(n).with_suffix("") == Path(path.name)]
        named = [name for name in named if _is_unit(name, language)]
        main = named[0] if named and not any(map(is_entry, own)) else ""
        files, shown = {}, ""
        if language.kind == "python" and language.include_path:
            whole = b"\n".join(each for name, each in own.items() if _is_unit(name, language))
            files = search.imported_by(whole, real, is_helper)
    else:
        code = source.code.encode(errors="backslashreplace") if source else None
        content = reader.source(path) if code is None else text.clean(code)
        files = search.imported_by(content, real, is_helper) if language.kind == "python" else {}
        main = shown = _fixed_name(path, content, language)
        if main in files or (language.kind == "c" and main in included_names(content)):
            main = shown = "__main__.py" if language.kind == "python" else f"_{main}"
        own = {main: content}

    extra = _supplied_files(supplied, language, reader)
    given = {name: each for name, each in extra.items() if _is_unit(name, language)}
    as_named = own if path.is_dir() else {path.name: content}
    grader = joining.grader_among(given, as_named, language, path.is_dir()) if given else ""
    if extra and not path.is_dir():
        shown = joining.name_beside(given, grader, main, path.name, language)
        main, own = shown if language.kind == "python" else "", {shown: content}
    files = {**files, **own, **extra}
    units = {name for name in (*own, *extra) if _is_unit(name, language) or name == shown}
    if language.kind == "c":
        files = search.with_includes(files)
        units -= _always_included(files, units) if len(units) > 1 else set()
    if not units:
        raise CompileError(f"there is no {language.name} source in {path.name}")
    main = grader or main or _entry(tuple(sorted(units)), files, language)
    data = (*(own if is_helper and path.is_dir() else ()), *extra)
    return Sources(
        files,
        main,
        tuple(sorted(units)),
        path.name if shown else main,
        shown,
        tuple(name for name in data if not _is_source(name, language)),
        tuple(reader.guessed.items()),
        bool(grader),
        supplied=frozenset(extra),
    )


def _supplied_files(
    supplied: Path | None, language: Language, reader: "_Reader"
) -> dict[str, bytes]:
    names = (language.id, language.kind, "default") if supplied else ()
    folders = (supplied / name for name in names if supplied)
    return next((reader.folder(each) for each in folders if each.is_dir()), {})


def _always_included(files: Mapping[str, bytes], units: set[str]) -> set[str]:
    """Returns the files that a unit includes, which must not be compiled a second time."""
    found: set[str] = set()
    waiting = list(units)
    for name in waiting:
        for included in included_names(unconditional(files[name])):
            path = os.path.normpath(os.path.join(os.path.dirname(name), included))
            if path in files and path not in found:
                found.add(path)
                waiting.append(path)
    return found


def _is_unit(name: str, language: Language) -> bool:
    if language.kind == "scripts":
        return name in SCRIPTS
    extension = os.path.splitext(name)[1]
    known = language.extensions or ((".py",) if language.kind == "python" else ())
    if language.kind == "c" and extension == ".c":
        return True
    return extension in known or (extension != ".C" and extension.lower() in known)


def _is_source(name: str, language: Language) -> bool:
    return _is_unit(name, language) or name.endswith(HEADERS)


def _entry(units: tuple[str, ...], files: Mapping[str, bytes], language: Language) -> str:
    by_depth = sorted(units, key=lambda name: name.count("/"))
    named = sorted(filter(is_entry, by_depth), key=lambda name: name != "__main__.py")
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

        return f"{public_class(content, path.stem) or 'Main'}.java"
    if language.kind == "python":
        return "main.py"
    extension = path.suffix if path.suffix in language.extensions else ""
    return "main" + (extension or next(iter(language.extensions), path.suffix))


class _Reader:
    """Reads one program's files, and remembers those whose encoding nobody stated."""

    def __init__(self, language: Language, encoding: str | None) -> None:
        self._language = language
        self._encoding = encoding
        self._size = 0
        self.guessed: dict[str, str] = {}

    def _bytes(self, path: Path) -> bytes:
        if not path.is_file():
            raise CompileError(f"{path.name} is not a plain file")
        self._size += path.stat().st_size + 4096
        if self._size > _LARGEST_BYTES:
            raise CompileError(f"with {path.name}, the program's files hold more than 64 MiB")
        return text.read_file(path)

    def source(self, path: Path) -> bytes:
        content = text.clean(self._bytes(path))
        python = self._language.kind == "python"
        declared = python and re.match(rb"(.*\n)?[ \t]*#.*coding[:=](?!\s*utf)", content)
        if declared or text.is_utf8([content]):
            return content
        if self._encoding:
            return b"".join(text.transcoded([content], self._encoding, path))
        if self._language.kind == "c":
            # C takes any bytes, but half of a GBK character can be a backslash that joins lines.
            self.guessed[path.name] = ""
            return re.sub(rb"(?m)(?<=[\x81-\xfe]\\)[ \t]*$", b".", content)
        guess = self.guessed[path.name] = text.guess_encoding(content)
        return content.decode(guess, errors="replace").encode()

    def folder(self, folder: Path) -> dict[str, bytes]:
        files = {}
        root = folder.resolve()
        for name in walk(folder):
            path = folder / name
            # A link out of the folder could hand the program an answer.
            if not path.resolve().is_relative_to(root):
                raise CompileError(f"{name} is a link that leaves the program's folder")
            if name == "run" and not path.exists():  # a link to what `build` will make
                target = shlex.quote(str(path.resolve().relative_to(root)))
                files[name] = os.fsencode(f'#!/bin/sh\nexec "$(dirname "$0")"/{target} "$@"\n')
            elif _is_source(name, self._language):
                files[name] = self.source(path)
            else:
                files[name] = self._bytes(path)
        return files
