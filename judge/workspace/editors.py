"""Reads the files in which editors' plug-ins keep all the tests of a source.

Neovim's competitest keeps those of `a.cpp` in `a.testcases`, as MessagePack. CPH, for VS Code,
keeps them with the limits in `.cph/.a.cpp_HASH.prob`, as JSON.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import UsageError
from judge.model.problem import TestCase
from judge.workspace import text

_CPH_LIMITS = (("timeLimit", "time_limit", "ms"), ("memoryLimit", "memory_limit", "MiB"))
"""CPH's key, the spec's key, and CPH's unit."""
_LARGEST_CPH_LIMIT = 1_000_000
_CPH_CHECKER_WARNING = (
    "CPH's custom checker has a protocol of its own, and is not run; see --checker"
)


class EditorFile(NamedTuple):
    """The tests and the settings in one such file."""

    path: Path
    tests: tuple[TestCase, ...]
    spec: dict[str, object]
    """What it says of the problem, as keys of the spec."""
    warnings: tuple[str, ...] = ()
    damage: UsageError | None = None
    """Why it could not be read."""


def editor_files(source: Path) -> Iterator[EditorFile]:
    """Yields what competitest and CPH have stored for a source."""
    for path, read in ((source.with_suffix(".testcases"), _competitest), (_cph_path(source), _cph)):
        if path and os.path.lexists(path) and not os.path.isdir(path):
            try:
                yield _read_with(read, path, source.stem)
            except UsageError as error:
                yield EditorFile(path, tests=(), spec={}, damage=error)


def _read_with(read: Callable[[Path, str], EditorFile], path: Path, stem: str) -> EditorFile:
    """Calls a reader, and raises UsageError for a file of any unexpected shape."""
    if not path.is_file():
        raise UsageError("is not a plain file", "Remove it, or mend the link.", path)
    try:
        return read(path, stem)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        fix = "Save the tests again in your editor, or remove this file."
        raise UsageError("is damaged, or not a file of tests", fix, path) from None


def _content(value: str | bytes | None) -> bytes:
    if isinstance(value, bytes):
        return text.clean(value)
    return text.clean((value or "").encode(errors="replace"))


def _tests(stem: str, entries: Any) -> tuple[TestCase, ...]:
    tests = []
    for number, entry in enumerate(entries, 1):
        # competitest leaves out an empty input, and Lua packs an empty table as a list.
        fields = {} if entry == [] else entry
        if fields and "input" not in fields and "output" not in fields:
            raise ValueError("not a test")
        # The editors store an answer that was never typed as an empty one.
        answer = _content(fields.get("output")) or None
        tests.append(TestCase(f"{stem}-{number}", _content(fields.get("input")), answer))
    return tuple(tests)


def _competitest(path: Path, stem: str) -> EditorFile:
    import msgpack

    table = msgpack.unpackb(text.read_file(path), strict_map_key=False, unicode_errors="replace")
    entries = [table[key] for key in sorted(table)] if isinstance(table, dict) else table
    return EditorFile(path, _tests(stem, entries), {})


def _cph_path(source: Path) -> Path | None:
    """Returns the file named for the source's path or, if its folder has moved, the newest."""
    folder = source.parent / ".cph"
    if not folder.is_dir():
        return None
    digest = hashlib.md5(os.fsencode(source), usedforsecurity=False).hexdigest()
    pattern = re.compile(rf"\.{re.escape(source.name)}_[0-9a-f]+\.prob")
    fitting = [path for path in folder.iterdir() if pattern.fullmatch(path.name)]
    return max(fitting, key=lambda p: (digest in p.name, p.lstat().st_mtime_ns), default=None)


def _cph(path: Path, stem: str) -> EditorFile:
    stored = json.loads(text.clean(text.read_file(path)))
    spec: dict[str, object] = {"interactive": bool(stored.get("interactive"))}
    for cph_key, spec_key, unit in _CPH_LIMITS:
        limit = stored.get(cph_key)
        if limit and 1 <= limit <= _LARGEST_CPH_LIMIT:
            spec[spec_key] = f"{limit:.0f}{unit}"
    warnings = (_CPH_CHECKER_WARNING,) if stored.get("customCheckerPath") else ()
    return EditorFile(path, _tests(stem, stored["tests"]), spec, warnings)
