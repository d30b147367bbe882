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

_BY_INDEX = rb'\s*\{\s*"\d+"\s*:\s*\['
_OPENING = ("start_array", "start_map")
_CLOSING = ("end_array", "end_map")


class Row(NamedTuple):
    place: str
    """The file, and the row's line or number in it."""
    fields: dict[str, Any]
    fault: str = ""
    raw: bytes = b""

    def as_json(self) -> bytes:
        return self.raw or json.dumps(self.fields, default=_plain).encode()


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else str(value)


def rows_of(path: Path) -> Iterator[Row]:
    try:
        with open(path, "rb") as plain:
            start = plain.peek(4)[:4]
            if start == b"PAR1":
                yield from _parquet(path)
            elif start[:2] == b"\x1f\x8b":
                with gzip.open(plain) as unpacked:
                    yield from _json(path, unpacked)
            else:
                yield from _json(path, plain)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UsageError(f"is damaged: {error}", "Download it again.", path) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _row(place: str, value: object, raw: bytes = b"") -> Row:
    return Row(place, value, "", raw) if isinstance(value, dict) else Row(place, {}, "is no object")


def _json(path: Path, file: Any) -> Iterator[Row]:
    if file.peek(3).startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    start = file.peek(4096)
    if re.match(rb"\s*\[\s*\{", start) or re.match(_BY_INDEX, start):
        yield from _one_document(path, file, is_array=start.lstrip().startswith(b"["))
        return
    for number, line in enumerate(file, 1):
        if not line.isspace():
            yield _row_in_line(f"{path}:{number}", line)


def _row_in_line(place: str, line: bytes) -> Row:
    try:
        return _row(place, load_json(line), line)
    except TooDeepError as error:
        return Row(place, {}, str(error))
    except ValueError as error:
        return Row(place, {}, f"is not JSON: {getattr(error, 'msg', error)}")


def _one_document(path: Path, file: Any, is_array: bool) -> Iterator[Row]:
    """Reads an array of rows, or an object that maps each task's id to its samples."""
    import ijson

    # The higher-level parsers keep a path for each level, which takes quadratic memory.
    events = ijson.basic_parse(NumberGuard(file))
    try:
        next(events)  # the opening bracket
        number, key = 0, None
        for event, content in events:
            if event == "map_key":
                key = content
            elif event not in _CLOSING:
                number += 1
                place = f"{path}, entry {number}"
                try:
                    value = _read_value(chain([(event, content)], events))
                except TooDeepError as error:
                    yield Row(place, {}, str(error))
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


def _parquet(path: Path) -> Iterator[Row]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise UsageError("Parquet needs pyarrow", "Install it: pip install '.[parquet]'") from None
    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
        values = (value for batch in file.iter_batches(4) for value in batch.to_pylist())
        yield from (_row(f"{path}, row {n}", value) for n, value in enumerate(values, 1))
    except pyarrow.ArrowException as error:
        raise UsageError(f"is damaged: {error}", "Download it again.", path) from None
