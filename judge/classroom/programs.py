"""Chooses, among a student's files, the program that answers each problem.

A file or folder that is named after a problem answers only that one. Among the candidates that
could be started, the first of these rules that fits any decides. For the problem `two-sum`:

1. It is named after the problem: `two-sum.py`.
2. It defines the function that the problem asks for, or its name is similar: `TwoSum.py` or,
   failing that, `my two-sum.py`.
3. It is called `main`.
4. It is the only one.

If several files remain, or the chosen one has a different copy such as `two-sum (1).py`, none is
judged.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from judge.classroom.handin import HandIn
from judge.classroom.names import squeezed
from judge.classroom.platforms import TYPED_TEXT
from judge.classroom.source_files import SourceFiles
from judge.languages.language import Languages
from judge.languages.named_files import Scope
from judge.model.names import folded
from judge.model.programs import Solution

_BUILD_OR_TEST_FILE = re.compile(
    r"(?i)(^|/)((build|out|bin|obj|target|dist|debug|release|tests?)/|test_|setup\.py|__init__\.py)"
    r"|(_test|tests?)\.\w+$"
)
_COPY_MARK = re.compile(r"(?i)( ?\(\d+\)|-\d{1,2}| - copy| copy)$")
"""What a platform, a browser or a file manager adds to a name that it has seen before."""
_MOST_FILES_NAMED = 6
_MOST_TROUBLES_NAMED = 3


class Absence(Enum):
    """Why a student has no program to judge. Only the first deserves a zero."""

    NOT_HANDED_IN = auto()
    UNREADABLE = auto()
    """The program may be in something that is damaged, or is in a hand-in without an owner."""
    OTHER_FORM = auto()
    """The program may be in a form that is not read, such as typed text."""
    AMBIGUOUS = auto()
    """Several files could be the program."""


class ChosenProgram(NamedTuple):
    """The program that a student handed in for a problem."""

    solution: Solution
    scope: Scope
    """The student's own folder, from which the files that the program names may come."""
    guess: str = ""
    """How it was chosen, if another file could have been meant."""


class NoProgram(NamedTuple):
    """Why there is nothing to judge for a student and a problem."""

    absence: Absence
    message: str


class StudentSubmission(NamedTuple):
    """One student's answer to one problem."""

    student: str
    problem_id: str
    program: ChosenProgram | NoProgram


class ProgramChooser:
    """Chooses programs from one hand-in."""

    def __init__(
        self, handin: HandIn, problem_ids: Collection[str], languages: Languages, *, takes_any: bool
    ) -> None:
        """Takes the ids of all the workspace's problems, graded or not.

        With `takes_any`, a program need not be named after its problem.
        """
        self._handin = handin
        self._problem_ids = set(map(folded, problem_ids))
        self._languages = languages
        self._takes_any = takes_any
        self._files = SourceFiles(handin, languages)
        self._remove_copy_marks()

    def choose(self, problem_id: str, function: str = "") -> ChosenProgram | NoProgram:
        """Returns the program for a problem. `function` is the one that it asks for, if any."""
        problem = folded(problem_id)
        named = [path for path in self._handin.sources if self._problem_of(path) == problem]
        unclaimed = [path for path in self._handin.sources if not self._problem_of(path)]
        similar = _named_like(problem, unclaimed)
        defining = self._defining(function, unclaimed)
        fallback = defining or (unclaimed if self._takes_any else similar)
        candidates = named or fallback
        chosen = _preferred(problem, self._entry_points(candidates), similar)
        if not chosen:
            return self._no_candidate(problem_id)
        if len(chosen) > 1:
            return self._ambiguous(chosen)

        [start] = chosen
        copies = _copies_of(start, unclaimed)
        versions = self._entry_points(sorted({*candidates, *fallback, *copies}))
        if _copies_of(start, versions):
            return self._ambiguous(versions)
        guess = self._describe_guess(start, versions, is_named=bool(named or defining))
        path = self._files.program_starting_at(start, list(dict.fromkeys(candidates + unclaimed)))
        solution = Solution(_program_name(start, problem), path)
        return ChosenProgram(solution, Scope((self._handin.folder,)), guess)

    def _defining(self, function: str, paths: list[Path]) -> list[Path]:
        """Returns the files that define a function. One file may so answer several problems."""
        if not function:
            return []
        definition = re.compile(rb"(?m)^[ \t]*def +%s *\(" % re.escape(function.encode()))
        return [path for path in paths if definition.search(self._files.code(path))]

    def _describe_guess(self, start: Path, versions: list[Path], *, is_named: bool) -> str:
        if len(versions) > 1:
            return f"{_with_parent(start)} was taken, of {_listed(versions)}"
        if not (is_named or self._takes_any):
            return f"{start.name} was taken for it"
        return ""

    def _problem_of(self, path: Path) -> str:
        """Returns the problem that a folder around the file, or else the file, is named after."""
        for name in (*path.parent.parts, path.stem):
            if folded(name) in self._problem_ids:
                return folded(name)
        return ""

    def _entry_points(self, paths: list[Path]) -> list[Path]:
        """Returns the files that could be started. Tests, builds and notebooks come last."""
        paths = [path for path in paths if path not in self._handin.from_notebooks] or paths
        proper = [
            path
            for path in paths
            if folded(path.stem) in self._problem_ids or not _BUILD_OR_TEST_FILE.search(str(path))
        ]
        return self._files.entry_points(proper or paths)

    def _ambiguous(self, paths: list[Path]) -> NoProgram:
        message = self._with_troubles(f"several candidate files: {_listed(paths)}")
        return NoProgram(Absence.AMBIGUOUS, message)

    def _no_candidate(self, problem_id: str) -> NoProgram:
        handin = self._handin
        if handin.is_damaged:
            return NoProgram(Absence.UNREADABLE, "; ".join(handin.troubles[:_MOST_TROUBLES_NAMED]))
        not_code = [path for path in handin.others if self._may_answer(path, folded(problem_id))]
        if not_code:
            message = self._with_troubles(f"unknown language: {_listed(not_code)}")
            if any(map(self._may_hold_program, not_code)):
                return NoProgram(Absence.OTHER_FORM, message)
            return NoProgram(Absence.NOT_HANDED_IN, message)
        message = f"no file for {problem_id}"
        if handin.sources or handin.others:
            message += f"; found {_listed(handin.sources + handin.others)}"
        return NoProgram(Absence.NOT_HANDED_IN, self._with_troubles(message))

    def _may_answer(self, path: Path, problem: str) -> bool:
        """Says whether a file that is not code may be meant for the problem, as `p.py.txt` is."""
        if self._takes_any or TYPED_TEXT in path.parts:
            return True
        return problem in (self._problem_of(path), self._problem_of(path.with_suffix("")))

    def _may_hold_program(self, path: Path) -> bool:
        """Says whether a file is typed text, or a source with a second extension."""
        if TYPED_TEXT in path.parts:
            return True
        return self._languages.of_file(path.stem) is not None

    def _with_troubles(self, message: str) -> str:
        return "; ".join([message, *self._handin.troubles[:_MOST_TROUBLES_NAMED]])

    def _remove_copy_marks(self) -> None:
        """Renames `maths-1.py` to `maths.py`, so that `import maths` finds it again."""
        handin = self._handin
        files = handin.sources + handin.headers
        if not any(_COPY_MARK.search(path.stem) for path in files):
            return
        imported = {name for path in files for name in self._files.imports(path)}
        names_in_use = set(map(squeezed, self._problem_ids | imported))
        unmarked_counts = Counter(map(_without_copy_mark, files))
        for paths in (handin.sources, handin.headers):
            for index, path in enumerate(paths):
                unmarked = _without_copy_mark(path)
                is_free = unmarked_counts[unmarked] == 1 and not (handin.folder / unmarked).exists()
                if is_free and not self._is_mark_meant(path, names_in_use):
                    (handin.folder / path).rename(handin.folder / unmarked)
                    paths[index] = unmarked

    def _is_mark_meant(self, path: Path, names_in_use: set[str]) -> bool:
        """Says whether the `-1` of `lab-1.h` is part of its name: in an import, or in problems'."""
        if squeezed(path.stem) in names_in_use:
            return True
        series = f"{folded(_without_copy_mark(path).stem)}-"
        return any(problem.startswith(series) for problem in self._problem_ids)


def _named_like(problem: str, paths: list[Path]) -> list[Path]:
    """For `two-sum`, returns files such as `TwoSum.py` or, failing that, `my two-sum.py`."""
    respelled = [path for path in paths if squeezed(path.stem) == squeezed(problem)]
    if respelled or len(problem) == 1:  # a single letter is a word in too many names
        return respelled
    whole_word = rf"(?<![^\W_]){re.escape(problem)}(?![^\W_])"
    return [path for path in paths if re.search(whole_word, folded(path.stem))]


def _preferred(problem: str, paths: list[Path], similar: list[Path]) -> list[Path]:
    """Returns the files that the first applicable rule picks, or all of them."""
    rules: list[Callable[[Path], bool]] = [
        lambda path: folded(path.stem) == problem,
        lambda path: path in similar,
        lambda path: path.stem.lower() in ("main", "__main__"),
    ]
    for rule in rules:
        picked = [path for path in paths if rule(path)]
        if picked:
            return picked
    return paths


def _without_copy_mark(path: Path) -> Path:
    return path.with_stem(_COPY_MARK.sub("", path.stem) or "_")


def _copies_of(original: Path, paths: list[Path]) -> list[Path]:
    """For `two-sum.py`, returns files such as `two-sum (1).py`."""
    marked = [path for path in paths if path != original and _COPY_MARK.search(path.stem)]
    stem = folded(original.stem)
    return [path for path in marked if folded(_without_copy_mark(path).stem) == stem]


def _program_name(start: Path, problem: str) -> str:
    """Returns the name of a surrounding folder that is named after the problem, or the file's."""
    for folder in start.parents:
        if folded(folder.name) == problem:
            return folder.name
    return start.name


def _with_parent(path: Path) -> str:
    return str(Path(path.parent.name, path.name))


def _listed(paths: Iterable[Path]) -> str:
    """Names the first few files, with their folders if that is needed to tell them apart."""
    shown = list(paths)[:_MOST_FILES_NAMED]
    names = [path.name for path in shown]
    if len(set(names)) < len(names):
        names = [_with_parent(path) for path in shown]
    return ", ".join(names)
