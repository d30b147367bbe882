"""Keeps results in SQLite, by key and problem, and writes them as they come.

The file is a released format. Its column for the key is named `student`, whatever the keys are.
"""

import contextlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.bulk.serialise import decode_result, encode_result
from judge.files import locked
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Listener, Notice, ignore
from judge.model.results import SolutionResult

STORE_FILE = "results.sqlite"
VERSION = 2
"""Version 1 differs only in that its evidence never has a `query`."""

_FLUSH_INTERVAL_S = 0.2
_BUSY_TIMEOUT_S = 60
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE results (
        student TEXT NOT NULL,
        problem TEXT NOT NULL,
        fingerprint TEXT,  -- of all that went into the result; NULL if it must not be reused
        verdict TEXT NOT NULL,
        score REAL,  -- NULL if it could not be graded
        details BLOB NOT NULL,  -- zlib-compressed JSON
        PRIMARY KEY (student, problem)
    );
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class StoredResult(NamedTuple):
    """A result, as read from the store."""

    result: SolutionResult
    graded: bool
    """Whether its score counts. If not, the judge could not tell, and the score is not a zero."""


class ResultStore:
    """An open `results.sqlite`. Writes are buffered, and can be read only after a `flush`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._buffered_rows: list[tuple[object, ...]] = []
        self._last_flush = time.monotonic()

    def fingerprint(self, key: str, problem_id: str) -> str | None:
        """Returns the fingerprint of the stored result, or None if there is none to reuse."""
        query = "SELECT fingerprint FROM results WHERE student = ? AND problem = ?"
        row = self._connection.execute(query, (key, problem_id)).fetchone()
        return row[0] if row else None

    def key_with(self, fingerprint: str, preferred: str) -> str | None:
        """Returns a key whose result has this fingerprint: `preferred` if it does, or else any."""
        own = "SELECT student FROM results WHERE fingerprint = ? AND student = ?"
        row = self._connection.execute(own, (fingerprint, preferred)).fetchone()
        if row is None:
            other = "SELECT student FROM results WHERE fingerprint = ? LIMIT 1"
            row = self._connection.execute(other, (fingerprint,)).fetchone()
        return row[0] if row else None

    def put(
        self, key: str, result: SolutionResult, *, graded: bool, fingerprint: str | None = None
    ) -> None:
        """Stores a result in the place of any earlier one. It is reused only by `fingerprint`."""
        score = result.score if graded else None
        row = (key, result.problem, fingerprint, result.verdict.value, score, encode_result(result))
        self._buffered_rows.append(row)
        if time.monotonic() > self._last_flush + _FLUSH_INTERVAL_S:
            self.flush()

    def flush(self) -> None:
        """Writes the buffered rows. A transaction for each would wait for the disk too often."""
        rows = self._buffered_rows
        self._buffered_rows = []
        with self._connection:
            self._connection.execute("BEGIN")
            self._connection.executemany(
                "INSERT OR REPLACE INTO results VALUES (?,?,?,?,?,?)", rows
            )
        self._last_flush = time.monotonic()

    def get(self, key: str, problem_id: str) -> StoredResult:
        """Returns a result that has been stored. Raises sqlite3.DatabaseError if it is damaged."""
        query = "SELECT details, score FROM results WHERE student = ? AND problem = ?"
        try:
            details, score = self._connection.execute(query, (key, problem_id)).fetchone()
            return StoredResult(decode_result(details), graded=score is not None)
        except (TypeError, ValueError, KeyError, AttributeError, zlib.error):
            raise sqlite3.DatabaseError(f"the result of {key} cannot be read") from None


@contextlib.contextmanager
def open_store(folder: Path, listener: Listener = ignore) -> Iterator[ResultStore]:
    """Locks the folder, and opens or creates its store.

    SQLite's errors, including those raised in the `with` block, become errors with advice.
    """
    path = folder / STORE_FILE
    with contextlib.ExitStack() as stack:
        if not stack.enter_context(locked(folder, wait=False)):
            listener(Notice(f"waiting for any other judge that is grading into {folder}"))
            stack.enter_context(locked(folder))
        try:
            connection = sqlite3.connect(path, isolation_level=None, timeout=_BUSY_TIMEOUT_S)
            stack.callback(connection.close)
            _prepare(connection, path)
            store = ResultStore(connection)
            try:
                yield store
            finally:
                store.flush()
        except sqlite3.OperationalError as error:
            advice = "What was judged is kept: mend that, then run the same command again."
            raise JudgeError(f"cannot write {path}: {error}. {advice}") from None
        except sqlite3.DatabaseError as error:
            fix = "Move it away to grade afresh, or choose another --out."
            raise UsageError(f"is damaged, or is not a gradebook: {error}", fix, path) from None


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    """Checks the database, and creates its table or brings its version up to date."""
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise UsageError("was written by a newer judge", "Upgrade the judge.", path)
        (state,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except UnicodeError as error:  # SQLite's own message quotes the damaged bytes
        raise sqlite3.DatabaseError(error) from None
    if state != "ok":
        raise sqlite3.DatabaseError(state.splitlines()[-1])
    # Not a write-ahead log: that needs shared memory, which a network drive does not have.
    connection.execute("PRAGMA journal_mode = DELETE")
    is_new = version == 0
    connection.executescript(_SCHEMA if is_new else f"PRAGMA user_version = {VERSION}")
    # An index changes nothing for an older judge, so it needs no new version.
    connection.execute(
        "CREATE INDEX IF NOT EXISTS by_fingerprint ON results (fingerprint, student)"
    )
