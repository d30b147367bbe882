"""The files of a submission: checking them, and keeping them as a zip."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from judge.contest.errors import Ground, RefusedError
from judge.model.names import is_clutter
from judge.model.text import shorten
from judge.model.units import format_bytes

Files = Mapping[str, bytes]
"""The contents of a submission's files, by their relative paths."""

MOST_FILES = 50

_LONGEST_NAME_BYTES = 200
_MOST_FOLDERS = 10
_UNSAFE_IN_A_NAME = re.compile(r"\\|^/|(?:^|/)\.\.?(?:/|$)|//|/$")
_PLAIN_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The only methods whose output `zipfile` can limit."""
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    RuntimeError,
    OSError,
    IndexError,
)


def checked_files(files: Iterable[tuple[str, bytes]], limit_bytes: int) -> Files:
    """Returns the files if they can be a submission. Raises RefusedError."""
    checked: dict[str, bytes] = {}
    size = 0
    for name, content in files:
        _check_name(name)
        if name in checked:
            raise RefusedError(f"Two files are named {shorten(name)}.")
        checked[name] = content
        size += len(content)
        if size > limit_bytes:
            raise _too_large(limit_bytes)
        if len(checked) > MOST_FILES:
            raise RefusedError(f"A program may have {MOST_FILES} files at most.", Ground.TOO_LARGE)
    if not any(content.strip() for content in checked.values()):
        raise RefusedError("There is no program. Paste one, or choose a file.")
    folders = {str(folder) for name in checked for folder in PurePosixPath(name).parents}
    if not folders.isdisjoint(checked):
        raise RefusedError("A file and a folder have the same name.")
    return checked


def _check_name(name: str) -> None:
    is_safe = bool(name) and name.isprintable() and not _UNSAFE_IN_A_NAME.search(name)
    parts = name.split("/")
    if not is_safe or len(parts) > _MOST_FOLDERS or len(name.encode()) > _LONGEST_NAME_BYTES:
        raise RefusedError(f"{shorten(name)!a} cannot be the name of a file.")


def _too_large(limit_bytes: int) -> RefusedError:
    message = f"The program is too large. The limit is {format_bytes(limit_bytes)}."
    return RefusedError(message, Ground.TOO_LARGE)


def files_in_upload(zipped: bytes, limit_bytes: int) -> Files:
    """Returns the checked files of a stranger's zip, which is never unpacked past the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
            entries = (
                (entry.filename, _read_within(archive, entry, limit_bytes))
                for entry in archive.infolist()
                if not entry.is_dir() and not _is_clutter(entry.filename)
            )
            return checked_files(entries, limit_bytes)
    except _ZIP_ERRORS:
        raise RefusedError("The zip file is damaged or encrypted.") from None


def _is_clutter(name: str) -> bool:
    return any(is_clutter(part) for part in name.split("/") if part not in (".", ".."))


def _read_within(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, limit_bytes: int) -> bytes:
    if entry.compress_type not in _PLAIN_COMPRESSION:
        raise RefusedError("The zip file must use the usual compression, which is deflate.")
    if entry.file_size > limit_bytes:
        raise _too_large(limit_bytes)
    with archive.open(entry) as file:
        return file.read(limit_bytes + 1)


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


def files_in(zipped: bytes) -> Files:
    """Returns the files of a zip that `zip_of` has made."""
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
