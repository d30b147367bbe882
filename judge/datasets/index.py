"""Pairs samples with their problems on disk, so that neither file is ever held in memory."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.datasets.rows import Row, rows_of
from judge.datasets.samples import Sample, samples_of
from judge.datasets.sets import SETS, id_of

_SCHEMA = """
    CREATE TABLE samples (number INTEGER PRIMARY KEY, key TEXT, place TEXT, sample TEXT);
    CREATE TABLE problems (key TEXT PRIMARY KEY, place TEXT, row BLOB);
    CREATE TABLE outcomes (key TEXT, passed INTEGER);
    CREATE INDEX by_key ON samples (key);
"""


class Entry(NamedTuple):
    number: int
    key: str
    """What its problem is found by."""
    place: str
    sample: Sample


def _key(name: object, is_position: bool = False) -> str:
    return ascii(name) if is_position else ascii(str(name))


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.samples = self.bad_rows = 0
        self._db = connection
        connection.executescript(_SCHEMA)

    def add_samples(self, path: Path) -> None:
        for place, sample in samples_of(path):
            key = _key(sample.task_id) if sample.position is None else _key(sample.position, True)
            self.samples += 1
            row = self.samples, key, ascii(place)[1:-1], json.dumps(sample)
            self._db.execute("INSERT INTO samples VALUES (?, ?, ?, ?)", row)

    def add_problems(self, path: Path, complain: Callable[[str], None]) -> None:
        """Keeps those that a sample asks for, by id or by position."""
        for position, row in enumerate(rows_of(path)):
            name = id_of(row.fields, position)
            keys = [] if row.fault else [_key(name), _key(position, True)]
            wanted = "SELECT 1 FROM samples WHERE key = ? LIMIT 1"
            for key in (each for each in keys if self._db.execute(wanted, [each]).fetchone()):
                if row.fields.keys().isdisjoint(SETS):
                    row = row._replace(fault=f"has none of the fields {', '.join(SETS)}")
                    break
                stored = key, ascii(row.place)[1:-1], zlib.compress(row.as_json(), 1)
                if not self._db.execute(
                    "INSERT OR IGNORE INTO problems VALUES (?, ?, ?)", stored
                ).rowcount:
                    row = row._replace(fault=f"has the id {name} again; the first counts")
            if row.fault:
                self.bad_rows += 1
                complain(f"{row.place}: {row.fault}")

    @property
    def has_problems(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM problems LIMIT 1").fetchone())

    def entries(self, by_problem: bool) -> Iterator[Entry]:
        query = f"SELECT * FROM samples ORDER BY {'key, ' * by_problem}number"
        for number, key, place, sample in self._db.execute(query):
            yield Entry(number, key, place, Sample(*json.loads(sample)))

    def problem(self, key: str) -> Row | None:
        found = self._db.execute("SELECT place, row FROM problems WHERE key = ?", [key]).fetchone()
        return Row(found[0], json.loads(zlib.decompress(found[1]))) if found else None

    def note_outcome(self, key: str, passed: bool) -> None:
        self._db.execute("INSERT INTO outcomes VALUES (?, ?)", (key, passed))

    def tallies(self) -> Iterator[tuple[int, int]]:
        """Yields, for each problem with any outcome, how many there are and how many passed."""
        yield from self._db.execute("SELECT count(*), sum(passed) FROM outcomes GROUP BY key")


@contextlib.contextmanager
def new_index() -> Iterator[Index]:
    # With no name, SQLite makes a file that goes with the process, however that ends.
    with contextlib.closing(sqlite3.connect("")) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        yield Index(connection)
