"""Reads the rows of a file one at a time: JSON Lines, a JSON array or object, or Parquet."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from judge.datasets.long_numbers import NumberGuard
from judge.datasets.nesting import DEEPEST, TooDeepError, load_json
from judge.model.errors import UsageError
from judge.workspace.text import unreadable

_PARQUET_MAGIC = b"PAR1"
_GZIP_MAGIC = b"\x1f\x8b"
_ARRAY_OF_OBJECTS = re.compile(rb"\s*\[\s*\{")
_LISTS_BY_NUMBER = re.compile(rb'\s*\{\s*"\d+"\s*:\s*[\["]')
"""The start of APPS's `all_codes.json`, as in `{"0": [`."""
_PARQUET_ROWS_AT_ONCE = 4
_OPENING = ("start_array", "start_map")
_CLOSING = ("end_array", "end_map")


class FileRow(NamedTuple):
    """One JSON object or Parquet row of a file."""

    place: str
    """The file, and the row's line or number in it."""
    fields: dict[str, Any]
    fault: str = ""
    """Why the row could not be read. It then has no fields."""
    raw: bytes = b""
    """The row's line in a JSON Lines file."""

    def as_json(self) -> bytes:
        return self.raw or json.dumps(self.fields, default=as_json_value).encode()


def as_json_value(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else str(value)


def rows_of(path: Path) -> Iterator[FileRow]:
    """Yields the file's rows. Its first bytes tell its format, and its name does not matter."""
    try:
        with open(path, "rb") as file:
            start = file.peek(len(_PARQUET_MAGIC))
            if start.startswith(_PARQUET_MAGIC):
                yield from _parquet_rows(path)
            elif start.startswith(_GZIP_MAGIC):
                with gzip.open(file) as unpacked:
                    yield from _json_rows(path, unpacked)
            else:
                yield from _json_rows(path, file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UsageError(f"is damaged: {error}", "Download it again.", path) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _row(place: str, value: object, raw: bytes = b"") -> FileRow:
    if isinstance(value, dict):
        return FileRow(place, value, raw=raw)
    return FileRow(place, {}, fault="is no object")


def _json_rows(path: Path, file: Any) -> Iterator[FileRow]:
    if file.peek(len(codecs.BOM_UTF8)).startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    start = file.peek(4096)
    if _ARRAY_OF_OBJECTS.match(start):
        yield from _rows_in_document(path, file, is_array=True)
    elif _LISTS_BY_NUMBER.match(start):
        yield from _rows_in_document(path, file, is_array=False)
    else:
        for number, line in enumerate(file, 1):
            if not line.isspace():
                yield _row_in_line(f"{path}:{number}", line)


def _row_in_line(place: str, line: bytes) -> FileRow:
    try:
        return _row(place, load_json(line), line)
    except TooDeepError as error:
        return FileRow(place, {}, fault=str(error))
    except ValueError as error:
        return FileRow(place, {}, fault=f"is not JSON: {getattr(error, 'msg', error)}")


def _rows_in_document(path: Path, file: Any, is_array: bool) -> Iterator[FileRow]:
    """Reads an array of rows, or an object that maps each task's id to its samples."""
    import ijson

    # The higher-level parsers keep a path for each level, which takes quadratic memory.
    events = ijson.basic_parse(NumberGuard(file))
    try:
        next(events)  # the opening bracket
        number = 0
        key = None
        for event, content in events:
            if event == "map_key":
                key = content
            elif event not in _CLOSING:
                number += 1
                place = f"{path}, entry {number}"
                try:
                    value = _read_value(chain([(event, content)], events))
                except TooDeepError as error:
                    yield FileRow(place, {}, fault=str(error))
                else:
                    yield _row(place, value if is_array else {"task_id": key, "code_list": value})
    except (ijson.JSONError, ValueError) as error:
        raise UsageError(f"is not JSON: {str(error).splitlines()[0]}", "Mend it.", path) from None


def _read_value(events: Iterator[tuple[str, object]]) -> object:
    """Builds the next value. Even one that is too deep is read to its end, so others can follow."""
    import ijson

    builder = ijson.ObjectBuilder()
    depth = 0
    is_too_deep = False
    for event, content in events:
        if event in _OPENING:
            depth += 1
        elif event in _CLOSING:
            depth -= 1
        if depth > DEEPEST:
            is_too_deep = True
        if not is_too_deep:
            builder.event(event, content)
        if depth == 0:
            break
    if is_too_deep:
        raise TooDeepError
    return builder.value


def _parquet_rows(path: Path) -> Iterator[FileRow]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise UsageError("Parquet needs pyarrow", "Install it: pip install '.[parquet]'") from None
    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(_PARQUET_ROWS_AT_ONCE)
        values = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, value in enumerate(values, 1):
            yield _row(f"{path}, row {number}", value)
    except pyarrow.ArrowException as error:
        raise UsageError(f"is damaged: {error}", "Download it again.", path) from None
