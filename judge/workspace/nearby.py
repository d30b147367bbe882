"""Finds the tests that belong to a source file, among those of its neighbours."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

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
    """How the names of the files start, if that is what makes them the source's."""
    stored: tuple[TestCase, ...] = ()
    """The tests that are in an editor's file."""

    @property
    def has_tests(self) -> bool:
        return bool(self.stored) or any(map(is_input, self.paths)) or any(pair_by_words(self.paths))

    def found(self) -> Found:
        if self.stored:
            return Found(self.stored, (), ())
        found = pair_files(self.folder, self.paths, need_answers=False, all_inputs=True)
        files = [self.folder / each for each in self.paths]
        return found._replace(links=tuple(each.resolve() for each in files if each.is_symlink()))


class Neighbourhood:
    """The folder of a source. A file there belongs to the source whose stem starts its name."""

    def __init__(self, source: Path, is_source: Callable[[str], object]) -> None:
        self._source = source
        self._stem = source.stem.casefold()
        entries = [each for each in os.scandir(source.parent) if not is_clutter(each.name)]
        files = sorted(each.name for each in entries if each.is_file())
        sources = {source.name, *filter(is_source, files)}
        self._stems = {os.path.splitext(name)[0].casefold() for name in sources}
        self._files = [name for name in files if name not in sources and not self._is_program(name)]
        self.editor_files: list[EditorFile] = list(editor_files(source))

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
        # Other files that start with the stem, such as `a.pdf`, are no stray tests.
        data = [name for name in self._files if is_test_file(name) or name.endswith(".txt")]
        paired = {path for _, *pair in pair_by_words(self._files) for path in pair}
        data = sorted(paired.union(data, (n for n in self._files if n.isdigit())))
        inputs = {os.path.splitext(name)[0] for name in data if is_input(name)} - self._stems
        strays = [name for name in self._files if os.path.splitext(name)[0] in inputs]
        # Beside a lone `1.py`, `1.in` and `2.in` are both its tests.
        if stem.isdigit() and sum(map(str.isdigit, self._stems)) == 1:
            self._stems.remove(stem)
        own = self._own(sorted({*data, *strays}), self._stem)
        yield beside._replace(origin=f"the files {stem}* beside it", paths=own)
        for each in self.editor_files:
            yield beside._replace(origin=str(each.path.relative_to(here)), stored=each.tests)
        for name in dict.fromkeys((stem, f"tests/{stem}", f"test/{stem}")):
            if (here / name).is_dir():
                yield self._in_folder(name, is_shared=False)
        for other in sorted(
            (each for each in self._stems if is_version_of(each, stem)), reverse=True
        ):
            yield Place(f"the files {other}* beside it", here, self._own(data, other), f"{other}-")
        for name in ("test", "tests", "samples"):
            if name != stem and (here / name).is_dir():
                yield self._in_folder(name, is_shared=True)
        free = [
            n
            for n in data
            if not self._owners(n) and (is_test_file(n) or n in paired or "expected" in n)
        ]
        if any(name.startswith("expected") for name in free):  # then `output.txt` is the program's
            free = [name for name in free if not name.startswith("out")]
        yield Place("the other files beside it", here, free)

    def _in_folder(self, name: str, is_shared: bool) -> Place:
        folder = self._source.parent / name
        place = Place(f"{name}/", folder, sorted(walk(folder)))
        if not is_shared:
            return place
        own = [
            path
            for path in self._own(place.paths, self._stem)
            if not path.casefold().startswith(f"{self._stem}/")
        ]
        if self._stem not in _USUAL_TEST_NAMES and any(map(is_input, own)):
            stem = self._source.stem
            return Place(f"{name}/{stem}*", folder, own, f"{stem}-")
        free = (p for p in place.paths if set(self._owners(p)) <= set(_USUAL_TEST_NAMES))
        return place._replace(paths=list(free))

    def warnings(
        self, passed_over: list[Place], inputs: Callable[[bytes], object]
    ) -> Iterator[str]:
        """Yields what may have been meant for this source, and is not used.

        `inputs` says whether a test with some input is among those that are used.
        """
        source = self._source.name
        for place in passed_over:
            if not (
                place.stored
                and all(inputs(t.input) for t in place.stored if isinstance(t.input, bytes))
            ):
                names = listed([n for n in place.paths if is_input(n)] or place.paths, 3) or "all"
                yield f"{source}: not used, from {place.origin}: {names}"
        taken = [n for n in self._files if is_input(n) and self._stem in self._owners(n)[:-1]]
        if taken:
            yield f"{source}: not used, as they fit another source better: {listed(taken, 3)}"
