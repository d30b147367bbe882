"""Builds the judge's own small C libraries on first use, and keeps them in the cache.

The package itself stays pure Python. Each library only makes something faster, so where there is
no compiler, or the cache is on a `noexec` mount, its user falls back on Python code.
"""

import contextlib
import ctypes
import os
import shutil
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

from judge.files import draft_beside, write_file

FLAGS = ("-std=gnu11", "-O2", "-shared", "-fPIC", "-Wl,-z,now")

_COMPILERS = ("cc", "gcc", "clang")
_TIMEOUT_S = 30
_CHECKSUM_BYTES = 4


class Library(NamedTuple):
    """A loaded library, and the file from which another process can load it too."""

    functions: ctypes.CDLL
    path: Path


def load(source: Path, cache: Path) -> Library | None:
    """Returns the library that is built from a C file, or None if it cannot be had."""
    try:
        recipe = source.read_bytes() + repr((FLAGS, os.uname().machine)).encode()
        path = cache / f"{source.stem}-{zlib.crc32(recipe):08x}.so"
        if not _is_intact(path):
            _build(source, path)
        return Library(ctypes.CDLL(str(path)), path)
    except (OSError, subprocess.SubprocessError):
        return None


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES, "big")


def _is_intact(path: Path) -> bool:
    """Checks the checksum at the end of the file, since loading a damaged library would crash.

    This finds accidents only. It is the sandbox that keeps programs from writing to the cache.
    """
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return False
    library = content[:-_CHECKSUM_BYTES]
    return bool(library) and content == library + _checksum(library)


def _build(source: Path, path: Path) -> None:
    compilers = [compiler for compiler in map(shutil.which, _COMPILERS) if compiler]
    if not compilers:
        raise FileNotFoundError("there is no C compiler")
    draft = draft_beside(path)
    try:
        subprocess.run(
            [compilers[0], *FLAGS, source, "-o", draft],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_S,
            check=True,
        )
        library = draft.read_bytes()
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    write_file(path, library + _checksum(library))
