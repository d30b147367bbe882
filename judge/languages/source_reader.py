"""Reads the files of one program from disk, within a limit on their total size."""

import os
import shlex
from pathlib import Path

from judge.languages.errors import CompileError
from judge.languages.language import Language
from judge.languages.named_files import HEADERS
from judge.model.units import MIB
from judge.workspace import text
from judge.workspace.discovery import walk

_LARGEST_BYTES = 64 * MIB
_BYTES_PER_FILE = 4096
"""What each file counts beyond its content, so that the number of files is limited too."""


def is_source(name: str, language: Language) -> bool:
    """Says whether a file holds code, as opposed to data."""
    return language.family.is_unit(name, language) or name.endswith(HEADERS)


class SourceReader:
    """Reads one program's files, and remembers the sources whose encoding nobody stated."""

    def __init__(self, language: Language, encoding: str | None) -> None:
        self._language = language
        self._encoding = encoding
        self._size = 0
        self.guessed: dict[str, str] = {}
        """The guess for each such file, by its name. It is "" if the bytes were left alone."""

    def source(self, path: Path) -> bytes:
        """Returns a source file with LF line ends and, where its compiler needs that, in UTF-8."""
        family = self._language.family
        content = text.clean(self._bytes(path))
        if family.is_python and path.suffix.lower() == ".ipynb":
            from judge.languages.notebook import program_in

            return program_in(content, path.name)
        if family.declares_encoding(content) or text.is_utf8([content]):
            return content
        if self._encoding:
            return b"".join(text.transcoded([content], self._encoding, path))
        undecoded = family.without_decoding(content)
        if undecoded is not None:
            self.guessed[path.name] = ""
            return undecoded
        guess = text.guess_encoding(content)
        self.guessed[path.name] = guess
        return content.decode(guess, errors="replace").encode()

    def folder(self, folder: Path) -> dict[str, bytes]:
        """Returns all the files below a folder, by their relative paths."""
        files = {}
        root = folder.resolve()
        for name in walk(folder):
            path = folder / name
            # A link out of the folder could hand the program an answer.
            if not path.resolve().is_relative_to(root):
                raise CompileError(f"{name} is a link that leaves the program's folder")
            if name == "run" and not path.exists():  # a link to what `build` will make
                files[name] = _script_that_runs(path.resolve().relative_to(root))
            elif is_source(name, self._language):
                files[name] = self.source(path)
            else:
                files[name] = self._bytes(path)
        return files

    def _bytes(self, path: Path) -> bytes:
        if not path.is_file():
            raise CompileError(f"{path.name} is not a plain file")
        self._size += path.stat().st_size + _BYTES_PER_FILE
        if self._size > _LARGEST_BYTES:
            raise CompileError(f"with {path.name}, the program's files hold more than 64 MiB")
        return text.read_file(path)


def _script_that_runs(target: Path) -> bytes:
    return os.fsencode(f'#!/bin/sh\nexec "$(dirname "$0")"/{shlex.quote(str(target))} "$@"\n')
