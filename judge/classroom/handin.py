"""Copies the sources out of one student's hand-in, past all else that beginners pack."""

import errno
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from judge.exchange import archive
from judge.exchange.archive import Trouble, printable
from judge.languages.named_files import HEADERS
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.temporary import temporary_folder

_MOST_FILES, _MOST_BYTES = 50_000, 1 << 30
_LARGEST_SOURCE = 8 << 20
_DEEPEST, _DEEPEST_ARCHIVE = 20, 3
_TOOLS_OWN = re.compile(
    r"node_modules|site-packages|CMakeFiles|cmake-build-.*|tempCodeRunnerFile\..*|.*\.dSYM|.*\.egg-info"
)


class HandIn:
    def __init__(self, folder: Path, settings: Settings, damaged: Mapping[Path, Trouble]) -> None:
        """Takes a new folder for the copies, and the files that are known to be damaged."""
        self.folder = folder
        self.sources: list[Path] = []
        self.headers: list[Path] = []
        self.others: list[Path] = []
        """The files that are not code. Like the sources, each is named from `folder`."""
        self.troubles: list[str] = []
        self.is_damaged = False
        """Whether some of it could not be read, so that a missing program proves nothing."""
        self._languages = settings.languages
        self._encoding = settings.encoding
        self._damaged = damaged
        folder.mkdir(parents=True)

    def add(self, path: Path, name: Path, archives: int = 0) -> None:
        """Takes a file, a folder or an archive in, under this name."""
        if _TOOLS_OWN.fullmatch(name.name):
            return
        if len(name.parts) > _DEEPEST:
            self._note_damage(name.name, "lies in too many folders")
            return
        try:
            if path in self._damaged:
                self._note_damage(name.name, self._damaged[path])
            elif path.is_symlink():  # it could lead to the reference solution
                self.troubles.append(f"{path.name} is a link")
            elif path.is_dir():
                is_environment = (path / "pyvenv.cfg").exists() or name.name == "venv"
                for entry in () if is_environment and name.parts else archive.visible_entries(path):
                    self.add(entry, name / printable(entry.name, self._encoding), archives)
            elif archive.is_archive(name.name) and archives >= _DEEPEST_ARCHIVE:
                self._note_damage(name.name, "lies in too many archives")
            elif archive.is_archive(name.name):
                self._add_archive(path, name, archives + 1)
            elif path.is_file():
                self._add_file(path, name)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # no student's fault, and all suffer
                raise
            self._note_damage(name.name, "cannot be read")

    def note_missing(self, name: str) -> None:
        """Records a file or folder that the platform lists, but that is not there."""
        self._note_damage(name, "is not in the download")

    def _note_damage(self, name: str, trouble: Trouble | str) -> None:
        is_code = (
            self._languages.of_file(name) or name.endswith(HEADERS) or archive.is_archive(name)
        )
        if is_code or "." not in name:
            self.troubles.append(f"{name} {trouble}")
            self.is_damaged |= not isinstance(trouble, Trouble) or trouble.is_damage

    def _add_archive(self, path: Path, name: Path, depth: int) -> None:
        with temporary_folder(self.folder.parent) as unpacked:
            try:
                troubles = archive.unpack_what_can_be(
                    path, unpacked, self._encoding, _MOST_FILES, _MOST_BYTES
                )
            except UsageError as error:
                is_known = not name.name.lower().endswith((".rar", ".7z"))
                self._note_damage(name.name, error.problem if is_known else "is no zip or tar")
                return
            for entry, trouble in troubles.items():
                if not re.search(r"(^|/)(\.?venv|node_modules|__MACOSX)/", entry):
                    self._note_damage(os.path.basename(entry), trouble)
            # Not under its stem: that may be a problem's name, or the student's.
            self.add(unpacked, name.with_name(f"{name.name}_"), depth)

    def _add_file(self, path: Path, name: Path) -> None:
        is_source = self._languages.of_file(name.name) is not None
        if not (is_source or name.suffix in HEADERS):
            self.others.append(name)
            return
        if path.stat().st_size > _LARGEST_SOURCE:
            self._note_damage(name.name, f"is larger than {_LARGEST_SOURCE >> 20} MiB")
            return
        try:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, self.folder / name)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            self._note_damage(name.name, "has the name of something else")
            return
        (self.sources if is_source else self.headers).append(name)
