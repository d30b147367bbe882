"""Finds the tests that belong to a source file, among those of its neighbours.

A contestant's folder holds many sources and their tests, side by side. A file belongs to the source
with the longest stem that starts its name: beside `a.py` and `a2.py`, `a-1.in` is a's and `a2-1.in`
is a2's. `Neighbourhood.places` lists everywhere that a source has tests, the best first.
docs/contest.md describes that order under "Where a file's tests are".
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.names import is_clutter
from judge.model.problem import TestCase
from judge.workspace.discovery import FoundTests, is_input, is_test_file, pair_files, walk
from judge.workspace.editors import EditorFile, editor_files
from judge.workspace.pairing import pair_by_words
from judge.workspace.warnings import listed

# The first four bytes of a program for Linux, for macOS (two kinds) and for Windows.
_EXECUTABLE_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00")
_SHARED_FOLDERS = ("test", "tests", "samples")
_USUAL_TEST_NAMES = {"test", "sample", "input", "output", "in", "out"}
"""A source may be called `test.py`, but that does not make `tests/test1.in` its own."""
_PROBLEM_FOLDER = r"[a-zA-Z][0-9]?/"
"""A folder such as `b/` or `c2/` is a problem's, whether or not its source is written yet."""


def is_version_of(stem: str, other: str) -> bool:
    """Says whether `other` is named like another solution of the same problem, as `a_brute` is."""
    return other.casefold().startswith(tuple(stem.casefold() + mark for mark in "_-. "))


class NearbyTests(NamedTuple):
    """One place where the tests of a source may lie: some files, or an editor's store."""

    origin: str
    """A phrase that names the place for the user."""
    folder: Path
    paths: list[str]
    prefix: str = ""
    """How the name of a file must start to make it the source's."""
    is_shared: bool = False
    """Whether other sources have these tests too."""
    editor_file: EditorFile | None = None

    @property
    def stored(self) -> tuple[TestCase, ...]:
        """Returns the tests that are in the editor's file."""
        return self.editor_file.tests if self.editor_file else ()

    @property
    def damage(self) -> UsageError | None:
        """Returns the reason why the editor's file could not be read."""
        return self.editor_file.damage if self.editor_file else None

    @property
    def has_tests(self) -> bool:
        if self.stored or self.damage:
            return True
        return any(map(is_input, self.paths)) or any(pair_by_words(self.paths))

    @property
    def is_own(self) -> bool:
        """Says whether its tests are named for one source."""
        return bool(self.prefix) and not self.is_shared

    def found(self) -> FoundTests:
        """Returns its tests. Raises UsageError if they are damaged or ambiguous."""
        if self.damage:
            raise self.damage
        if self.stored:
            return FoundTests(self.stored)
        found = pair_files(self.folder, self.paths, need_answers=False, is_loose=True)
        files = [self.folder / path for path in self.paths]
        return found._replace(links=tuple(file.resolve() for file in files if file.is_symlink()))


class Neighbourhood:
    """The folder of a source, sorted into sources and other files. Stems are kept in lower case."""

    def __init__(self, source: Path, is_source: Callable[[str], object]) -> None:
        self._source = source
        self._folder = source.parent
        self._stem = source.stem.casefold()
        names = _plain_files(self._folder)
        sources = {source.name, *filter(is_source, names)}
        self._sources = sorted(sources)
        self._stems = {os.path.splitext(name)[0].casefold() for name in sources}

        self._files = [name for name in names if name not in sources and not self._is_program(name)]
        self._paired = _paired_files(self._files)
        self._data = list(filter(self._is_data, self._files))
        self._beside_inputs = self._files_named_like_inputs()

        # Beside a lone `1.py`, `1.in` and `2.in` are both its tests.
        if [stem for stem in self._stems if stem.isdigit()] == [self._stem]:
            self._stems.remove(self._stem)
        self._editor_files = list(editor_files(source))

    def _is_program(self, name: str) -> bool:
        """Says whether a file that is named like a test, as `a.out` is, came from a compiler."""
        if "." in name and name.casefold().removesuffix(".out") not in (*self._stems, "a"):
            return False
        try:
            with open(self._folder / name, "rb") as file:
                return file.read(4) in _EXECUTABLE_MARKS
        except OSError:
            return False

    def _is_data(self, name: str) -> bool:
        """Says whether a file may be part of a test, as `a.txt` may and `a.pdf` may not."""
        return name in self._paired or is_test_file(name) or name.endswith(".txt") or name.isdigit()

    def _files_named_like_inputs(self) -> list[str]:
        """Returns the files such as `a1.oot` beside `a1.in`, which may be misnamed answers."""
        stems = {os.path.splitext(name)[0] for name in self._data if is_input(name)} - self._stems
        return [name for name in self._files if os.path.splitext(name)[0] in stems]

    def _owners(self, path: str) -> list[str]:
        """Returns the stems that could claim a file, the best last. `ab.in` is not a's."""
        name = path.casefold()
        starts = [name[:end] for end in range(1, len(name)) if _ends_word(name, end)]
        return [start for start in starts if start in self._stems]

    def _owned_by(self, stem: str, paths: list[str]) -> list[str]:
        return [path for path in paths if self._owners(path)[-1:] == [stem]]

    def _sources_named(self, stem: str) -> list[str]:
        return [name for name in self._sources if Path(name).stem.casefold() == stem]

    def places(self) -> list[NearbyTests]:
        """Returns the places that hold tests, in the order of their precedence."""
        possible = [
            self._own_files(),
            *self._in_editor_files(self._editor_files, self._source.stem),
            *self._in_named_folders(self._source.stem),
            *self._of_namesakes(),
            *self._of_first_versions(),
            *self._in_shared_folders(),
            self._unclaimed_files(),
        ]
        return [place for place in possible if place.has_tests]

    def for_new_tests(self) -> NearbyTests:
        """Returns the empty place that a source's first test goes to."""
        return NearbyTests("", self._folder, [], prefix=f"{self._source.stem}-")

    def _own_files(self) -> NearbyTests:
        stem = self._source.stem
        paths = self._owned_by(self._stem, sorted({*self._data, *self._beside_inputs}))
        return NearbyTests(f"the files {stem}* beside it", self._folder, paths, prefix=f"{stem}-")

    def _in_editor_files(self, files: Iterable[EditorFile], stem: str) -> Iterator[NearbyTests]:
        for file in files:
            origin = str(file.path.relative_to(self._folder))
            yield NearbyTests(origin, self._folder, [], prefix=f"{stem}-", editor_file=file)

    def _in_named_folders(self, stem: str) -> Iterator[NearbyTests]:
        for name in (stem, f"tests/{stem}", f"test/{stem}"):
            folder = self._folder / name
            if folder.is_dir():
                yield NearbyTests(f"{name}/", folder, sorted(walk(folder)))

    def _of_namesakes(self) -> Iterator[NearbyTests]:
        """Yields, for `a.py`, what an editor has stored for `a.cpp`."""
        for name in self._sources_named(self._stem):
            if name != self._source.name:
                files = editor_files(self._folder / name)
                further = [file for file in files if file not in self._editor_files]
                yield from self._in_editor_files(further, self._source.stem)

    def _of_first_versions(self) -> Iterator[NearbyTests]:
        """Yields, for `a_brute.py`, the places that `a.cpp` has. A longer stem comes first."""
        stems = [stem for stem in self._stems if is_version_of(stem, self._stem)]
        for stem in sorted(stems, reverse=True):
            paths = self._owned_by(stem, self._data)
            yield NearbyTests(f"the files {stem}* beside it", self._folder, paths, f"{stem}-")
            sources = [self._folder / name for name in self._sources_named(stem)]
            for source in sources:
                yield from self._in_editor_files(editor_files(source), source.stem)
            for spelling in dict.fromkeys(source.stem for source in sources):
                yield from self._in_named_folders(spelling)

    def _in_shared_folders(self) -> Iterator[NearbyTests]:
        for name in _SHARED_FOLDERS:
            if name != self._source.stem and (self._folder / name).is_dir():
                yield self._in_shared_folder(name)

    def _in_shared_folder(self, name: str) -> NearbyTests:
        """Returns the source's own tests there, with those that are named for no source."""
        folder = self._folder / name
        paths = [path for path in sorted(walk(folder)) if not re.match(_PROBLEM_FOLDER, path)]
        unclaimed = [path for path in paths if _USUAL_TEST_NAMES.issuperset(self._owners(path))]
        if self._stem in _USUAL_TEST_NAMES:
            return NearbyTests(f"{name}/", folder, unclaimed)

        own = self._owned_outside_named_folder(paths)
        has_own = any(map(is_input, own))
        stem = self._source.stem
        if has_own and not any(map(is_input, unclaimed)):
            return NearbyTests(f"{name}/{stem}*", folder, own, prefix=f"{stem}-")
        prefix = f"{stem}-" if has_own or self._has_other_problems() else ""
        return NearbyTests(f"{name}/", folder, sorted({*own, *unclaimed}), prefix, is_shared=True)

    def _owned_outside_named_folder(self, paths: list[str]) -> list[str]:
        """Returns the source's paths less `STEM/...`, since that folder is a place of its own."""
        owned = self._owned_by(self._stem, paths)
        return [path for path in owned if path.casefold().partition("/")[0] != self._stem]

    def _has_other_problems(self) -> bool:
        """Says whether a source lies here that is no version of this one, nor the reverse."""
        return any(
            not is_version_of(self._stem, other) and not is_version_of(other, self._stem)
            for other in self._stems - {self._stem}
        )

    def _unclaimed_files(self) -> NearbyTests:
        names = [name for name in self._data if self._is_unclaimed_test_file(name)]
        if any(name.startswith("expected") for name in names):  # `output.txt` is the program's
            names = [name for name in names if not name.startswith("out")]
        return NearbyTests("the other files beside it", self._folder, names)

    def _is_unclaimed_test_file(self, name: str) -> bool:
        if self._owners(name):
            return False
        return is_test_file(name) or name in self._paired or "expected" in name

    def editor_files_for(self, places: Iterable[NearbyTests]) -> list[EditorFile]:
        """Returns the stores whose settings apply: the source's own, or else another version's."""
        borrowed = [place.editor_file for place in places if place.editor_file]
        return self._editor_files or borrowed[:1]

    def warnings(
        self, passed_over: list[NearbyTests], is_used: Callable[[bytes], object]
    ) -> Iterator[str]:
        """Yields what may have been meant for this source, and is not used.

        `is_used` says whether a test with some input is among those that are used.
        """
        source = self._source.name
        for place in passed_over:
            if place.damage:
                yield str(place.damage)
            elif not _is_only_a_copy(place, is_used):
                names = list(filter(is_input, place.paths)) or place.paths
                yield f"{source}: not used, from {place.origin}: {listed(names, 3) or 'all'}"
        outbid = [name for name in self._files if is_input(name) and self._is_outbid_for(name)]
        if outbid:
            yield f"{source}: not used, as they fit another source better: {listed(outbid, 3)}"

    def _is_outbid_for(self, name: str) -> bool:
        """Says whether this source could claim a file, but one with a longer stem does."""
        return self._stem in self._owners(name)[:-1]


def _plain_files(folder: Path) -> list[str]:
    entries = [entry for entry in os.scandir(folder) if not is_clutter(entry.name)]
    return sorted(entry.name for entry in entries if os.path.isfile(entry))


def _paired_files(names: list[str]) -> set[str]:
    return {path for pair in pair_by_words(names) for path in (pair.input, pair.answer)}


def _ends_word(name: str, position: int) -> bool:
    """Says whether a sign, or the first digit of a number, stands at this position."""
    if name[position].isdigit():
        return not name[position - 1].isdigit()
    return not name[position].isalnum()


def _is_only_a_copy(place: NearbyTests, is_used: Callable[[bytes], object]) -> bool:
    """Says whether a place is an editor's store whose tests are all used from elsewhere."""
    inputs = [test.input for test in place.stored if isinstance(test.input, bytes)]
    return bool(inputs) and all(map(is_used, inputs))
