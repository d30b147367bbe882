"""What an import or an export tells its user about the parts that did not carry over.

A feature without which verdicts or scores would change is refused, as an `UnrepresentableError`.
Any other feature that is dropped or changed becomes a `Loss`, which names its consequence.
"""

import os
from enum import Enum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import JudgeError, UsageError

_MOST_NAMED_IN_A_FOLDER = 20


class Consequence(Enum):
    """What follows for the user when a feature does not carry over."""

    INPUTS_NOT_VALIDATED = "an invalid input may go unnoticed"
    ANSWERS_NOT_VALIDATED = "an invalid answer file may go unnoticed"
    VALIDATORS_NOT_TESTED = "the validators are tested less"
    SOLUTION_NOT_JUDGED = "that solution is not judged"
    NOTHING_JUDGED = "no solution can be judged until that is corrected"
    SOLUTION_MAY_FAIL = "a correct solution may fail"
    PROMISE_NOT_CHECKED = "a solution that behaves otherwise goes unnoticed"
    RULE_NOT_ENFORCED = "a solution that breaks that rule can be accepted"
    SETTING_HAS_NO_EFFECT = "whatever that asks for does not happen"
    VERDICTS_MAY_DIFFER = "verdicts may differ from the original's"
    SCORES_MAY_DIFFER = "scores may differ from the original's"
    TIME_LIMIT_MAY_DIFFER = "the time limit may be too tight or too loose"
    ALL_OR_NOTHING = "a solution must earn full points on every test"
    TESTS_NOT_RUN = "solutions are not run on those tests"
    TESTS_NOT_REGENERATED = "the tests cannot be generated again from it"
    NOT_SHOWN = "readers will not see it"
    RENAMED = "references to the old name no longer work"
    PACKAGE_MAY_BE_REFUSED = "the format's tools may refuse the package"


class Loss(NamedTuple):
    """A feature that was dropped or changed."""

    feature: str
    """The feature, and what became of it."""
    consequence: Consequence

    def __str__(self) -> str:
        return f"{self.feature}, so {self.consequence.value}"


class Remark(NamedTuple):
    """A decision that the user should know of, by which nothing was lost."""

    text: str

    def __str__(self) -> str:
        return self.text


class UnusedFiles(NamedTuple):
    """The files of a package that nothing was made of."""

    names: list[str]

    def __str__(self) -> str:
        parts = []
        by_folder = sorted(self.names, key=os.path.split)
        for folder, group in groupby(by_folder, key=os.path.dirname):
            names = list(group)
            if len(names) > _MOST_NAMED_IN_A_FOLDER:
                parts.append(f"{len(names)} files in {folder or '.'}/ (--json names them)")
            else:
                parts += names
        return f"left out: {', '.join(parts)}"


Note = Loss | Remark | UnusedFiles


class UnrepresentableError(UsageError):
    """A feature that has no form on the other side, and on which verdicts or scores depend."""

    def __init__(self, feature: str, source: Path | str | None, line: int | None = None) -> None:
        fix = "That would change verdicts or scores, so nothing was written."
        super().__init__(f"cannot represent {feature}", fix, source, line)
        self.feature = feature


class Refusal(NamedTuple):
    """Why one problem of several was not imported or exported."""

    problem: str
    error: UsageError | JudgeError | OSError

    def __str__(self) -> str:
        if isinstance(self.error, JudgeError):
            return f"{self.problem}: JE (judge error): {self.error}"
        if isinstance(self.error, UsageError) and self.error.path:
            return str(self.error)
        return f"{self.problem}: {self.error}"
