"""Reads a model's samples, in the shapes that the sets' own harnesses take."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.datasets.rows import FileRow, rows_of

_ID_FIELDS = ("task_id", "question_id", "id")
_CODE_FIELDS = ("code_list", "completion", "code", "solution", "output")
_LANGUAGE_ALIASES = {
    "python3": "python",
    "py": "python",
    "c++": "cpp",
    # CodeContests numbers its languages.
    "1": "python2",
    "2": "cpp",
    "3": "python",
    "4": "java",
}


class ModelSample(NamedTuple):
    """One program that a model wrote for one problem."""

    task_id: object
    code: str = ""
    language: str = ""
    position: int | None = None
    """The position of its problem in the set, for TACO, whose samples are paired that way."""
    fault: str = ""
    """Why it could not be read."""


def samples_of(path: Path) -> Iterator[tuple[str, ModelSample]]:
    """Yields the place in the file of each sample, and the sample."""
    for position, row in enumerate(rows_of(path)):
        for sample in _samples_in(row, position):
            yield row.place, sample


def _samples_in(row: FileRow, position: int) -> list[ModelSample]:
    """Returns a row's samples. A row that cannot be read counts as one sample with a fault."""
    task_id = row.fields.get(_first_present(row.fields, _ID_FIELDS))
    if row.fault:
        return [ModelSample(task_id, fault=row.fault)]
    code_field = _first_present(row.fields, _CODE_FIELDS)
    value = row.fields.get(code_field)
    codes = value if isinstance(value, list) else [value]
    if not (code_field and codes and isinstance(task_id, str | int)):
        return [ModelSample(task_id, fault="needs a task_id, and code or a completion")]

    language = str(row.fields.get("language") or "python").lower()
    template = ModelSample(task_id, language=_LANGUAGE_ALIASES.get(language, language))
    is_taco = code_field == "output" and isinstance(value, list)
    if is_taco:
        template = template._replace(position=position)
    return [_with_code(template, code) for code in codes]


def _with_code(sample: ModelSample, code: object) -> ModelSample:
    if not code:
        return sample  # a model that wrote nothing has failed, and the row is not at fault
    if not isinstance(code, str):
        return sample._replace(fault="its code is no text")
    # Half of a character may be left where a model was cut off.
    return sample._replace(code=code.encode(errors="replace").decode())


def _first_present(fields: Mapping[str, object], names: Sequence[str]) -> str:
    """Returns the first of the names that is among the fields, or an empty string."""
    for name in names:
        if name in fields:
            return name
    return ""
