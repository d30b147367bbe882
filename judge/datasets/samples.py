"""Reads a model's samples, in the shapes that the sets' own harnesses take."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.datasets.rows import Row, rows_of

_NAMES = {"python3": "python", "py": "python", "c++": "cpp", "2": "cpp", "3": "python", "4": "java"}
_NAMES["1"] = "python2"  # the numbers are those of CodeContests


class Sample(NamedTuple):
    task_id: object
    code: str
    language: str
    position: int | None = None
    """That of its problem in the set, where that is how they are paired."""
    fault: str = ""


def samples_of(path: Path) -> Iterator[tuple[str, Sample]]:
    """Yields each sample with its place in the file."""
    for position, row in enumerate(rows_of(path)):
        yield from ((row.place, sample) for sample in _samples_in(row, position))


def _samples_in(row: Row, position: int) -> Iterator[Sample]:
    fields = row.fields
    task_id = next((fields[key] for key in ("task_id", "question_id", "id") if key in fields), None)
    keys = ("code_list", "completion", "code", "solution", "output")
    key = next((each for each in keys if each in fields), "")
    if row.fault or not key or not isinstance(task_id, str | int):
        yield Sample(
            task_id, "", "", fault=row.fault or "needs a task_id, and code or a completion"
        )
        return
    language = str(fields.get("language") or "python").lower()
    codes = fields[key] if isinstance(fields[key], list) else [fields[key]]
    is_taco = key == "output" and isinstance(fields[key], list)
    for code in codes:
        sample = Sample(
            task_id, code, _NAMES.get(language, language), position if is_taco else None
        )
        yield (
            sample
            if isinstance(code, str)
            else sample._replace(code="", fault="its code is no text")
        )
