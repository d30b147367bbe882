"""Lets one search try each of its inputs on several solutions.

A `Panel` stands where the search would run its single solution, and reports the first member that
fails. The members share a `RememberingTester`, so the reference answers each input only once, and
a search that starts again repeats no run.
"""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError
from judge.languages.program import Program
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import TestCase
from judge.model.programs import Solution
from judge.model.results import Counterexample
from judge.model.units import MIB
from judge.stress.builds import Builds
from judge.stress.differential import DifferentialTester
from judge.stress.state import Failure

_MOST_REMEMBERED_BYTES = 256 * MIB
"""Once the remembered answers total this much, further ones are computed whenever needed."""
_MOST_ERRORS = 20
"""A member whose runs could not be judged this often is given up."""
_LOCK_COUNT = 256


@dataclass
class RememberingTester(DifferentialTester):
    """A tester that remembers the reference's answers, and the tests that each program passed."""

    def __post_init__(self) -> None:
        # Predictions would need live interpreters for every solution, which a class has too many
        # of, and the reference would run once more for each answer that has to be confirmed.
        self.uses_predictions = False
        self._answers: dict[bytes, bytes | ReferenceFailedError] = {}
        self._remembered_bytes = 0
        self._locks = [threading.Lock() for _ in range(_LOCK_COUNT)]
        self._passes: set[tuple[int, int]] = set()

    @classmethod
    def like(cls, tester: DifferentialTester) -> "RememberingTester":
        """Returns a tester with the same problem and programs as this one."""
        return cls(**{each.name: getattr(tester, each.name) for each in fields(tester)})

    def answered(self, data: bytes) -> TestCase:
        if self.reference is None:
            return super().answered(data)
        digest = hashlib.sha256(data).digest()
        # Two workers that ask about one input take the same lock, so only one runs the reference.
        with self._locks[digest[0] % _LOCK_COUNT]:
            answer = self._answers.get(digest)
            if answer is None:
                answer = self._ask_reference(data, digest)
        if isinstance(answer, ReferenceFailedError):
            raise answer.with_traceback(None)
        return TestCase("", data, answer)

    def _ask_reference(self, data: bytes, digest: bytes) -> bytes | ReferenceFailedError:
        try:
            answer = super().answered(data).answer
        except ReferenceFailedError as error:
            self._answers[digest] = error
            return error
        assert isinstance(answer, bytes)
        if self._remembered_bytes + len(answer) <= _MOST_REMEMBERED_BYTES:
            self._remembered_bytes += len(answer)
            self._answers[digest] = answer
        return answer

    def counterexample(
        self, program: Program, test: TestCase, record: bool = False
    ) -> Counterexample | None:
        key = (id(program), hash((test.name, test.input, test.answer)))
        if key in self._passes:
            return None
        counterexample = super().counterexample(program, test, record)
        if counterexample is None:
            self._passes.add(key)
        return counterexample


@dataclass(eq=False)
class Member:
    """One solution of a joint search."""

    solution: Solution
    builds: Builds
    errors: list[UsageError | JudgeError] = field(default_factory=list)
    """Why some of its runs could not be judged. With any, it cannot count as having passed."""

    def owns(self, program: Program) -> bool:
        return program is self.builds.solution or program is self.builds.sanitized


class Panel(NamedTuple):
    """The solutions that one search runs on each input."""

    members: Sequence[Member]

    def first_failure(self, check: Callable[[Builds], Failure | None]) -> Failure | None:
        """Applies `check` to one member after another, and returns the first failure.

        An error that may be due to one member, such as a checker's crash on its output, is noted
        against that member and does not stop the others.
        """
        for member in self.members:
            if len(member.errors) >= _MOST_ERRORS:
                continue
            try:
                failure = check(member.builds)
            except JudgeError as error:
                member.errors.append(error)
                continue
            if failure:
                return failure
        return None
