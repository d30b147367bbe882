"""Reads the rows of a file one at a time: JSON Lines, a JSON array or object, or Parquet."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import UsageError
from judge.workspace.text import unreadable

_BY_INDEX = rb'\s*\{\s*"\d+"\s*:\s*\['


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
    file.read(3 * file.peek(3).startswith(b"\xef\xbb\xbf"))
    start = file.peek(4096)
    if re.match(rb"\s*\[\s*\{", start) or re.match(_BY_INDEX, start):
        yield from _one_document(path, file, is_array=start.lstrip().startswith(b"["))
        return
    for number, line in enumerate(file, 1):
        try:
            if not line.isspace():
                yield _row(f"{path}:{number}", json.loads(line), line)
        except (ValueError, RecursionError) as error:
            yield Row(f"{path}:{number}", {}, f"is not JSON: {getattr(error, 'msg', error)}")


def _one_document(path: Path, file: Any, is_array: bool) -> Iterator[Row]:
    import ijson

    pairs = ({"task_id": key, "code_list": codes} for key, codes in ijson.kvitems(file, ""))
    try:
        for number, value in enumerate(ijson.items(file, "item") if is_array else pairs, 1):
            yield _row(f"{path}, entry {number}", value)
    except ijson.JSONError as error:
        raise UsageError(f"is not JSON: {str(error).splitlines()[0]}", "Mend it.", path) from None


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
