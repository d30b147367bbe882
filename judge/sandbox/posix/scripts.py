"""The folders in which a box keeps Python programs.

A fork server is tied to one path, so each program in turn is copied there. Programs that take
turns, as a solution and the reference do in a stress test, each get a folder of their own.
"""

import os
from collections import deque
from pathlib import Path

from judge.sandbox.launcher import folders

_MOST_PLACES = 4
_ONE_SCRIPT = {"main.py", "main.pyc"}


class ScriptPlaces:
    def __init__(self, parent: str, protected: bool) -> None:
        """Unless it is `protected`, a program may have changed its own copy."""
        self.generation = 0
        """Changes when a folder is made anew, which a Landlock rule does not follow."""
        self._parent = parent
        self._protected = protected
        self._places: dict[Path, str] = {}  # the most recently used comes last
        self._displaced: deque[Path] = deque(maxlen=2 * _MOST_PLACES)

    def place(self, program: Path) -> str:
        """Copies the program, and returns the folder that now holds it."""
        place = self._places.pop(program, None)
        if place is None:
            place = self._free_place(returning=program in self._displaced)
            self._fill(place, program)
        elif not self._protected:
            self._fill(place, program)
        self._places[program] = place
        return place

    def _free_place(self, returning: bool) -> str:
        if not self._places or (returning and len(self._places) < _MOST_PLACES):
            return f"{self._parent}/program{len(self._places)}"
        self._displaced.append(next(iter(self._places)))
        return self._places.pop(self._displaced[-1])

    def _fill(self, place: str, program: Path) -> None:
        if self._protected and os.path.isdir(place) and set(os.listdir(place)) <= _ONE_SCRIPT:
            for name in os.listdir(place):
                os.unlink(f"{place}/{name}")
        else:
            folders.remove(place)
            os.mkdir(place)
            self.generation += 1
        _copy_tree(str(program), place)


def _copy_tree(source: str, target: str) -> None:
    for entry in list(os.scandir(source)):
        if entry.is_dir(follow_symlinks=False):
            os.mkdir(f"{target}/{entry.name}")
            _copy_tree(entry.path, f"{target}/{entry.name}")
        elif entry.is_file(follow_symlinks=False):
            with open(entry.path, "rb", 0) as file, open(f"{target}/{entry.name}", "wb") as copy:
                copy.write(file.read())
