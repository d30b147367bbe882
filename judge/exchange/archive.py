"""Opens a folder, a zip or a tar from someone else, so that nothing in it reaches outside.

An import uses `opened` and `check_contents`, which refuse the whole package for one bad entry.
Grading uses `unpack_what_can_be`, which leaves bad entries out and reports each as a `Trouble`.
"""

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
from enum import Enum
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.names import is_clutter
from judge.temporary import temporary_folder
from judge.workspace.discovery import walk
from judge.workspace.text import guess_encoding, is_utf8

_GIB = 1 << 30
MOST_BYTES = 8 * _GIB
MOST_FILES = 100_000
PACKAGE_SUFFIXES = (".zip", ".kpp")
"""The extensions of a zipped problem package."""

_TAR_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
_UTF8_NAME_FLAG = 0x800
_LONGEST_LINK = 4096
_MACHINE_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EMFILE)
"""The errors that this machine is to blame for, and not the archive."""
_UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    NotImplementedError,
    ValueError,
    OSError,
)


class TroubleKind(Enum):
    """The reasons for leaving an entry of an archive out."""

    LINK = "is a link"
    LEADS_OUT = "leads out of the archive"
    LINK_OVER_FILE = "is a link in the place of something else"
    UNREADABLE = "cannot be unpacked"


class Trouble(NamedTuple):
    """Why one entry was left out. As a string, it is a phrase that follows the entry's name."""

    kind: TroubleKind
    detail: str = ""

    @property
    def is_damage(self) -> bool:
        """Says whether the entry could not be unpacked, as opposed to being refused as unsafe."""
        return self.kind not in (TroubleKind.LINK, TroubleKind.LEADS_OUT)

    def __str__(self) -> str:
        if self.detail:
            return f"{self.kind.value}: {self.detail}"
        return self.kind.value


OnTrouble = Callable[[str, Trouble], None]
"""A callback that gets an entry's name and its trouble. Unless it raises, the entry is left out."""


class _SizeLimit(NamedTuple):
    files: int = MOST_FILES
    size: int = MOST_BYTES

    def check(self, source: Path, files: int, size: int) -> None:
        """Raises UsageError if `source` holds too many files or too many bytes."""
        fix = "Make it smaller."
        if files > self.files:
            raise UsageError(f"holds more than {self.files:,} files", fix, source)
        if size > self.size:
            raise UsageError(f"holds more than {self.size / _GIB:g} GiB", fix, source)


def is_archive(name: str) -> bool:
    """Says whether a file is named as an archive, even of a kind that cannot be opened here."""
    return name.lower().endswith((*_TAR_SUFFIXES, ".zip", ".rar", ".7z"))


def visible_entries(folder: Path) -> list[Path]:
    """Returns a folder's entries in order, without hidden files. A non-folder has none."""
    if not folder.is_dir():
        return []
    return sorted(entry for entry in folder.iterdir() if not is_clutter(entry.name))


def decode_name(name: bytes, encoding: str | None) -> str:
    """Decodes a file name. Archivers use their system's encoding, and do not say which it is."""
    if is_utf8([name]):
        return name.decode()
    return name.decode(encoding or guess_encoding(name, western="cp437"), "replace")


def printable(name: str, encoding: str | None) -> str:
    """Returns a name from the file system as valid, composed Unicode."""
    # macOS stores Hangul decomposed, and a name on disk need not be UTF-8 at all.
    raw = name.encode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", decode_name(raw, encoding))


@contextlib.contextmanager
def opened(source: Path, encoding: str | None) -> Iterator[Path]:
    """Yields a folder or a zip as a folder. Call `check_contents` before reading from it."""
    if not source.exists():
        raise UsageError("no such file or folder", "Check the path.", source)
    if source.is_dir():
        yield source.resolve()
        return

    def refuse(name: str, trouble: Trouble) -> None:
        raise UsageError(f"{name} {trouble}", "Nothing was imported.", source)

    with temporary_folder() as folder:
        _unpack_zip(source, folder, refuse, encoding, _SizeLimit())
        yield folder


def unpack_what_can_be(
    source: Path, folder: Path, encoding: str | None, most_files: int, most_bytes: int = MOST_BYTES
) -> dict[str, Trouble]:
    """Unpacks a zip or a tar into `folder`. Returns the trouble of each entry that is left out."""
    troubles: dict[str, Trouble] = {}

    def record(name: str, trouble: Trouble) -> None:
        troubles[name] = trouble

    limit = _SizeLimit(most_files, most_bytes)
    if not zipfile.is_zipfile(source) and source.name.lower().endswith(_TAR_SUFFIXES):
        _unpack_tar(source, folder, record, encoding, limit)
    else:
        _unpack_zip(source, folder, record, encoding, limit)
    return troubles


def leave_empty(folder: Path, name: str) -> bool:
    """Puts an empty file in the place of an entry that was left out. Says whether it could."""
    if _leads_out(name):
        return False
    path = folder / name
    try:
        if path.resolve() != folder.resolve() / name:  # the way there passes through a link
            return False
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except (OSError, ValueError):
        return False
    return True


def check_contents(source: Path, root: Path, bounds: Path) -> None:
    """Refuses too much below `root`, an odd kind of file, or a link that leaves `bounds`.

    `source` is the user's name for `root`, and is used in the errors.
    """
    _check_links(source, root, bounds)
    limit = _SizeLimit()
    size = 0
    for count, name in enumerate(walk(root), 1):  # follows links, as a copy would
        path = root / name
        if not path.exists() and path.with_name("build").is_file():
            continue  # a link to what the build script will make
        if not path.is_file():
            raise UsageError(f"{name} is not a plain file", "Remove it, or mend the link.", source)
        size += path.stat().st_size
        limit.check(source, count, size)


def _check_links(source: Path, root: Path, bounds: Path) -> None:
    for parent, folders, files in os.walk(root):
        for name in (*folders, *files):
            path = os.path.join(parent, name)
            if os.path.islink(path) and not Path(os.path.realpath(path)).is_relative_to(bounds):
                problem = f"{os.path.relpath(path, root)} is a link that leaves the package"
                raise UsageError(problem, "Put the file itself there.", source)
        folders[:] = [name for name in folders if not is_clutter(name)]


def _leads_out(name: str) -> bool:
    """Says whether an entry's name points outside the folder that it is unpacked into."""
    has_drive = re.match(r".:/", name) is not None  # as in C:/Users
    return name.startswith("/") or has_drive or ".." in PurePosixPath(name).parts


def _is_fault_of_machine(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in _MACHINE_ERRNOS


def _unpack_tar(
    source: Path, folder: Path, on_trouble: OnTrouble, encoding: str | None, limit: _SizeLimit
) -> None:
    size = 0
    try:
        with tarfile.open(source) as archive:
            for count, entry in enumerate(archive, 1):
                size += entry.size
                limit.check(source, count, size)
                name = decode_name(os.fsencode(entry.name), encoding)
                trouble = _trouble_of_tar_entry(entry, name)
                if trouble:
                    on_trouble(name, trouble)
                else:
                    _extract_from_tar(archive, entry, folder / name)
    except _UNPACKING_ERRORS as error:
        if _is_fault_of_machine(error):
            raise
        raise UsageError("is damaged, or is no tar archive", "Pack it again.", source) from None


def _trouble_of_tar_entry(entry: tarfile.TarInfo, name: str) -> Trouble | None:
    if not (entry.isfile() or entry.isdir()):
        return Trouble(TroubleKind.LINK)
    if _leads_out(name):
        return Trouble(TroubleKind.LEADS_OUT)
    return None


def _extract_from_tar(archive: tarfile.TarFile, entry: tarfile.TarInfo, path: Path) -> None:
    packed = archive.extractfile(entry)
    if packed is None:  # a folder, which is made with its first file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)


def _unpack_zip(
    source: Path, folder: Path, on_trouble: OnTrouble, encoding: str | None, limit: _SizeLimit
) -> None:
    links: dict[str, str] = {}
    with _open_zip(source) as archive:
        entries = archive.infolist()
        # zipfile never gives more than an entry's declared size.
        limit.check(source, len(entries), sum(entry.file_size for entry in entries))
        for entry in entries:
            name = _zip_entry_name(entry, encoding)
            if _leads_out(name):
                on_trouble(name, Trouble(TroubleKind.LEADS_OUT))
                continue
            try:
                _extract_from_zip(archive, entry, folder, name, links)
            except _UNPACKING_ERRORS as error:
                if _is_fault_of_machine(error):
                    raise
                with contextlib.suppress(OSError, ValueError):
                    (folder / name).unlink()
                reason = getattr(error, "strerror", None) or str(error)
                on_trouble(name, Trouble(TroubleKind.UNREADABLE, reason))
    # Links are made last, when every folder exists, so that nothing is written through one.
    for name, target in links.items():
        try:
            os.symlink(target, folder / name)
        except (OSError, ValueError):
            on_trouble(name, Trouble(TroubleKind.LINK_OVER_FILE))


def _open_zip(source: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except _UNPACKING_ERRORS:
        problem = "is neither a folder nor a zip, or is damaged"
        raise UsageError(problem, "Give one of those.", source) from None


def _zip_entry_name(entry: zipfile.ZipInfo, encoding: str | None) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        # zipfile decoded the name as CP437, unless it found a Unicode name in an extra field.
        with contextlib.suppress(UnicodeError):
            name = decode_name(name.encode("cp437"), encoding)
    return name.replace("\\", "/")


def _extract_from_zip(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path, name: str, links: dict[str, str]
) -> None:
    """Writes a file or a folder. Of a link, it only records the target in `links`."""
    path = folder / name
    is_folder = name.endswith("/")
    needed_folder = path if is_folder else path.parent
    needed_folder.mkdir(parents=True, exist_ok=True)
    unix_mode = entry.external_attr >> 16
    if stat.S_ISLNK(unix_mode):
        with archive.open(entry) as link:
            links[name] = os.fsdecode(link.read(_LONGEST_LINK))
    elif not is_folder:
        with archive.open(entry) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)
