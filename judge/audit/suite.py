"""The tests of a problem that is being audited, and the adding of new ones."""

import hashlib
from dataclasses import replace
from functools import partial

from judge.audit.corpus import CorpusEntry
from judge.authoring.placement import names_in_subtasks
from judge.authoring.validation import InputValidator
from judge.engine.scoring import Groups
from judge.model.names import matches, order_of_test
from judge.model.problem import Problem, Subtask, TestCase
from judge.workspace import store
from judge.workspace.text import read_test_file

OWN_NAMES = ("*random-small-*", "*random-large-*", "*bound-*", "*catches-*")


class Suite:
    def __init__(self, problem: Problem, validator: InputValidator) -> None:
        self.problem = problem
        """It has the added tests too."""
        self.sound: list[CorpusEntry] = []
        """The tests that are valid, and that the reference passes."""
        self.added: list[str] = []
        self._validator = validator
        self._names: dict[bytes, list[str]] = {}
        for test in problem.tests:
            self._names.setdefault(self._digest(test), []).append(test.name)

    def _digest(self, test: TestCase) -> bytes:
        # Spacing makes no test a new one, unless the problem is about spacing.
        data = read_test_file(test.input, self.problem)
        if not self.problem.test_files.raw:
            data = b"\n".join(map(bytes.rstrip, data.rstrip().split(b"\n")))
        return hashlib.sha256(data).digest()

    def _subtasks_of(self, name: str) -> set[str]:
        return {each.name for each in self.problem.scoring.subtasks if matches(name, each.tests)}

    def duplicates(self) -> list[tuple[str, str]]:
        """Returns each test that repeats an earlier one in the same subtasks, and that one."""
        return [
            (name, first)
            for first, *others in self._names.values()
            for name in others
            if not (own := self._subtasks_of(name))
            or own & self._subtasks_of(first)
            or not self._subtasks_of(first)
        ]

    def sound_in(self, subtask: Subtask | None) -> list[CorpusEntry]:
        """Returns the sound tests that a solution must pass to earn a subtask, or all."""
        if subtask is None:
            return self.sound
        counted = {subtask.name, *Groups(self.problem, ()).requirements[subtask.name]}
        return [each for each in self.sound if counted & self._subtasks_of(each.test.name)]

    def add(self, stem: str, entry: CorpusEntry) -> bool:
        """Stores a test in the subtasks that it fits. Returns False if they have it already."""
        problem, twins = self.problem, self._names.setdefault(self._digest(entry.test), [])
        data, answer = (read_test_file(part, problem) for part in entry.test[1:])
        taken = set().union(*map(self._subtasks_of, twins))
        names = names_in_subtasks(self._validator, problem, stem, data)
        names = [name for name in names if not taken & self._subtasks_of(name)]
        for name in names or [stem] * (not twins):
            free = partial(store.free_name, problem, name, always_number=False)
            test = store.add_test(
                problem, free, data, None if entry.test.answer is None else answer
            )
            twins.append(test.name)
            self.added.append(test.name)
            self.sound.append(entry._replace(test=test))
            tests = sorted((*self.problem.tests, test), key=lambda each: order_of_test(each.name))
            self.problem = replace(self.problem, tests=tuple(tests))
        return self.problem is not problem
