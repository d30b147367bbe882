"""Results in SQLite, written as they come."""

import contextlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.files import locked
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Listener, Notice, ignore
from judge.model.results import Evidence, Snippet, SolutionResult, SubtaskResult, TestResult
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

FILE = "results.sqlite"
VERSION = 2
"""Version 1 differs only in that its evidence never has a `query`."""
_FLUSH_S = 0.2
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


def _encode(result: SolutionResult) -> bytes:
    def evidence(shown: Evidence) -> dict[str, object]:
        fields = shown._asdict().items()
        return {k: v._asdict() if isinstance(v, Snippet) else v for k, v in fields if v}

    tests = [{**vars(t), "evidence": t.evidence and evidence(t.evidence)} for t in result.tests]
    for test in tests:
        del test["output"]
    subtasks = [subtask._asdict() for subtask in result.subtasks]
    fields = {**vars(result), "tests": tests, "subtasks": subtasks}
    # A final result has no `unknown`, and so keeps exactly the form of version 2.
    for each in (fields, *tests):
        if each["unknown"] is None:
            del each["unknown"]
    return zlib.compress(json.dumps(fields).encode(), 1)


def _decode(details: bytes) -> SolutionResult:
    def typed(fields: dict[str, Any]) -> dict[str, Any]:
        fields = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
        return fields | ({"verdict": Verdict(fields["verdict"])} if "verdict" in fields else {})

    def reason(fields: dict[str, Any]) -> Unknown | None:
        stored = fields.get("unknown")
        return Unknown(stored) if stored else None

    def test(fields: dict[str, Any]) -> TestResult:
        if shown := fields["evidence"]:
            parts = {k: Snippet(**typed(v)) if isinstance(v, dict) else v for k, v in shown.items()}
            fields["evidence"] = Evidence(**typed(parts))
        fields["verdict"] = Verdict(fields["verdict"])
        fields["unknown"] = reason(fields)
        return TestResult(**fields)

    fields = json.loads(zlib.decompress(details))
    fields["unknown"] = reason(fields)
    fields["tests"] = list(map(test, fields["tests"]))
    fields["subtasks"] = [SubtaskResult(**typed(each)) for each in fields["subtasks"]]
    return SolutionResult(**typed(fields))


class Gradebook:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._waiting: list[tuple[object, ...]] = []
        self._flushed = time.monotonic()

    def fingerprint(self, student: str, problem: str) -> str | None:
        query = "SELECT fingerprint FROM results WHERE student = ? AND problem = ?"
        (found,) = self._connection.execute(query, (student, problem)).fetchone() or [None]
        return found and str(found)

    def put(
        self, student: str, result: SolutionResult, fingerprint: str | None, graded: bool
    ) -> None:
        score = result.score if graded else None
        row = student, result.problem, fingerprint, result.verdict.value, score, _encode(result)
        self._waiting.append(row)
        if time.monotonic() > self._flushed + _FLUSH_S:
            self.flush()

    def flush(self) -> None:
        """Stores the rows that wait. A transaction for each would wait for the disk too often."""
        rows, self._waiting = self._waiting, []
        with self._connection:
            self._connection.execute("BEGIN")
            self._connection.executemany(
                "INSERT OR REPLACE INTO results VALUES (?,?,?,?,?,?)", rows
            )
        self._flushed = time.monotonic()

    def get(self, student: str, problem: str) -> tuple[SolutionResult, bool]:
        """Returns the result, and whether its score is a mark."""
        query = "SELECT details, score FROM results WHERE student = ? AND problem = ?"
        try:
            details, score = self._connection.execute(query, (student, problem)).fetchone()
            return _decode(details), score is not None
        except (TypeError, ValueError, KeyError, AttributeError, zlib.error):
            raise sqlite3.DatabaseError(f"the result of {student} cannot be read") from None


@contextlib.contextmanager
def open_gradebook(folder: Path, listener: Listener = ignore) -> Iterator[Gradebook]:
    path = folder / FILE
    with contextlib.ExitStack() as stack:
        if not stack.enter_context(locked(folder, wait=False)):
            listener(Notice(f"waiting for any other judge that is grading into {folder}"))
            stack.enter_context(locked(folder))
        try:
            connection = sqlite3.connect(path, isolation_level=None, timeout=60)
            stack.callback(connection.close)
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise UsageError("was written by a newer judge", "Upgrade the judge.", path)
            (state,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if state != "ok":
                raise sqlite3.DatabaseError(state.rpartition("\n")[2])
            # Not a write-ahead log: that needs shared memory, which a network drive does not have.
            connection.execute("PRAGMA journal_mode = DELETE")
            connection.executescript(f"PRAGMA user_version = {VERSION}" if version else _SCHEMA)
            book = Gradebook(connection)
            try:
                yield book
            finally:
                book.flush()
        except sqlite3.OperationalError as error:
            advice = "What was judged is kept: mend that, then run the same command again."
            raise JudgeError(f"cannot write {path}: {error}. {advice}") from None
        except (sqlite3.DatabaseError, UnicodeError) as error:
            fix = "Move it away to grade afresh, or choose another --out."
            raise UsageError(f"is damaged, or is not a gradebook: {error}", fix, path) from None
