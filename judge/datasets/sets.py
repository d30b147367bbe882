"""The list of the data sets, and the way from a row to a `Problem`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.datasets import contests
from judge.datasets.assertions import read_human_eval, read_mbpp
from judge.datasets.evalplus import read_evalplus
from judge.datasets.multipl_e import read_multipl_e
from judge.datasets.reader import RowFields, RowProblem
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.workspace.in_memory import problem_from


class DataSet(NamedTuple):
    """A kind of row that can be read."""

    name: str
    telltale_field: str
    """The field that tells its rows from those of the sets that are listed after it."""
    read: Callable[[RowFields], RowProblem]


DATA_SETS = (
    DataSet("APPS or TACO", "input_output", contests.read_apps),
    DataSet("CodeContests", "public_tests", contests.read_code_contests),
    DataSet("LiveCodeBench", "public_test_cases", contests.read_live_code_bench),
    DataSet("open-r1", "official_tests", contests.read_open_r1),
    DataSet("HumanEval+ or MBPP+", "plus_input", read_evalplus),
    DataSet("MBPP", "test_list", read_mbpp),
    DataSet("MultiPL-E", "stop_tokens", read_multipl_e),
    DataSet("HumanEval", "entry_point", read_human_eval),
    DataSet("tests and a spec", "tests", contests.read_own_row),
)
_NOT_READ = {
    "complete_prompt": "BigCodeBench",
    "declaration": "HumanEval-X or HumanEvalPack",
    "code_context": "DS-1000",
    "methods_info": "ClassEval",
    "FAIL_TO_PASS": "SWE-bench",
}
"""Other well-known sets, by a field of theirs. Some of their rows would pass for HumanEval's."""


def data_set_of(row: RowFields) -> DataSet:
    """Returns the set that a row belongs to. Raises UsageError if it cannot be read."""
    for field, name in _NOT_READ.items():
        if field in row:
            raise UsageError(f"it is a row of {name}, which the judge does not read")
    for data_set in DATA_SETS:
        if data_set.telltale_field in row:
            return data_set
    names = ", ".join(data_set.telltale_field for data_set in DATA_SETS)
    raise UsageError(f"it is of no set that the judge reads: it has none of the fields {names}")


def id_of(row: RowFields, position: int) -> str:
    """Returns the id by which samples name this problem. A row without one has its position."""
    fields = ["question_id", "task_id", "problem_id", "id"]
    if "public_tests" in row or "stop_tokens" in row:  # CodeContests and MultiPL-E
        fields.append("name")
    for field in fields:
        if row.get(field) is not None:
            return str(row[field])
    return str(position)


class ReadRow(NamedTuple):
    """A row, as a problem."""

    data_set: DataSet
    problem: Problem
    reference: str
    """The code that `answers.with_answers` must still run, or ""."""
    warning: str


def read_row(row: RowFields, languages: Collection[str], folder: Path | None) -> ReadRow:
    """Reads a row of any set. Its paths start from `folder`. Raises UsageError."""
    data_set = data_set_of(row)
    try:
        found = data_set.read(row)
        problem = problem_from(found.tests, found.spec, languages, folder)
    except UsageError:
        raise
    except KeyError as error:
        raise UsageError(f"it lacks {error}") from None
    except Exception as error:  # a row can be wrong in any way
        raise UsageError(str(error)) from None
    function = found.function or problem.task.function
    task = problem.task._replace(wrapping=found.wrapping, function=function)
    return ReadRow(data_set, replace(problem, task=task), found.reference, found.warning)
