"""Keeps a contest's rows in SQLite. A write is on the disk when it returns.

The file is a released format. A change to the tables raises `VERSION`, and adds a migration.
"""

import contextlib
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from judge.contest.records import (
    Account,
    Clarification,
    Finding,
    Judgement,
    Login,
    Rejudging,
    Submission,
)
from judge.files import locked
from judge.model.errors import JudgeError, UsageError
from judge.model.verdict import Verdict

DATABASE_FILE = "contest.sqlite"
VERSION = 1

_SCHEMA = f"""
    BEGIN;
    CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- each value is JSON
    CREATE TABLE accounts (
        username TEXT PRIMARY KEY, name TEXT NOT NULL, password_hash TEXT NOT NULL,
        listed_hash TEXT, is_active INTEGER NOT NULL
    );
    CREATE TABLE logins (
        token_digest TEXT PRIMARY KEY, username TEXT NOT NULL, expires REAL NOT NULL
    );
    CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, team TEXT NOT NULL, problem TEXT NOT NULL, language TEXT NOT NULL,
        time REAL NOT NULL, entry_point TEXT NOT NULL, is_trial INTEGER NOT NULL,
        rejudging INTEGER NOT NULL,
        attachment BLOB NOT NULL  -- the files, as a zip
    );
    CREATE TABLE judgements (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, rejudging INTEGER NOT NULL,
        started REAL NOT NULL, ended REAL NOT NULL, verdict TEXT NOT NULL,
        scores TEXT NOT NULL,  -- JSON
        slowest_s REAL NOT NULL,
        attachment BLOB NOT NULL  -- the whole result, as a gradebook stores it
    );
    CREATE TABLE rejudgings (id INTEGER PRIMARY KEY, time REAL NOT NULL, subject TEXT NOT NULL);
    CREATE TABLE clarifications (
        id INTEGER PRIMARY KEY, time REAL NOT NULL, text TEXT NOT NULL, sender TEXT,
        recipient TEXT, reply_to INTEGER, problem TEXT
    );
    CREATE TABLE findings (
        judgement INTEGER PRIMARY KEY, tries INTEGER NOT NULL, error TEXT NOT NULL,
        verdict TEXT NOT NULL, message TEXT NOT NULL, input TEXT NOT NULL, expected TEXT NOT NULL,
        output TEXT NOT NULL, is_cut INTEGER NOT NULL, is_guess INTEGER NOT NULL
    );
    PRAGMA user_version = {VERSION};
    COMMIT;
"""

Record = Account | Login | Submission | Judgement | Rejudging | Clarification | Finding
AnyRecord = TypeVar("AnyRecord", bound=Record)
"""Each class has the table of its name, with a column for each field. The first is the key."""


class Database:
    """An open contest.sqlite, for any number of threads."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()

    def all(self, kind: type[AnyRecord]) -> list[AnyRecord]:
        """Returns the rows of a table, in the order of their keys."""
        query = f"SELECT {', '.join(kind._fields)} FROM {_table_of(kind)} ORDER BY 1"
        return [_as_record(kind, row) for row in self._select(query)]

    def one(self, kind: type[AnyRecord], key: int) -> AnyRecord | None:
        columns = ", ".join(kind._fields)
        query = f"SELECT {columns} FROM {_table_of(kind)} WHERE {kind._fields[0]} = ?"
        rows = self._select(query, key)
        return _as_record(kind, rows[0]) if rows else None

    def attachment(self, record: Submission | Judgement) -> bytes:
        """Returns the bytes that were stored beside a row."""
        query = f"SELECT attachment FROM {_table_of(type(record))} WHERE id = ?"
        [(content,)] = self._select(query, record.id)
        return bytes(content)

    def put(self, *records: Record, attachment: bytes | None = None) -> None:
        """Adds rows, or replaces those with the same keys, all at once."""
        with self._transaction():
            for record in records:
                self._insert(record, attachment)

    def put_rejudging(self, rejudging: Rejudging, submission_ids: Iterable[int]) -> None:
        with self._transaction():
            self._insert(rejudging, attachment=None)
            pairs = [(rejudging.id, each) for each in submission_ids]
            self._connection.executemany("UPDATE submissions SET rejudging = ? WHERE id = ?", pairs)

    def delete_logins(self, logins: Iterable[Login]) -> None:
        with self._transaction():
            keys = [(login.token_digest,) for login in logins]
            self._connection.executemany("DELETE FROM logins WHERE token_digest = ?", keys)

    def note(self, key: str) -> Any:
        """Returns the single value with this name, or None."""
        rows = self._select("SELECT value FROM notes WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def put_note(self, key: str, value: object) -> None:
        with self._transaction():
            self._connection.execute("REPLACE INTO notes VALUES (?, ?)", (key, json.dumps(value)))

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def _insert(self, record: Record, attachment: bytes | None) -> None:
        values: list[object] = [
            json.dumps(value) if isinstance(value, dict) else value for value in record
        ]
        if attachment is not None:
            values.append(attachment)
        marks = ", ".join("?" for _ in values)
        self._connection.execute(f"REPLACE INTO {_table_of(type(record))} VALUES ({marks})", values)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._lock, self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            raise JudgeError(f"cannot write to the contest's database: {error}") from None


def _table_of(kind: type) -> str:
    return f"{kind.__name__.lower()}s"


def _as_record(kind: type[AnyRecord], row: tuple[Any, ...]) -> AnyRecord:
    """Makes a record of a row, with the types that SQLite lacks."""
    fields: dict[str, Any] = dict(zip(kind._fields, row, strict=True))
    for name in fields:
        if name.startswith("is_"):
            fields[name] = bool(fields[name])
    if kind is Judgement:
        fields["verdict"] = Verdict(fields["verdict"])
        fields["scores"] = json.loads(fields["scores"])
    return kind(**fields)


@contextlib.contextmanager
def open_database(folder: Path, contest_id: str) -> Iterator[Database]:
    """Locks the folder, and opens or creates the database of this contest in it."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    path = folder / DATABASE_FILE
    with contextlib.ExitStack() as stack:
        if not stack.enter_context(locked(folder, wait=False)):
            fix = "Stop that one, or choose another --data."
            raise UsageError("is in use by another server", fix, folder)
        path.touch(mode=0o600)
        try:
            connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            stack.callback(connection.close)
            _prepare(connection, path)
        except sqlite3.DatabaseError as error:
            fix = "Restore it from a copy, or choose another --data."
            raise UsageError(f"cannot be opened as a contest: {error}", fix, path) from None
        database = Database(connection)
        _claim(database, contest_id, folder)
        yield database


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise UsageError("was written by a newer judge", "Upgrade the judge.", path)
    (state,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if state != "ok":
        raise sqlite3.DatabaseError(state.splitlines()[-1])
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    if version == 0:
        connection.executescript(_SCHEMA)


def _claim(database: Database, contest_id: str, folder: Path) -> None:
    """Keeps the submissions of one contest from being counted in another."""
    owner = database.note("contest")
    if owner is None:
        database.put_note("contest", contest_id)
    elif owner != contest_id:
        fix = f"Choose another --data, or write 'id: {owner}' in contest.yaml."
        raise UsageError(f"holds the contest '{owner}', not '{contest_id}'", fix, folder)
