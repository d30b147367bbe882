"""Tells from a student's sources which could be started, and which belong together.

Nothing is compiled here. Regexes find `main`, the names that a file defines, and its imports. A
folder with `main.c`, `lib.c` and `scratch.c` starts at `main.c`, which has `main`; and it takes
`lib.c` along if it mentions a function that `lib.c` defines.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

from judge.classroom.handin import HandIn
from judge.languages.language import Language, Languages
from judge.languages.named_files import imported_names, included_names
from judge.workspace import text

_SUFFIXES_WITH_MAIN = (".c", ".cc", ".cpp", ".cxx", ".java", ".kt", ".cs", ".go", ".rs", ".d")
_MAIN_FUNCTION = re.compile(rb"\b[mM]ain\s*\(")
_DEFINITION = re.compile(
    rb"(?m)\b(?:class|interface|enum|record|object)\s+(\w+)"  # class Graph
    rb"|^\w[^\n;(){}=]*?\b(\w+)\s*\([^;{}]*\)[\s\w]*\{"  # int add(int a, int b) {
)
# As in `require("./lib")` or `import x from "./lib.js"`.
_QUOTED_IMPORT = re.compile(rb"""(?:require\w*|from|import)\W{1,3}["']([^"'\n]+)""")


class SourceFiles:
    """The code of one hand-in. Paths are relative to its folder."""

    def __init__(self, handin: HandIn, languages: Languages) -> None:
        self._handin = handin
        self._languages = languages
        self._code: dict[Path, bytes] = {}

    def code(self, path: Path) -> bytes:
        if path not in self._code:
            self._code[path] = text.clean((self._handin.folder / path).read_bytes())
        return self._code[path]

    def imports(self, path: Path) -> set[str]:
        """Returns the stems of the files that a source imports or includes."""
        code = self.code(path)
        if path.suffix == ".py":
            return {part for name in imported_names(code) for part in name.split(".")}
        quoted = [os.fsdecode(name) for name in _QUOTED_IMPORT.findall(code)]
        return {Path(name).stem for name in (*quoted, *included_names(code))}

    def entry_points(self, paths: list[Path]) -> list[Path]:
        """Returns the files that could be started. If none seems to be one, it returns them all."""
        not_empty = [path for path in paths if self.code(path).strip()]
        paths = self._without_duplicates(not_empty or paths)
        if len(paths) < 2:
            return paths
        imported: set[str] = set()
        for path in paths:
            imported |= self.imports(path) - {path.stem}
        startable = [path for path in paths if self._could_start(path, imported)]
        return sorted(startable or paths)

    def program_starting_at(self, start: Path, others: list[Path]) -> Path:
        """Returns the file's full path or, if it is built with some `others`, a folder of those."""
        parts = self._parts_of(start, others)
        folder = self._handin.folder
        if len(parts) == 1:
            return folder / start
        if self._language(start).family.is_native:
            parts += self._handin.headers
        common_parent = Path(os.path.commonpath([part.parent for part in parts]))
        # A program that is a folder is started at the file that has the folder's name.
        program = Path(tempfile.mkdtemp(dir=folder), start.stem)
        for part in parts:
            copy = program / part.relative_to(common_parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / part, copy)
        return program

    def _without_duplicates(self, paths: list[Path]) -> list[Path]:
        """Of files with the same code, keeps the one with the shortest path."""
        longest_first = sorted(paths, key=lambda path: -len(str(path)))
        return list({(path.suffix, self.code(path)): path for path in longest_first}.values())

    def _could_start(self, path: Path, imported: set[str]) -> bool:
        if path.suffix in _SUFFIXES_WITH_MAIN:
            return self._has_main(path)
        return path.stem not in imported

    def _has_main(self, path: Path) -> bool:
        return path.suffix in _SUFFIXES_WITH_MAIN and bool(_MAIN_FUNCTION.search(self.code(path)))

    def _parts_of(self, start: Path, others: list[Path]) -> list[Path]:
        """Returns `start` and the files that it needs, directly or through each other."""
        candidates = [path for path in others if self._can_be_built_with(start, path)]
        candidates.sort(key=lambda path: path.parent != start.parent)  # its neighbours first
        parts = [start]
        for part in parts:  # the list grows, so each new part is visited too
            undefined = set(re.findall(rb"\w+", self.code(part)))
            for taken in parts:
                undefined -= self._definitions(taken)
            for path in candidates:
                is_name_taken = any(taken.name == path.name for taken in parts)
                if not is_name_taken and self._is_needed(path, part, undefined):
                    parts.append(path)
        return parts

    def _can_be_built_with(self, start: Path, path: Path) -> bool:
        language = self._language(start)
        if path == start or language.family.is_python:  # Python's modules are found by their names
            return False
        if start.suffix == ".java":  # any class may have a `main` of its own
            return path.suffix == ".java"
        other = self._language(path)
        is_same_kind = other.id == language.id or (
            other.family.is_native and language.family.is_native
        )
        return is_same_kind and not self._has_main(path)

    def _is_needed(self, path: Path, user: Path, undefined: set[bytes]) -> bool:
        """Says whether `user` imports the file, or mentions something that it defines."""
        if path.stem in self.imports(user) or undefined & self._definitions(path):
            return True
        is_rust = self._language(path).id == "rust"  # where `mod lib;` names a file
        return is_rust and os.fsencode(path.stem) in undefined

    def _definitions(self, path: Path) -> set[bytes]:
        """Returns the names of the types and functions that a compiled source defines."""
        if path.suffix not in _SUFFIXES_WITH_MAIN:
            return set()
        matches = _DEFINITION.findall(self.code(path))
        return {type_name or function_name for type_name, function_name in matches} - {b"main"}

    def _language(self, path: Path) -> Language:
        language = self._languages.of_file(path.name)
        assert language, "a hand-in's sources all have a language"
        return language
