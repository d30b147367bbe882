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
    given = fields.get(key)
    codes = given if isinstance(given, list) else [given]
    if row.fault or not (key and codes and isinstance(task_id, str | int)):
        yield Sample(
            task_id, "", "", fault=row.fault or "needs a task_id, and code or a completion"
        )
        return
    language = str(fields.get("language") or "python").lower()
    is_taco = key == "output" and isinstance(given, list)
    sample = Sample(task_id, "", _NAMES.get(language, language), position if is_taco else None)
    for code in (each or "" for each in codes):  # no code is a failure, not a bad row
        if isinstance(code, str):  # half of a character may be left where a model was cut off
            yield sample._replace(code=code.encode(errors="replace").decode())
        else:
            yield sample._replace(fault="its code is no text")
