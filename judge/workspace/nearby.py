"""Finds the tests that belong to a source file, among those of its neighbours."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.names import is_clutter
from judge.model.problem import TestCase
from judge.workspace.discovery import Found, is_input, is_test_file, pair_files, walk
from judge.workspace.editors import EditorFile, editor_files
from judge.workspace.pairing import pair_by_words
from judge.workspace.warnings import listed

_EXECUTABLES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00")
_USUAL_TEST_NAMES = ("test", "sample", "input", "output", "in", "out")


def is_version_of(stem: str, other: str) -> bool:
    """Says whether `other` is named like another solution of the same problem, as `a_brute` is."""
    return other.casefold().startswith(tuple(stem.casefold() + mark for mark in "_-. "))


class Place(NamedTuple):
    """Somewhere that the tests of a source may lie."""

    origin: str
    folder: Path
    paths: list[str]
    prefix: str = ""
    """How the name of a file must start to make it the source's."""
    stored: tuple[TestCase, ...] = ()
    """The tests that are in an editor's file."""
    damage: UsageError | None = None
    is_shared: bool = False
    """Whether other sources have these tests too."""
    editor_file: EditorFile | None = None
    """The editor's store that the tests come from, if any."""

    @property
    def has_tests(self) -> bool:
        is_editors = bool(self.stored or self.damage)
        return is_editors or any(map(is_input, self.paths)) or any(pair_by_words(self.paths))

    @property
    def is_own(self) -> bool:
        return bool(self.prefix and not self.is_shared)

    def found(self) -> Found:
        if self.damage:
            raise self.damage
        if self.stored:
            return Found(self.stored, (), ())
        found = pair_files(self.folder, self.paths, need_answers=False, is_loose=True)
        files = [self.folder / each for each in self.paths]
        return found._replace(links=tuple(each.resolve() for each in files if each.is_symlink()))


class Neighbourhood:
    """The folder of a source. A file there belongs to the source whose stem starts its name."""

    def __init__(self, source: Path, is_source: Callable[[str], object]) -> None:
        self._source = source
        self._stem = source.stem.casefold()
        entries = [each for each in os.scandir(source.parent) if not is_clutter(each.name)]
        files = sorted(each.name for each in entries if os.path.isfile(each))
        sources = {source.name, *filter(is_source, files)}
        self._stems = {os.path.splitext(name)[0].casefold() for name in sources}
        self._files = [name for name in files if name not in sources and not self._is_program(name)]
        self._paired = {path for _, *pair in pair_by_words(self._files) for path in pair}
        # Other files that start with the stem, such as `a.pdf`, are no stray tests.
        self._data = [
            name
            for name in self._files
            if name in self._paired or is_test_file(name) or name.endswith(".txt") or name.isdigit()
        ]
        inputs = {os.path.splitext(name)[0] for name in self._data if is_input(name)} - self._stems
        self._strays = [name for name in self._files if os.path.splitext(name)[0] in inputs]
        # Beside a lone `1.py`, `1.in` and `2.in` are both its tests.
        if self._stem.isdigit() and sum(map(str.isdigit, self._stems)) == 1:
            self._stems.remove(self._stem)
        self._sources = sorted(sources)
        self._editor_files = list(editor_files(source))

    def _is_program(self, name: str) -> bool:
        """Says whether a file that is named like a test, as `a.out` is, came from a compiler."""
        if "." in name and name.casefold().removesuffix(".out") not in (*self._stems, "a"):
            return False
        try:
            with open(self._source.parent / name, "rb") as file:
                return file.read(4) in _EXECUTABLES
        except OSError:
            return False

    def _owners(self, path: str) -> list[str]:
        """Returns the stems that could claim a file, the best last. `ab.in` is not a's."""
        name = path.casefold()
        ends = (
            end
            for end in range(1, len(name))
            if not name[end].isalnum() or (name[end].isdigit() and not name[end - 1].isdigit())
        )
        return [name[:end] for end in ends if name[:end] in self._stems]

    def _own(self, paths: list[str], stem: str) -> list[str]:
        return [path for path in paths if self._owners(path)[-1:] == [stem]]

    def places(self) -> Iterator[Place]:
        """Yields the places that hold tests, in the order of their precedence."""
        return (place for place in self._possible_places() if place.has_tests)

    def for_new_tests(self) -> Place:
        return Place("", self._source.parent, [], f"{self._source.stem}-")

    def _possible_places(self) -> Iterator[Place]:
        here, stem = self._source.parent, self._source.stem
        beside = self.for_new_tests()
        own = self._own(sorted({*self._data, *self._strays}), self._stem)
        yield beside._replace(origin=f"the files {stem}* beside it", paths=own)
        yield from self._in_editor_files(self._editor_files, stem)
        yield from self._in_named_folders(stem)
        namesakes = [name for name in self._sources_named(self._stem) if name != self._source.name]
        for name in namesakes:  # `a.py` beside `a.cpp`
            stores = [e for e in editor_files(here / name) if e not in self._editor_files]
            yield from self._in_editor_files(stores, stem)
        for other in sorted((s for s in self._stems if is_version_of(s, stem)), reverse=True):
            own = self._own(self._data, other)
            yield Place(f"the files {other}* beside it", here, own, f"{other}-")
            for name in self._sources_named(other):
                yield from self._in_editor_files(editor_files(here / name), Path(name).stem)
            for spelling in {Path(name).stem for name in self._sources_named(other)}:
                yield from self._in_named_folders(spelling)
        for name in ("test", "tests", "samples"):
            if name != stem and (here / name).is_dir():
                yield self._in_shared_folder(name)
        yield self._unclaimed()

    def _sources_named(self, stem: str) -> list[str]:
        return [name for name in self._sources if Path(name).stem.casefold() == stem]

    def _in_editor_files(self, stores: Iterable[EditorFile], stem: str) -> Iterator[Place]:
        here = self._source.parent
        for store in stores:
            origin = str(store.path.relative_to(here))
            yield Place(origin, here, [], f"{stem}-", store.tests, store.damage, editor_file=store)

    def _in_named_folders(self, stem: str) -> Iterator[Place]:
        for name in (stem, f"tests/{stem}", f"test/{stem}"):
            folder = self._source.parent / name
            if folder.is_dir():
                yield Place(f"{name}/", folder, sorted(walk(folder)))

    def editor_files_for(self, places: Iterable[Place]) -> list[EditorFile]:
        """Returns the stores whose settings apply: the source's own, or else another version's."""
        borrowed = [place.editor_file for place in places if place.editor_file]
        return self._editor_files or borrowed[:1]

    def _unclaimed(self) -> Place:
        free = [
            name
            for name in self._data
            if not self._owners(name)
            if is_test_file(name) or name in self._paired or "expected" in name
        ]
        if any(name.startswith("expected") for name in free):  # then `output.txt` is the program's
            free = [name for name in free if not name.startswith("out")]
        return Place("the other files beside it", self._source.parent, free)

    def _in_shared_folder(self, name: str) -> Place:
        """Returns the source's own tests there, with those that are named for no source."""
        folder, stem = self._source.parent / name, self._source.stem
        # A folder such as `b/` or `c2/` is a problem's, whether or not its source is written yet.
        paths = [p for p in sorted(walk(folder)) if not re.match(r"[a-zA-Z][0-9]?/", p)]
        free = [p for p in paths if set(self._owners(p)) <= set(_USUAL_TEST_NAMES)]
        if self._stem in _USUAL_TEST_NAMES:
            return Place(f"{name}/", folder, free)
        own = [p for p in self._own(paths, self._stem) if p.casefold().split("/")[0] != self._stem]
        has_own, has_free = (any(map(is_input, each)) for each in (own, free))
        if has_own and not has_free:
            return Place(f"{name}/{stem}*", folder, own, f"{stem}-")
        has_rival = not all(
            is_version_of(self._stem, s) or is_version_of(s, self._stem) or s == self._stem
            for s in self._stems
        )
        prefix = f"{stem}-" if has_own or has_rival else ""
        return Place(f"{name}/", folder, sorted({*own, *free}), prefix, is_shared=True)

    def warnings(
        self, passed_over: list[Place], inputs: Callable[[bytes], object]
    ) -> Iterator[str]:
        """Yields what may have been meant for this source, and is not used.

        `inputs` says whether a test with some input is among those that are used.
        """
        source = self._source.name
        for place in passed_over:
            if place.damage:
                yield str(place.damage)
            elif not (
                place.stored
                and all(inputs(t.input) for t in place.stored if isinstance(t.input, bytes))
            ):
                names = listed([n for n in place.paths if is_input(n)] or place.paths, 3) or "all"
                yield f"{source}: not used, from {place.origin}: {names}"
        taken = [n for n in self._files if is_input(n) and self._stem in self._owners(n)[:-1]]
        if taken:
            yield f"{source}: not used, as they fit another source better: {listed(taken, 3)}"
