"""A problem that is being imported: its files, its spec, and the notes for its user."""

import os
import re
import shutil
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from judge.exchange.notes import Consequence, Loss, Note, Remark
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.workspace import workspace, yaml_files
from judge.workspace.discovery import walk
from judge.workspace.namings import is_test_name
from judge.workspace.spec import KEYS
from judge.workspace.text import fill_constants

_LONGEST_ID = 50
_SUPPLIED = "include"
_RESERVED_NAMES = (workspace.SPEC, _SUPPLIED, "statement", "attachments", "checks")
"""The names that have a meaning in a problem's folder, so that no copied file may take them."""


def safe_id(title: str) -> str:
    """Returns a problem id for a title: its letters (of any script) and digits, with hyphens."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())
    return "-".join(words)[:_LONGEST_ID].strip("-") or "problem"


def without_empty_values(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the entries that are worth writing to a YAML file. Zero and False are kept."""
    return {key: value for key, value in keys.items() if value not in (None, "", [], {})}


def globs_for(names: Collection[str], all_names: Collection[str]) -> list[str]:
    """Returns globs that fit these tests and no others, by whole folders where that is possible.

    Of the tests a/1, a/2, b/1 and b/2, the first three have the globs `a/*` and `b/1`.
    """
    if len(names) == len(all_names):
        return ["*"]
    folders_with_others: set[Path] = set()
    for name in set(all_names).difference(names):
        folders_with_others.update(Path(name).parents)
    globs = [_widest_glob(name, folders_with_others) for name in names]
    return list(dict.fromkeys(globs))


def _widest_glob(name: str, excluded_folders: Collection[Path]) -> str:
    """Returns a glob for the test's outermost folder that is not excluded, or else for the test."""
    for folder in reversed(Path(name).parents):
        if folder not in excluded_folders:
            return f"{_escape_glob(str(folder))}/*"
    return _escape_glob(name)


def _escape_glob(name: str) -> str:
    return re.sub(r"[*?\[]", r"[\g<0>]", name)


class Draft:
    """A problem in a staging workspace. A reader adds files to it, fills `spec`, and adds notes."""

    def __init__(self, root: Path, problem_id: str, settings: Settings) -> None:
        self.root = root
        self.id = problem_id
        self.languages = settings.languages
        self._encoding = settings.encoding
        self.folder = root / "problems" / problem_id
        self.solutions = root / "solutions" / problem_id
        self.tests = root / "testcases" / problem_id
        self.supplied = self.folder / _SUPPLIED
        self.spec: dict[str, Any] = {}
        """The keys of the `problem.yaml` that `save` writes."""
        self.notes: list[Note] = []
        self.used: set[Path] = set()
        """The package's files that something was made of. The user is told of all others."""
        self.constants: Mapping[str, str] = {}
        """The values that replace `{{name}}` in each file that is copied."""

    def lose(self, feature: str, consequence: Consequence) -> None:
        """Records a feature of the package that does not carry over."""
        self.notes.append(Loss(feature, consequence))

    def remark(self, text: str) -> None:
        """Records a decision that the user should know of."""
        self.notes.append(Remark(text))

    def left_out(self, package: Path) -> list[str]:
        """Returns the names of the package's files that have not been used."""
        used = {path.resolve() for path in self.used}
        return sorted(name for name in walk(package) if (package / name).resolve() not in used)

    def add_test(self, name: str, data: Path | bytes, answer: Path | bytes | None) -> None:
        """Stores a test's input and, if it has one, its answer."""
        if not is_test_name(name):
            raise UsageError(f"'{name}' is not a usable test name", "Rename that test.")
        self._store_test_file(f"{name}.in", data)
        if answer is not None:
            self._store_test_file(f"{name}.out", answer)

    def _store_test_file(self, name: str, source: Path | bytes) -> None:
        path = self.tests / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, Path):
            shutil.copyfile(source, path)
            self.used.add(source)
        else:
            path.write_bytes(source)

    def add_beside_spec(self, source: Path, prefix: str = "copy") -> str:
        """Copies a file or a folder into the problem's folder, and returns its name there.

        If its own name is taken, it becomes PREFIX-NAME.
        """
        return self.copy(source, self.folder, prefix)

    def add_solution(self, source: Path, prefix: str) -> str:
        """Copies a solution, and returns its name. `prefix` is used if its own name is taken."""
        return self.copy(source, self.solutions, prefix)

    def expect(self, solution: str, expectation: object) -> None:
        """Sets a solution's entry under `expect:`. Without one, it is expected to be accepted."""
        self.spec.setdefault("expect", {})[solution] = expectation

    def supply(self, language: str, *sources: Path) -> None:
        """Has these files added to every solution in the language.

        With no sources, the language gets nothing, and not the files of a related language.
        """
        self.spec["supplied"] = _SUPPLIED
        folder = self.supplied / language
        for source in sources:
            self.copy_to(source, folder / source.name)
        if not sources:  # C++ would fall back on C's folder, and git keeps no empty folder
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".keep").write_bytes(b"")

    def copy(self, source: Path, folder: Path, prefix: str = "copy") -> str:
        """Copies a file or a folder into `folder`, and returns the name that it got.

        That is the first free one of NAME, PREFIX-NAME, PREFIX-2-NAME, PREFIX-3-NAME and so on.
        """
        name = source.name
        if self._is_taken(folder, name):
            name = f"{prefix}-{source.name}"
        number = 2
        while self._is_taken(folder, name):
            name = f"{prefix}-{number}-{source.name}"
            number += 1
        self.copy_to(source, folder / name)
        return name

    def _is_taken(self, folder: Path, name: str) -> bool:
        is_reserved = folder == self.folder and name in _RESERVED_NAMES
        return is_reserved or os.path.lexists(folder / name)

    def copy_to(self, source: Path, target: Path) -> None:
        """Copies a file or a folder to exactly this path, and fills in the constants."""
        if source.is_dir():
            for name in walk(source):
                self._copy_file(source / name, target / name, within=source)
        else:
            self._copy_file(source, target, within=source)

    def _copy_file(self, source: Path, target: Path, within: Path) -> None:
        self.used.add(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.exists():
            target.write_bytes(fill_constants(source.read_bytes(), self.constants))
        elif source.resolve().is_relative_to(within.resolve()):
            # This is a link to a file that the program's build script will make.
            target.symlink_to(os.path.relpath(source.resolve(), source.parent.resolve()))
        else:
            raise UsageError("is a link to nothing", "Mend the link, or remove it.", source)

    def save(self) -> Problem:
        """Writes the spec, and reads the problem back as any command would."""
        spec = without_empty_values({key: self.spec.get(key) for key in KEYS})
        content = yaml_files.dump(spec) if spec else ""
        (self.folder / workspace.SPEC).write_text(content, "utf-8")
        reading = workspace.Reading(self.languages.by_id, self._encoding)
        return workspace.load(self.id, self.root, reading)
