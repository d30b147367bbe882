"""Chooses, among a student's files, the program that answers each problem."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.classroom.handin import HandIn
from judge.classroom.names import squeezed
from judge.languages.language import Languages
from judge.languages.named_files import imported_names, included_names
from judge.model.names import folded
from judge.workspace import text

_MAIN = rb"\b[mM]ain\s*\("
_NEEDS_MAIN = (".c", ".cc", ".cpp", ".cxx", ".java", ".kt", ".cs", ".go", ".rs", ".d")
_DEFINED = (
    rb"(?m)\b(?:class|interface|enum|record|object)\s+(\w+)"
    rb"|^\w[^\n;(){}=]*?\b(\w+)\s*\([^;{}]*\)[\s\w]*\{"
)
_BY_THE_WAY = re.compile(
    r"(?i)(^|/)((build|out|bin|obj|target|dist|debug|release|tests?)/|test_|setup\.py|__init__\.py)"
    r"|(_test|tests?)\.\w+$"
)
_COPY_MARK = r"(?i)( ?\(\d+\)|-\d{1,2}| - copy| copy)$"


class Submission(NamedTuple):
    student: str
    problem: str
    path: Path | None
    reason: str = ""
    """Why there is nothing to judge."""
    folder: Path | None = None
    """The student's own folder, from which the files that the program names may come."""
    name: str = ""
    guess: str = ""
    """How the program was chosen, if another could have been meant."""
    is_lost: bool = False
    """Whether the program may be in what could not be read, so that there is no mark."""
    is_ambiguous: bool = False
    """Whether several files could be the program, so that none was judged."""


def _listed(paths: Iterable[Path]) -> str:
    shown = list(paths)[:6]
    depth = 1 if len({path.name for path in shown}) == len(shown) else 2
    return ", ".join("/".join(path.parts[-depth:]) for path in shown)


def _named_like(problem: str, paths: list[Path]) -> list[Path]:
    """For `two-sum`, returns files such as `TwoSum.py` or, failing that, `my two-sum.py`."""
    respelled = [path for path in paths if squeezed(path.stem) == squeezed(problem)]
    if respelled or len(problem) == 1:
        return respelled
    word = rf"(?<![^\W_]){re.escape(folded(problem))}(?![^\W_])"
    return [path for path in paths if re.search(word, folded(path.stem))]


def _copies_of(problem: str, paths: list[Path]) -> list[Path]:
    """For `two-sum`, returns files such as `two-sum (1).py`."""
    return [path for path in paths if re.sub(_COPY_MARK, "", folded(path.stem)) == folded(problem)]


def _preferred(problem: str, starts: list[Path], similar: list[Path]) -> list[Path]:
    """Returns the files that the first applicable rule picks, or all of them."""
    rules: list[Callable[[Path], bool]] = [
        lambda path: folded(path.stem) == folded(problem),
        lambda path: path in similar,
        lambda path: path.stem.lower() in ("main", "__main__"),
    ]
    for rule in rules:
        if picked := list(filter(rule, starts)):
            return picked
    return starts


class Chooser:
    def __init__(self, handin: HandIn, ids: Collection[str], languages: Languages) -> None:
        """Takes the ids of all problems, since a file named for one answers no other."""
        self._handin = handin
        self._ids = set(map(folded, ids))
        self._languages = languages
        self._code = cache(lambda name: text.clean((handin.folder / name).read_bytes()))
        self._restore_names()

    def _restore_names(self) -> None:
        """Undoes the `-1` or ` (1)` that a platform or a browser adds to a name it has seen."""
        handin = self._handin
        is_marked = any(re.search(_COPY_MARK, p.stem) for p in handin.sources + handin.headers)
        used = {n for p in handin.sources + handin.headers if is_marked for n in self._used_by(p)}
        meant = set(map(squeezed, (*self._ids, *used)))
        for files in (handin.sources, handin.headers):
            plain = [path.with_stem(re.sub(_COPY_MARK, "", path.stem) or "_") for path in files]
            for place, (old, new) in enumerate(zip(files[:], plain, strict=True)):
                is_meant = squeezed(old.stem) in meant or any(
                    each.startswith(f"{folded(new.stem)}-") for each in self._ids
                )
                if plain.count(new) == 1 and not (is_meant or (handin.folder / new).exists()):
                    (handin.folder / old).rename(handin.folder / new)
                    files[place] = new

    def _owner(self, path: Path) -> str:
        """Returns the problem that a file, or a folder around it, is named for."""
        names = (*(folded(each) for each in path.parts[:-1]), folded(path.stem))
        return next((name for name in names if name in self._ids), "")

    def choose(self, student: str, problem: str, takes_any: bool) -> Submission:
        """With `takes_any`, a program need not be named for the problem."""
        sources = self._handin.sources
        named = [path for path in sources if self._owner(path) == folded(problem)]
        unclaimed = [path for path in sources if not self._owner(path)]
        similar = _named_like(problem, unclaimed)
        fallback = unclaimed if takes_any else similar
        candidates = named or fallback
        chosen = _preferred(problem, self._starts(candidates), similar)
        if len(chosen) != 1:
            return self._without_program(student, problem, chosen, takes_any)

        start = chosen[0]
        versions = self._starts([*{*candidates, *fallback, *_copies_of(problem, unclaimed)}])
        guess = ""
        if len(versions) > 1:
            guess = f"{'/'.join(start.parts[-2:])} was taken, of {_listed(versions)}"
        elif not (named or takes_any):
            guess = f"{start.name} was taken for it"
        home = next((p.name for p in start.parents if folded(p.name) == folded(problem)), "")
        others = candidates + [path for path in unclaimed if path not in candidates]
        path = self._with_its_parts(start, others)
        name = home or start.name
        return Submission(student, problem, path, "", self._handin.folder, name, guess)

    def _without_program(
        self, student: str, problem: str, chosen: list[Path], takes_any: bool
    ) -> Submission:
        """Says why nothing is judged, when no file or several were `chosen`."""
        handin, nothing = self._handin, Submission(student, problem, None)
        not_code = [p for p in handin.others if self._owner(p) == folded(problem) or takes_any]
        if chosen:
            reason = f"several candidate files: {_listed(chosen)}"
        elif not_code:
            reason = f"unknown language: {_listed(not_code)}"
        else:
            found = _listed(handin.sources + handin.others)
            reason = f"no file for {problem}; found {found}" if found else f"no file for {problem}"
        if handin.is_damaged and not chosen:
            return nothing._replace(reason="; ".join(handin.troubles[:3]), is_lost=True)
        reason = "; ".join([reason, *handin.troubles[:3]])
        return nothing._replace(reason=reason, is_ambiguous=bool(chosen))

    def _starts(self, pool: list[Path]) -> list[Path]:
        """Returns the files that could be started, less copies and less those that others use."""
        pool = [
            p for p in pool if not _BY_THE_WAY.search(str(p)) or self._owner(Path(p.name))
        ] or pool
        pool = [path for path in pool if self._code(path).strip()] or pool
        pool = list(
            {
                (p.suffix, self._code(p)): p for p in sorted(pool, key=lambda p: -len(str(p)))
            }.values()
        )
        if len(pool) < 2:
            return pool
        used = {name for path in pool for name in self._used_by(path) - {path.stem}}
        starts = [
            path
            for path in pool
            if (
                re.search(_MAIN, self._code(path))
                if path.suffix in _NEEDS_MAIN
                else path.stem not in used
            )
        ]
        return sorted(starts or pool)

    def _used_by(self, path: Path) -> set[str]:
        code = self._code(path)
        if path.suffix == ".py":
            return {part for name in imported_names(code) for part in name.split(".")}
        quoted = re.findall(rb"""(?:require\w*|from|import)\W{1,3}["']([^"'\n]+)""", code)
        return {Path(name).stem for name in (*map(os.fsdecode, quoted), *included_names(code))}

    def _with_its_parts(self, start: Path, others: list[Path]) -> Path:
        """Returns the file or, if other sources must be built with it, a folder of just those."""
        folder, kind = self._handin.folder, self._kind(start)
        spare = [p for p in others if p != start and self._kind(p) == kind and kind != "python"]
        spare = [
            p
            for p in spare
            if not (p.suffix in _NEEDS_MAIN and kind != "jvm" and re.search(_MAIN, self._code(p)))
        ]
        parts = [start]
        for part in parts:
            words = set(re.findall(rb"\w+", self._code(part)))
            words -= {name for each in parts for name in self._defined_in(each)}
            for path in sorted(spare, key=lambda p: p.parent != start.parent):
                is_new = all(each.name != path.name for each in parts)
                is_named = path.stem in self._used_by(part) or (
                    kind == "rust" and os.fsencode(path.stem) in words
                )
                if is_new and (is_named or words & self._defined_in(path)):
                    parts.append(path)
        if len(parts) == 1:
            return folder / start
        parts += self._handin.headers if kind == "c" else ()
        top = Path(os.path.commonpath([each.parent for each in parts]))
        program = Path(tempfile.mkdtemp(dir=folder), start.stem)  # a folder starts at its namesake
        for part in parts:
            (program / part.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / part, program / part.relative_to(top))
        return program

    def _kind(self, path: Path) -> str:
        language = self._languages.of_file(path.name)
        assert language
        is_family = language.family.is_native or language.family.is_python or path.suffix == ".java"
        return language.family.kind if is_family else language.id

    def _defined_in(self, path: Path) -> set[bytes]:
        found = re.findall(_DEFINED, self._code(path)) if path.suffix in _NEEDS_MAIN else []
        return {kind or function for kind, function in found} - {b"main"}
