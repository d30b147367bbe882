"""Where generated tests lie, and the record of which files there are the judge's own."""

import json
from pathlib import Path

from judge.files import write_file
from judge.model.problem import Problem, TestCase

FOLDER = "generated"
_RECORD = ".made.json"


def planned_test(problem: Problem, name: str) -> TestCase:
    """Returns a test under `generate:` with the paths that it has once it is written."""
    base = problem.tests_folder / FOLDER
    return TestCase(
        name, base / f"{name}.in", base / f"{name}.out" if problem.has_answers else None
    )


def read_record(tests_folder: Path) -> dict[str, str]:
    """Returns, for each test that the judge wrote, a digest of its recipe and its files."""
    try:
        record = json.loads((tests_folder / FOLDER / _RECORD).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def write_record(tests_folder: Path, record: dict[str, str]) -> None:
    """Stores the record, and keeps the generated tests out of git."""
    folder = tests_folder / FOLDER
    write_file(folder / _RECORD, json.dumps(record, indent=1).encode())
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", b"*\n")


def own_files(problem: Problem) -> set[str]:
    """Returns paths that belong to generated tests, present or past."""
    names = {*problem.inputs.generated, *read_record(problem.tests_folder)}
    return {f"{FOLDER}/{name}.{extension}" for name in names for extension in ("in", "out")}
