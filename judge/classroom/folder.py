"""The folder of a class's results. Nothing that a teacher changed in it is ever lost."""

import contextlib
import hashlib
import json
import re
from itertools import count
from pathlib import Path

from judge.files import write_file

_RECORD = ".written.json"


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.copies: list[Path] = []
        """Where files that were edited by hand have been kept."""
        self._pages: set[str] = set()
        self._written: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self._written |= json.loads((path / _RECORD).read_bytes())

    def write(self, name: str, content: bytes | None) -> None:
        """Writes a file or, without content, removes it if the judge wrote it."""
        path = self.path / name
        if content is None and name not in self._written:
            return
        old = path.read_bytes() if path.is_file() else None
        if old not in (None, content) and _digest(old) != self._written.get(name):
            copies = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            self.copies.append(next(each for each in copies if not each.exists()))
            write_file(self.copies[-1], old or b"")
        if content is None:
            path.unlink(missing_ok=True)
            del self._written[name]
        else:
            write_file(path, content)
            self._written[name] = _digest(content)
        write_file(self.path / _RECORD, json.dumps(self._written).encode())

    def write_page(self, student: str, content: bytes) -> str:
        """Returns its name, which differs from the others even where file names ignore case."""
        stem = re.sub(r"[\x00-\x1f\x7f/\\]", "_", student).encode()[:200].decode(errors="ignore")
        while f"{stem}.html".casefold() in self._pages:
            stem += "_"
        self._pages.add(f"{stem}.html".casefold())
        write_file(self.path / "feedback" / f"{stem}.html", content)
        return f"{stem}.html"

    def remove_other_pages(self) -> None:
        for path in self.path.glob("feedback/*.html"):
            if (
                path.name.casefold() not in self._pages
                and b"<title>Feedback for" in path.read_bytes()
            ):
                path.unlink()


def _digest(content: bytes | None) -> str:
    return hashlib.sha256(content or b"").hexdigest()
