"""The tests of a problem that is being audited, and the adding of new ones."""

import hashlib
from dataclasses import replace
from functools import partial

from judge.audit.corpus import CorpusEntry
from judge.authoring.placement import ADDED_TEST_GLOBS, names_in_subtasks
from judge.authoring.validation import InputValidator
from judge.engine.scoring import Groups
from judge.model.names import matches, order_of_test
from judge.model.problem import Problem, Subtask, TestCase
from judge.workspace import store
from judge.workspace.text import read_test_file


class Suite:
    """A problem's tests, with an index of their inputs so that none is added twice."""

    def __init__(self, problem: Problem, validator: InputValidator) -> None:
        self.problem = problem
        """The problem with all its tests, the added ones included."""
        self.sound: list[CorpusEntry] = []
        """The tests that are valid, and that the reference passes."""
        self.added: list[str] = []
        """The names of the tests that were added."""
        self._validator = validator
        self._names_by_input: dict[bytes, list[str]] = {}
        for test in problem.tests:
            self._names_by_input.setdefault(self._digest(test), []).append(test.name)

    def _digest(self, test: TestCase) -> bytes:
        """Hashes a test's input. Trailing spaces are ignored, unless the tests are raw."""
        data = read_test_file(test.input, self.problem)
        if not self.problem.test_files.raw:
            data = b"\n".join(map(bytes.rstrip, data.rstrip().split(b"\n")))
        return hashlib.sha256(data).digest()

    def _subtasks_of(self, test_name: str) -> set[str]:
        subtasks = self.problem.scoring.subtasks
        return {subtask.name for subtask in subtasks if matches(test_name, subtask.tests)}

    def duplicates(self) -> list[tuple[str, str]]:
        """Returns the name of each test that needlessly repeats an earlier one, and that one's."""
        return [
            (name, original)
            for original, *others in self._names_by_input.values()
            for name in others
            if not self._lie_in_different_subtasks(name, original)
        ]

    def _lie_in_different_subtasks(self, one: str, other: str) -> bool:
        first, second = self._subtasks_of(one), self._subtasks_of(other)
        return bool(first and second) and first.isdisjoint(second)

    def sound_in(self, subtask: Subtask | None) -> list[CorpusEntry]:
        """Returns the sound tests that a solution must pass to earn a subtask; for None, all."""
        if subtask is None:
            return self.sound
        counted = {subtask.name, *Groups(self.problem, ()).requirements[subtask.name]}
        return [entry for entry in self.sound if counted & self._subtasks_of(entry.test.name)]

    def empty_subtasks(self) -> list[Subtask]:
        filled = {name for test in self.problem.tests for name in self._subtasks_of(test.name)}
        return [subtask for subtask in self.problem.scoring.subtasks if subtask.name not in filled]

    def names_of(self, entry: CorpusEntry, subtask: Subtask | None) -> list[str]:
        """Returns the tests that have this entry's input, in the subtask if one is given."""
        names = self._names_by_input.get(self._digest(entry.test), [])
        return [name for name in names if subtask is None or matches(name, subtask.tests)]

    def was_added_before(self, entry: CorpusEntry, subtask: Subtask | None) -> bool:
        """Says whether an earlier audit stored this entry's input."""
        names = self.names_of(entry, subtask)
        return any(matches(name, ADDED_TEST_GLOBS) and name not in self.added for name in names)

    def add(self, stem: str, entry: CorpusEntry) -> bool:
        """Stores a test in the subtasks that it fits. Returns False if they have it already."""
        problem = self.problem
        data = read_test_file(entry.test.input, problem)
        answer = None if entry.test.answer is None else read_test_file(entry.test.answer, problem)
        same_input = self._names_by_input.setdefault(self._digest(entry.test), [])
        names = self._names_needed(stem, data, same_input)
        for name in names:
            choose_name = partial(store.free_name, problem, name, always_number=False)
            test = store.add_test(problem, choose_name, data, answer)
            same_input.append(test.name)
            self._include(entry._replace(test=test))
        return bool(names)

    def _names_needed(self, stem: str, data: bytes, same_input: list[str]) -> list[str]:
        """Returns the names under which to store an input, given the tests that have it already."""
        covered = {subtask for name in same_input for subtask in self._subtasks_of(name)}
        names = names_in_subtasks(self._validator, self.problem, stem, data)
        names = [name for name in names if covered.isdisjoint(self._subtasks_of(name))]
        if not names and not same_input:
            return [stem]
        return names

    def _include(self, entry: CorpusEntry) -> None:
        self.added.append(entry.test.name)
        self.sound.append(entry)
        tests = sorted((*self.problem.tests, entry.test), key=lambda test: order_of_test(test.name))
        self.problem = replace(self.problem, tests=tuple(tests))
