"""Copies the sources out of one student's hand-in, past all else that beginners pack.

Archives are unpacked. Environments and editors' files are passed over, and links are not followed.
"""

import errno
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from judge.classroom.platforms import Attempt
from judge.exchange import archive
from judge.exchange.archive import Trouble, printable
from judge.languages import notebook
from judge.languages.errors import CompileError
from judge.languages.named_files import HEADERS
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.temporary import temporary_folder

_MOST_FILES = 50_000
_MOST_BYTES = 1 << 30
_LARGEST_SOURCE_MIB = 8
_LARGEST_NOTEBOOK_MIB = 32  # it may hold pictures
_MOST_NESTED_FOLDERS = 20
_MOST_NESTED_ARCHIVES = 3
_ALSO_CODE = (*HEADERS, notebook.SUFFIX)
_MADE_BY_TOOLS = re.compile(
    r"node_modules|site-packages|CMakeFiles|cmake-build-.*"
    r"|tempCodeRunnerFile\..*|.*\.dSYM|.*\.egg-info"
)
_INSIDE_TOOLS_FOLDER = re.compile(r"(^|/)(\.?venv|node_modules|__MACOSX)/")


class HandIn:
    """The files of one student. Every path in its lists is relative to `folder`."""

    def __init__(self, folder: Path, settings: Settings, damaged: Mapping[Path, Trouble]) -> None:
        """Takes a new folder for the copies, and the download's files that are damaged."""
        self.folder = folder
        self.sources: list[Path] = []
        self.headers: list[Path] = []
        self.others: list[Path] = []
        """The files that are not code. They are listed, but not copied."""
        self.from_notebooks: set[Path] = set()
        """Those of the sources that are the code of a notebook."""
        self.troubles: list[str] = []
        """A phrase for each file that may be code, but was not taken."""
        self.is_damaged = False
        """Whether some of it could not be read, so that a missing program proves nothing."""
        self._languages = settings.languages
        self._encoding = settings.encoding
        self._damaged = damaged
        self._notebooks: dict[Path, bytes] = {}
        folder.mkdir(parents=True)

    @classmethod
    def of(
        cls, attempt: Attempt, folder: Path, settings: Settings, damaged: Mapping[Path, Trouble]
    ) -> "HandIn":
        """Takes in all the files of an attempt."""
        handin = cls(folder, settings, damaged)
        for name, path in attempt.files.items():
            handin.add(path, Path(name))
        for name in attempt.missing:
            handin._note_damage(name, "is not in the download")
        handin.take_notebooks()
        return handin

    def add(self, path: Path, name: Path, archive_depth: int = 0) -> None:
        """Takes in a file, a folder or an archive under `name`, which is its place in `folder`."""
        if _MADE_BY_TOOLS.fullmatch(name.name):
            return
        try:
            self._add_by_kind(path, name, archive_depth)
        except UnicodeEncodeError:
            self._note_damage(name.name, "has a name that needs a UTF-8 locale")
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # no student's fault, and all suffer
                raise
            self._note_damage(name.name, "cannot be read")

    def take_notebooks(self) -> None:
        """Makes a source of each notebook's code, unless the student has one of that name."""
        for notebook_name, code in self._notebooks.items():
            name = notebook_name.with_suffix(".py")
            try:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                with open(self.folder / name, "xb") as file:
                    file.write(code)
            except OSError:
                self.others.append(notebook_name)
            else:
                self.sources.append(name)
                self.from_notebooks.add(name)

    def _add_by_kind(self, path: Path, name: Path, archive_depth: int) -> None:
        if len(name.parts) > _MOST_NESTED_FOLDERS:
            self._note_damage(name.name, "lies in too many folders")
        elif path in self._damaged:
            self._note_left_out(name.name, self._damaged[path])
        elif path.is_symlink():  # it could lead to the reference solution
            self.troubles.append(f"{path.name} is a link")
        elif path.is_dir():
            self._add_folder(path, name, archive_depth)
        elif archive.is_archive(name.name):
            self._add_archive(path, name, archive_depth + 1)
        elif path.is_file() and name.suffix.lower() == notebook.SUFFIX:
            self._add_notebook(path, name)
        elif path.is_file():
            self._add_file(path, name)

    def _add_notebook(self, path: Path, name: Path) -> None:
        if path.stat().st_size > _LARGEST_NOTEBOOK_MIB << 20:
            self._note_damage(name.name, f"is larger than {_LARGEST_NOTEBOOK_MIB} MiB")
            return
        try:
            self._notebooks[name] = notebook.program_in(path.read_bytes(), name.name)
        except CompileError:
            self._note_damage(name.name, "is not a notebook that Jupyter has saved")

    def _add_folder(self, path: Path, name: Path, archive_depth: int) -> None:
        is_environment = name.name == "venv" or (path / "pyvenv.cfg").exists()
        is_whole_hand_in = not name.parts
        if is_environment and not is_whole_hand_in:
            return
        for entry in archive.visible_entries(path):
            self.add(entry, name / printable(entry.name, self._encoding), archive_depth)

    def _add_archive(self, path: Path, name: Path, archive_depth: int) -> None:
        if archive_depth > _MOST_NESTED_ARCHIVES:
            self._note_damage(name.name, "lies in too many archives")
            return
        with temporary_folder(self.folder.parent) as unpacked:
            try:
                troubles = archive.unpack_what_can_be(
                    path, unpacked, self._encoding, _MOST_FILES, _MOST_BYTES
                )
            except UsageError as error:
                is_other_format = name.name.lower().endswith((".rar", ".7z"))
                phrase = "is no zip or tar" if is_other_format else error.problem
                self._note_damage(name.name, phrase)
                return
            for entry, trouble in troubles.items():
                if not _INSIDE_TOOLS_FOLDER.search(entry):
                    self._note_left_out(os.path.basename(entry), trouble)
            # Not under its stem: that may be a problem's name, or the student's.
            self.add(unpacked, name.with_name(f"{name.name}_"), archive_depth)

    def _add_file(self, path: Path, name: Path) -> None:
        is_source = self._languages.of_file(name.name) is not None
        if not (is_source or name.suffix in HEADERS):
            self.others.append(name)
            return
        if path.stat().st_size > _LARGEST_SOURCE_MIB << 20:
            self._note_damage(name.name, f"is larger than {_LARGEST_SOURCE_MIB} MiB")
            return
        try:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, self.folder / name)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            self._note_damage(name.name, "has the name of something else")
            return
        if is_source:
            self.sources.append(name)
        else:
            self.headers.append(name)

    def _note_left_out(self, name: str, trouble: Trouble) -> None:
        """Records an archive's entry that was not unpacked. One that was refused is no damage."""
        if trouble.is_damage:
            self._note_damage(name, str(trouble))
        elif self._may_hold_code(name):
            self.troubles.append(f"{name} {trouble}")

    def _note_damage(self, name: str, phrase: str) -> None:
        if self._may_hold_code(name):
            self.troubles.append(f"{name} {phrase}")
            self.is_damaged = True

    def _may_hold_code(self, name: str) -> bool:
        may_be_folder = "." not in name
        is_code = self._languages.of_file(name) is not None or name.endswith(_ALSO_CODE)
        return may_be_folder or is_code or archive.is_archive(name)
