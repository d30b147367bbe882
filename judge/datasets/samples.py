"""Reads a model's samples, in the shapes that the sets' own harnesses take."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from judge.datasets.multipl_e import LANGUAGE_IDS
from judge.datasets.rows import FileRow, rows_of

_ID_FIELDS = ("task_id", "question_id", "id", "name")
_CODE_FIELDS = ("code_list", "completions", "solution", "completion", "code", "output")
_LANGUAGE_ALIASES = {
    "python3": "python",
    **LANGUAGE_IDS,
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
    """It is "" if the sample does not say."""
    position: int | None = None
    """The position of its problem in the set, for TACO, whose samples are paired that way."""
    fault: str = ""
    """Why it could not be read."""
    is_completion: bool = False
    """Whether its field says that it follows the problem's prompt."""
    other_fields: Mapping[str, object] = {}


def samples_of(path: Path) -> Iterator[tuple[str, ModelSample]]:
    """Yields the place in the file of each sample, and the sample."""
    files = sorted(path.glob("*.json*")) if path.is_dir() else [path]  # MultiPL-E writes a folder
    for position, row in enumerate(chain.from_iterable(map(rows_of, files))):
        for sample in _samples_in(row, position):
            yield row.place, sample


def _samples_in(row: FileRow, position: int) -> list[ModelSample]:
    """Returns a row's samples. A row that cannot be read counts as one sample with a fault."""
    task_id = row.fields.get(_first_present(row.fields, _ID_FIELDS))
    if row.fault:
        return [ModelSample(task_id, fault=row.fault)]
    code_field = _code_field(row.fields)
    value = row.fields.get(code_field)
    codes = value if isinstance(value, list) else [value]
    if not (code_field and codes and isinstance(task_id, str | int)):
        return [ModelSample(task_id, fault="needs a task_id, and code or a completion")]

    language = str(row.fields.get("language") or "").lower()
    template = ModelSample(
        task_id,
        language=_LANGUAGE_ALIASES.get(language, language),
        is_completion=code_field.startswith("completion"),
    )
    is_taco = code_field == "output" and isinstance(value, list)
    if is_taco:
        template = template._replace(position=position)
    others = {name: field for name, field in row.fields.items() if name != code_field}
    samples = []
    for index, code in enumerate(codes):
        own = _own_share(others, index, len(codes)) if isinstance(value, list) else others
        samples.append(_with_code(template._replace(other_fields=own), code))
    return samples


def _code_field(fields: Mapping[str, object]) -> str:
    """Returns the field with the code. As in EvalPlus, `solution` comes before `completion`.

    Beside `code`, a `solution` is more likely the problem's own than the model's.
    """
    present = [name for name in _CODE_FIELDS if name in fields]
    if "solution" in present and (
        "code" in present or (len(present) > 1 and not fields["solution"])
    ):
        present.remove("solution")
    return present[0] if present else ""


def _own_share(fields: Mapping[str, object], index: int, count: int) -> dict[str, object]:
    """Returns a row's fields for one of its samples. A list as long as theirs is shared out."""
    return {
        name: field[index] if isinstance(field, list) and len(field) == count else field
        for name, field in fields.items()
    }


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
