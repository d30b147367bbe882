"""Opens a folder or a zip from someone else, so that nothing in it reaches outside."""

import contextlib
import errno
import lzma
import os
import re
import shutil
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from judge.model.errors import UsageError
from judge.model.names import is_clutter
from judge.temporary import temporary_folder
from judge.workspace.discovery import walk
from judge.workspace.text import guess_encoding, is_utf8

MOST_BYTES = 8 << 30
MOST_FILES = 100_000
_UTF8_NAMES = 0x800
_NOT_THE_ARCHIVES_FAULT = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EMFILE)
_UNPACKING_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, RuntimeError, NotImplementedError, ValueError),
)
_TAR = r"\.(tar|tgz|tbz2?|txz|tar\.(gz|bz2|xz))$"

OnTrouble = Callable[[str, str], None]
"""Told an entry's name and what is wrong with it. Unless it raises, the entry is left out."""


def decode_name(name: bytes, encoding: str | None) -> str:
    """Archivers write names in the system's own encoding, and do not say which that is."""
    if is_utf8([name]):
        return name.decode()
    return name.decode(encoding or guess_encoding(name, western="cp437"), "replace")


def _entry_name(entry: zipfile.ZipInfo, encoding: str | None) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:
        with contextlib.suppress(UnicodeError):  # Python has found a Unicode name elsewhere
            name = decode_name(name.encode("cp437"), encoding)
    return name.replace("\\", "/")


def _check_size(
    source: Path, files: int, size: int, most_files: int = MOST_FILES, most_bytes: int = MOST_BYTES
) -> None:
    if files > most_files or size > most_bytes:
        excess = (
            f"{most_files:,} files" if files > most_files else f"{most_bytes / (1 << 30):g} GiB"
        )
        raise UsageError(f"holds more than {excess}", "Make it smaller.", source)


def _leads_out(name: str) -> bool:
    return name.startswith("/") or ".." in PurePosixPath(name).parts or name[1:3] == ":/"


def is_archive(name: str) -> bool:
    """Says whether a file is named as an archive, even of a kind that cannot be opened here."""
    return bool(re.search(rf"(?i){_TAR}|\.(zip|rar|7z)$", name))


def unpack_what_can_be(
    source: Path, folder: Path, encoding: str | None, most_files: int, most_bytes: int = MOST_BYTES
) -> dict[str, str]:
    """Unpacks a zip or a tar, and returns what is wrong with each entry that is left out."""
    troubles: dict[str, str] = {}
    if zipfile.is_zipfile(source) or not re.search(_TAR, source.name.lower()):
        unpack(source, folder, troubles.__setitem__, encoding, most_files, most_bytes)
        return troubles
    size = 0
    try:
        with tarfile.open(source) as archive:
            for count, entry in enumerate(archive, 1):
                size += entry.size
                _check_size(source, count, size, most_files, most_bytes)
                name = decode_name(os.fsencode(entry.name), encoding)
                if _leads_out(name) or not (entry.isfile() or entry.isdir()):
                    troubles[name] = "leads out of the archive" if entry.isfile() else "is a link"
                elif packed := archive.extractfile(entry):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with packed, (folder / name).open("wb") as file:
                        shutil.copyfileobj(packed, file)
    except (*_UNPACKING_ERRORS, OSError) as error:
        if getattr(error, "errno", None) in _NOT_THE_ARCHIVES_FAULT:
            raise
        raise UsageError("is damaged, or is no tar archive", "Pack it again.", source) from None
    return troubles


def leave_empty(folder: Path, name: str) -> bool:
    """Puts an empty file in the place of an entry that was left out. Says whether it could."""
    with contextlib.suppress(OSError, ValueError):
        if not _leads_out(name) and (folder / name).resolve() == folder.resolve() / name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch(exist_ok=False)
            return True
    return False


def unpack(
    source: Path,
    folder: Path,
    on_trouble: OnTrouble,
    encoding: str | None,
    most_files: int = MOST_FILES,
    most_bytes: int = MOST_BYTES,
) -> None:
    try:
        archive = zipfile.ZipFile(source)
    except (*_UNPACKING_ERRORS, OSError):
        raise UsageError(
            "is neither a folder nor a zip, or is damaged", "Give one of those.", source
        ) from None
    with archive:
        entries = archive.infolist()
        # zipfile never gives more than an entry's declared size.
        _check_size(
            source, len(entries), sum(each.file_size for each in entries), most_files, most_bytes
        )
        links = {}
        for entry in entries:
            name = _entry_name(entry, encoding)
            path = folder / name
            if _leads_out(name):
                on_trouble(name, "leads out of the archive")
                continue
            try:
                (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
                if stat.S_ISLNK(entry.external_attr >> 16):
                    with archive.open(entry) as link:
                        links[name] = os.fsdecode(link.read(4096))
                elif not name.endswith("/"):
                    with archive.open(entry) as packed, path.open("wb") as file:
                        shutil.copyfileobj(packed, file)
            except _UNPACKING_ERRORS as error:
                with contextlib.suppress(OSError, ValueError):
                    path.unlink()
                on_trouble(name, f"cannot be unpacked: {error}")
            except OSError as error:
                if error.errno in _NOT_THE_ARCHIVES_FAULT:
                    raise
                with contextlib.suppress(OSError):
                    path.unlink()
                on_trouble(name, f"cannot be unpacked: {error.strerror or error}")
    # Made last, when every folder exists, so that nothing is ever written through one.
    for name, target in links.items():
        try:
            os.symlink(target, folder / name)
        except (OSError, ValueError):
            on_trouble(name, "is a link in the place of something else")


def check_contents(source: Path, root: Path, bounds: Path) -> None:
    """Refuses too much below `root`, an odd kind of file, or a link that leaves `bounds`."""

    def check(name: str) -> None:
        if not Path(os.path.realpath(root / name)).is_relative_to(bounds):
            problem = f"{name} is a link that leaves the package"
            raise UsageError(problem, "Put the file itself there.", source)

    for parent, folders, names in os.walk(root):
        for name in (*folders, *names):
            if os.path.islink(path := os.path.join(parent, name)):
                check(os.path.relpath(path, root))
        folders[:] = [name for name in folders if not is_clutter(name)]
    size = 0
    for count, name in enumerate(walk(root), 1):  # follows links, as a copy would
        if not (root / name).exists() and (root / name).with_name("build").is_file():
            continue  # a link to what the script will make
        if not (root / name).is_file():
            raise UsageError(f"{name} is not a plain file", "Remove it, or mend the link.", source)
        size += (root / name).stat().st_size
        _check_size(source, count, size)


def visible_entries(folder: Path) -> list[Path]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(each for each in entries if not is_clutter(each.name))


@contextlib.contextmanager
def opened(source: Path, encoding: str | None) -> Iterator[Path]:
    """Yields a folder or a zip as a folder, whose contents are yet to be checked."""
    if not source.exists():
        raise UsageError("no such file or folder", "Check the path.", source)

    def refuse(name: str, trouble: str) -> None:
        raise UsageError(f"{name} {trouble}", "Nothing was imported.", source)

    with contextlib.ExitStack() as stack:
        root = source.resolve()
        if not source.is_dir():
            root = stack.enter_context(temporary_folder())
            unpack(source, root, refuse, encoding)
        yield root


def printable(name: str, encoding: str | None) -> str:
    # macOS stores Hangul decomposed, and a name on disk need not be UTF-8 at all.
    raw = name.encode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", decode_name(raw, encoding))
