"""Writes the files of a class's results, so that nothing that a teacher changed is lost.

`.written.json` holds the digest of each file as the judge wrote it. A file that no longer has that
digest was edited by hand, and is copied to a name such as `grades.edited-1.csv` before it goes.
"""

import contextlib
import hashlib
import json
import os
import re
from pathlib import Path

from judge.files import write_file

_DIGESTS_FILE = ".written.json"
_UNSAFE_IN_FILE_NAME = re.compile(r"[\x00-\x1f\x7f/\\]")
_LONGEST_STEM_BYTES = 200
_SIGN_OF_OUR_PAGE = b"<title>Feedback for"


class ResultsFolder:
    """The output folder of `grade`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.copies: list[Path] = []
        """Where files that were edited by hand have been kept."""
        self._page_names: set[str] = set()
        """The names of this run's feedback pages, case-folded."""
        self._digests: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self._digests.update(json.loads((path / _DIGESTS_FILE).read_bytes()))

    def write(self, name: str, content: bytes) -> None:
        self._keep_if_edited(name, content)
        write_file(self.path / name, content)
        self._digests[name] = _digest(content)
        self._save_digests()

    def remove(self, name: str) -> None:
        """Removes a file, if an earlier run wrote it."""
        if name not in self._digests:
            return
        self._keep_if_edited(name, None)
        (self.path / name).unlink(missing_ok=True)
        del self._digests[name]
        self._save_digests()

    def write_page(self, student: str, content: bytes) -> str:
        """Writes a feedback page, and returns its name, which is unique even if case is ignored."""
        safe_name = _UNSAFE_IN_FILE_NAME.sub("_", student)
        stem = safe_name.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        while f"{stem}.html".casefold() in self._page_names:
            stem += "_"
        name = f"{stem}.html"
        self._page_names.add(name.casefold())
        # The name on disk is UTF-8, even under a locale that has no such letters.
        write_file(self.path / "feedback" / os.fsdecode(name.encode()), content)
        return name

    def remove_other_pages(self) -> None:
        """Removes the feedback pages of earlier runs whose students are no longer in the class."""
        for path in self.path.glob("feedback/*.html"):
            name = os.fsencode(path.name).decode(errors="replace")
            if name.casefold() not in self._page_names and _SIGN_OF_OUR_PAGE in path.read_bytes():
                path.unlink()

    def _keep_if_edited(self, name: str, new_content: bytes | None) -> None:
        path = self.path / name
        if not path.is_file():
            return
        old_content = path.read_bytes()
        if old_content == new_content or _digest(old_content) == self._digests.get(name):
            return
        copy = _free_name_for_copy(path)
        write_file(copy, old_content)
        self.copies.append(copy)

    def _save_digests(self) -> None:
        write_file(self.path / _DIGESTS_FILE, json.dumps(self._digests).encode())


def _free_name_for_copy(path: Path) -> Path:
    number = 1
    while True:
        copy = path.with_stem(f"{path.stem}.edited-{number}")
        if not copy.exists():
            return copy
        number += 1


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
