"""A problem in the making: its files, its spec and what its maker should be told."""

import os
import re
import shutil
import unicodedata
from collections.abc import Collection, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

from judge.exchange.notes import (
    Consequence,
    Loss,
    Note,
)
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.workspace import workspace, yaml_files
from judge.workspace.discovery import walk
from judge.workspace.spec import KEYS, is_test_name
from judge.workspace.text import fill_constants

_SUPPLIED = "include"


def safe_id(title: str) -> str:
    """Letters of any script and digits, joined by hyphens."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower())
    return "-".join(words)[:50].strip("-") or "problem"


def globs_for(names: Collection[str], every: Collection[str]) -> list[str]:
    """Globs that fit these tests and no others, by whole folders where that is possible."""
    if len(names) == len(every):
        return ["*"]
    chosen = set(names)
    mixed = {str(folder) for name in every if name not in chosen for folder in Path(name).parents}

    def widest(name: str) -> str:
        whole = (each for each in map(str, reversed(Path(name).parents)) if each not in mixed)
        folder = next(whole, None)
        escaped = re.sub(r"[*?\[]", r"[\g<0>]", folder or name)
        return f"{escaped}/*" if folder else escaped

    return list(dict.fromkeys(map(widest, names)))


class Draft:
    def __init__(self, root: Path, problem_id: str, settings: Settings) -> None:
        self.root = root
        self.id = problem_id
        self.languages = settings.languages
        self._encoding = settings.encoding
        self.spec: dict[str, Any] = {}
        self.notes: list[Note] = []
        self.used: set[Path] = set()
        self.constants: Mapping[str, str] = {}
        """Values for `{{name}}` in programs."""
        self.folder, self.solutions, self.tests = (root / p / problem_id for p in workspace.PARTS)
        self.supplied = self.folder / _SUPPLIED

    def add_test(self, name: str, data: Path | bytes, answer: Path | bytes | None) -> None:
        if not is_test_name(name):
            raise UsageError(f"'{name}' is not a usable test name", "Rename that test.")
        for extension, source in (("in", data), ("out", answer)):
            path = self.tests / f"{name}.{extension}"
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, Path):
                shutil.copyfile(source, path)
                self.used.add(source)
            elif source is not None:
                path.write_bytes(source)

    def lose(self, feature: str, consequence: Consequence) -> None:
        """Records a feature of the package that does not carry over."""
        self.notes.append(Loss(feature, consequence))

    def left_out(self, folder: Path) -> list[str]:
        """Returns the files of a package that have not been used."""
        used = {path.resolve() for path in self.used}
        return sorted(name for name in walk(folder) if (folder / name).resolve() not in used)

    def copy(self, source: Path, folder: Path, group: str = "copy") -> str:
        """Copies a file, under its own name if that is free, and returns the name."""
        numbered = (f"{group}-{number}-{source.name}" for number in count(2))
        names = chain([source.name, f"{group}-{source.name}"], numbered)
        reserved = (
            (workspace.SPEC, _SUPPLIED, "statement", "attachments", "checks")
            if folder == self.folder
            else ()
        )
        name = next(n for n in names if not os.path.lexists(folder / n) and n not in reserved)
        self.copy_to(source, folder / name)
        return name

    def copy_to(self, source: Path, target: Path) -> None:
        for part in walk(source) if source.is_dir() else [""]:
            old, new = source / part, target / part
            self.used.add(old)
            new.parent.mkdir(parents=True, exist_ok=True)
            if old.exists():
                new.write_bytes(fill_constants(old.read_bytes(), self.constants))
            elif old.resolve().is_relative_to(source.resolve()):  # to what `build` will make
                new.symlink_to(os.path.relpath(old.resolve(), old.parent.resolve()))
            else:
                raise UsageError("is a link to nothing", "Mend the link, or remove it.", old)

    def supply(self, language: str, *sources: Path) -> None:
        """Has these laid over every solution in the language. With none, it gets nothing at all."""
        self.spec["supplied"] = _SUPPLIED
        for source in sources:
            self.copy_to(source, self.supplied / language / source.name)
        if not sources:  # C++ would fall back on C's folder, and git keeps no empty one
            (self.supplied / language).mkdir(parents=True, exist_ok=True)
            (self.supplied / language / ".keep").write_bytes(b"")

    def add_beside_spec(self, source: Path) -> str:
        return self.copy(source, self.folder)

    def add_solution(self, source: Path, expectation: object, group: str) -> str:
        name = self.copy(source, self.solutions, group)
        if expectation != "AC":
            self.spec.setdefault("expect", {})[name] = expectation
        return name

    def save(self) -> Problem:
        """Writes the spec, and reads the problem back as any command would."""
        spec = {key: self.spec[key] for key in KEYS if self.spec.get(key) not in (None, "", [], {})}
        (self.folder / workspace.SPEC).write_text(yaml_files.dump(spec) if spec else "", "utf-8")
        return workspace.load(
            self.id, self.root, workspace.Reading(self.languages.by_id, self._encoding)
        )
