"""Runs a problem's checker, and makes sure that its reply means what it seems to.

Two things can make a reply misleading, and both are found out by experiment.

A checker accepts by exiting with 0 unless its protocol is stated. But so does one that was written
to print its verdict, as in `print("OK" if same else "Mismatch")`. So a checker that accepts in any
way but testlib's own is tried once on a right output and on nonsense. If it exits with 0 for both
and only its words differ, its acceptance is JE.

A test may have no answer. The checker is then given an empty one, but its rejection only counts
if the checker has been seen not to need the answer.
"""

import contextlib
import io
import re
from enum import Enum, auto
from typing import BinaryIO, NamedTuple

from judge.checking.protocols import Call, CheckResult, adapter_for
from judge.engine.engine import Engine
from judge.model.errors import JudgeError, MachineError, UnclearCheckerError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file, read_test_file

_NONSENSE = b"-987654321\n"
_OTHER_NONSENSE = b"987654321\n"
_SAYS_OK = r"(?i)ok\b"
_HOW_TO_REJECT = "it is called with INPUT OUTPUT ANSWER, and must exit with 1 to reject"


class _Habit(Enum):
    """What a checker does when it is given nonsense as the output."""

    REJECTS = auto()
    CRASHES = auto()
    ONLY_CHANGES_ITS_WORDS = auto()
    ACCEPTS = auto()


class Checker(NamedTuple):
    """A problem's checker. Its methods raise JudgeError if it breaks down."""

    engine: Engine
    problem: Problem
    helper: Helper

    def check(self, test: TestCase, output: BinaryIO) -> CheckResult:
        """Returns the checker's verdict on an output."""
        result = self._run(test, output)
        is_testlib_assumed = (
            self.helper.protocol == "testlib" and not self.helper.is_protocol_stated
        )
        says_ok = re.match(_SAYS_OK, result.message)
        if is_testlib_assumed and result.verdict is Verdict.AC and not says_ok:
            self._require_real_acceptance(test, result)
        if result.doubt:
            self.engine.warn(f"{self.helper.path.name} {result.doubt}")
        return result

    def check_without_answer(self, test: TestCase, output: BinaryIO) -> CheckResult:
        """Returns WA if the output is wrong whatever the answer is, and otherwise SKIP."""
        output.seek(0)
        printed = output.read()
        result = self.try_on(test, printed, answer=b"")
        if result.verdict in (Verdict.AC, Verdict.PA):
            remark = "the checker found no fault without one"
        elif result.verdict is not Verdict.WA:
            remark = "the checker failed without one"
        elif self._can_accept_without_answer() and self._ignores_answer(test, printed, result):
            return result
        else:
            remark = f"the checker, which may need one, says: {result.message}"
        return CheckResult(Verdict.SKIP, f"it has no answer; {remark}", unknown=Unknown.NO_ANSWER)

    def try_on(self, test: TestCase, output: bytes, answer: bytes) -> CheckResult:
        """Runs the checker as an experiment, in which a breakdown of its own is simply JE."""
        try:
            return self._run(test._replace(answer=answer), io.BytesIO(output))
        except MachineError:
            raise
        except JudgeError as error:
            return CheckResult(Verdict.JE, str(error), unknown=error.cause)

    def _ignores_answer(self, test: TestCase, output: bytes, result: CheckResult) -> bool:
        """Says whether the verdict that an empty answer gave is also given with other answers."""
        answers = (output, _NONSENSE, _OTHER_NONSENSE)
        return all(self.try_on(test, output, each).verdict is result.verdict for each in answers)

    def _can_accept_without_answer(self) -> bool:
        """Says whether the checker can accept a known right output with an empty answer file."""
        for test in self.problem.tests:
            if test.answer is not None:
                right_output = read_test_file(test.answer, self.problem)
                return self.try_on(test, right_output, answer=b"").verdict is Verdict.AC
        return False

    def _run(self, test: TestCase, output: BinaryIO) -> CheckResult:
        with contextlib.ExitStack() as stack:

            def make_call(helper: Helper) -> Call:
                output.seek(0)
                data = stack.enter_context(open_test_file(test.input, self.problem))
                answer = stack.enter_context(open_test_file(test.answer, self.problem))
                return adapter_for(helper).call(data, answer, output)

            return self.engine.build_helper(self.problem, self.helper).check(make_call)

    def _require_real_acceptance(self, test: TestCase, result: CheckResult) -> None:
        """Raises UnclearCheckerError if the checker's exit code 0 is not its verdict."""
        name = self.helper.path.name
        key = ("habit", self.helper.path, self.helper.source)
        habit = self.engine.once(key, lambda: self._find_habit(test, result))
        if habit is _Habit.REJECTS:
            return
        if result.may_be_a_score:
            raise UnclearCheckerError(f"{name} {result.doubt}")
        if habit is _Habit.ONLY_CHANGES_ITS_WORDS:
            raise UnclearCheckerError(
                f"{name} seems to print its verdict, and exits with 0 even for nonsense; "
                f"{_HOW_TO_REJECT}. If it does mean AC, give it 'protocol: testlib'"
            )
        if habit is _Habit.ACCEPTS and self._only_defines_functions():
            raise UnclearCheckerError(f"{name} never calls its functions; {_HOW_TO_REJECT}")
        if habit is _Habit.ACCEPTS and test.answer:
            self.engine.warn(f"{name} also accepts nonsense as the output; {_HOW_TO_REJECT}")

    def _find_habit(self, test: TestCase, accepted: CheckResult) -> _Habit:
        answer = read_test_file(test.answer, self.problem)
        # As many tokens as the answer has, so that the checker can read them.
        nonsense = _NONSENSE * max(1, min(len(answer.split()), 1_000_000))
        result = self.try_on(test, nonsense, answer)
        if result.unknown is Unknown.UNCLEAR_CHECKER:
            return _Habit.ONLY_CHANGES_ITS_WORDS
        if result.verdict is Verdict.JE:
            return _Habit.CRASHES
        if result.verdict is not Verdict.AC:
            return _Habit.REJECTS
        right = self.try_on(test, answer, answer)
        if result.message == right.message == accepted.message:
            return _Habit.ACCEPTS
        return _Habit.ONLY_CHANGES_ITS_WORDS

    def _only_defines_functions(self) -> bool:
        """Says whether it is a Python module that another judge would import, as DMOJ does."""
        import ast

        sources, _ = self.engine.read_helper(self.problem, self.helper)
        if not sources.main.endswith(".py"):
            return False
        try:
            statements = ast.parse(sources.files[sources.main]).body
        except (SyntaxError, ValueError):  # it is for a newer Python than the judge's
            return False
        kinds = {type(statement) for statement in statements}
        return kinds - {ast.Import, ast.ImportFrom} == {ast.FunctionDef}
