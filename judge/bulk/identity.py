"""Identifies the judge and the libraries, so that a result is not reused after they change."""

import hashlib
import os
from functools import cache
from pathlib import Path

import judge
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.workspace.discovery import walk

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")


@cache
def judge_identity() -> str:
    """Returns the judge's version with a digest of its files, which a fix alone also changes."""
    root = Path(judge.__file__).parent
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root)
        is_incidental = any(part.startswith((".", "__pycache__")) for part in name.parts)
        if path.is_file() and not is_incidental:
            content = hashlib.sha256(path.read_bytes()).hexdigest()
            digest.update(f"{name.as_posix()!a} {content}\n".encode())
    return f"{judge.__version__} ({digest.hexdigest()[:16]})"


def libraries_identity(engine: Engine, language: Language) -> str:
    """Returns a digest of the Python packages and extra headers that programs can use here.

    A program that failed for want of a library must be judged again once that is installed.
    """
    libraries: list[object] = []
    for folder in map(Path, engine.toolchain(language).readable):
        if folder.name in _PACKAGE_FOLDERS and os.access(folder, os.R_OK):
            # The names include each package's version, in its .dist-info folder.
            libraries += sorted(name for name in os.listdir(folder) if name != "__pycache__")
    for folder in filter(Path.is_dir, language.header_folders):
        libraries += [(name, file_stamp(folder / name)) for name in sorted(walk(folder))]
    return hashlib.sha256(ascii(libraries).encode()).hexdigest()


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    """Returns numbers that change whenever the file is written, or None if it is gone."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
