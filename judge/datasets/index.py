"""Pairs samples with their problems on disk, so that neither file is ever held in memory.

The samples go into a temporary database first, each with the key of the problem that it asks for.
Then the problems are read, and only those that some sample asks for are kept.
"""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.datasets.rows import FileRow, as_json_value, rows_of
from judge.datasets.samples import ModelSample, samples_of
from judge.datasets.scores import SampleTally
from judge.datasets.sets import data_set_of, id_of
from judge.model.errors import UsageError

_SCHEMA = """
    CREATE TABLE samples (number INTEGER PRIMARY KEY, key TEXT, place TEXT, sample TEXT);
    CREATE TABLE problems (key TEXT PRIMARY KEY, place TEXT, row BLOB);
    CREATE TABLE outcomes (key TEXT, passed INTEGER);
    CREATE INDEX by_key ON samples (key);
"""


class IndexedSample(NamedTuple):
    """A sample, with where it came from and which problem it asks for."""

    number: int
    """Its position among all the samples, from 1."""
    problem_key: str
    place: str
    sample: ModelSample


def _key_of_id(problem_id: object) -> str:
    """Returns a key in quotes, so that the id 7 differs from the position 7."""
    return ascii(str(problem_id))


def _key_of_position(position: int) -> str:
    return str(position)


def _storable(place: str) -> str:
    """Escapes all but ASCII, since a path may hold bytes that SQLite does not take as text."""
    return ascii(place)[1:-1]


def _is_same_problem(first: FileRow | None, second: FileRow) -> bool:
    """Says whether two rows differ only in the language that they ask for, as some of open-r1's."""
    if first is None or "official_tests" not in first.fields:
        return False
    blank = {"prompt": None, "language": None}
    return bool(first.fields | blank == json.loads(second.as_json()) | blank)


class SampleIndex:
    """The samples of one command, their problems, and whether each sample passed."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sample_count = 0
        self._db = connection
        connection.executescript(_SCHEMA)

    def add_samples(self, path: Path) -> None:
        for place, sample in samples_of(path):
            if sample.position is None:
                key = _key_of_id(sample.task_id)
            else:
                key = _key_of_position(sample.position)
            self.sample_count += 1
            values = (
                self.sample_count,
                key,
                _storable(place),
                json.dumps(sample, default=as_json_value),
            )
            self._db.execute("INSERT INTO samples VALUES (?, ?, ?, ?)", values)

    def add_problems(self, path: Path, on_bad_row: Callable[[str], None]) -> None:
        """Keeps the problems that a sample asks for. `on_bad_row` gets a message for each fault."""
        for position, row in enumerate(rows_of(path)):
            fault = row.fault or self._add_problem(row, position)
            if fault:
                on_bad_row(f"{row.place}: {fault}")

    def _add_problem(self, row: FileRow, position: int) -> str:
        """Keeps the row if it is wanted. Returns what is wrong with it, or an empty string."""
        problem_id = id_of(row.fields, position)
        keys = [_key_of_id(problem_id), _key_of_position(position)]
        if "test_list" in row.fields:  # EvalPlus's samples name MBPP's tasks in this way
            keys.append(_key_of_id(f"Mbpp/{problem_id}"))
        wanted_keys = [key for key in keys if self._is_wanted(key)]
        try:
            if wanted_keys:
                data_set_of(row.fields)
        except UsageError as error:
            return error.problem
        fault = ""
        for key in wanted_keys:
            values = (key, _storable(row.place), zlib.compress(row.as_json(), level=1))
            cursor = self._db.execute("INSERT OR IGNORE INTO problems VALUES (?, ?, ?)", values)
            if cursor.rowcount == 0 and not _is_same_problem(self.problem_row(key), row):
                fault = f"has the id {problem_id} again; the first counts"
        return fault

    def _is_wanted(self, key: str) -> bool:
        query = "SELECT 1 FROM samples WHERE key = ? LIMIT 1"
        return self._db.execute(query, [key]).fetchone() is not None

    @property
    def has_problems(self) -> bool:
        return self._db.execute("SELECT 1 FROM problems LIMIT 1").fetchone() is not None

    def samples_in_file_order(self) -> Iterator[IndexedSample]:
        return self._samples("SELECT * FROM samples ORDER BY number")

    def samples_by_problem(self) -> Iterator[IndexedSample]:
        return self._samples("SELECT * FROM samples ORDER BY key, number")

    def _samples(self, query: str) -> Iterator[IndexedSample]:
        for number, key, place, sample in self._db.execute(query):
            yield IndexedSample(number, key, place, ModelSample(*json.loads(sample)))

    def problem_row(self, key: str) -> FileRow | None:
        stored = self._db.execute("SELECT place, row FROM problems WHERE key = ?", [key]).fetchone()
        if stored is None:
            return None
        place, compressed = stored
        return FileRow(place, json.loads(zlib.decompress(compressed)))

    def note_outcome(self, problem_key: str, *, passed: bool) -> None:
        self._db.execute("INSERT INTO outcomes VALUES (?, ?)", (problem_key, passed))

    def tallies(self) -> Iterator[SampleTally]:
        """Yields a tally for each problem that has any outcome."""
        query = "SELECT count(*), sum(passed) FROM outcomes GROUP BY key"
        for judged, passed in self._db.execute(query):
            yield SampleTally(judged, passed)


@contextlib.contextmanager
def new_index() -> Iterator[SampleIndex]:
    # With no name, SQLite makes a file that goes with the process, however that ends.
    with contextlib.closing(sqlite3.connect("")) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        yield SampleIndex(connection)
