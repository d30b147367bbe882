"""The kind of task in which the solution is a Python function, and a test is a call of it."""

import io
import os
import re
import signal

from judge.checking.calls import call_in_words, require_calls
from judge.checking.protocols import CheckResult
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import Execution
from judge.model.errors import JudgeError
from judge.model.problem import RequiredFunction, TestCase
from judge.model.text import shorten
from judge.model.verdict import Verdict
from judge.workspace.text import read_test_file

_REPORT = re.compile(rb"(?m)^!(\w+)(?: (\d{1,6}))?(?: (\w+))?\n\Z")
_NO_VALUE = re.compile(rb"<(\w+) object>\n")
_LONGEST_REPORT_BYTES = 300
_SHOWN = 200


class FunctionTask(PlainTask):
    """Runs the caller, `languages/programs/caller.py`, and reads its report of a failure."""

    @property
    def function(self) -> RequiredFunction:
        assert self.problem.task.function
        return self.problem.task.function

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        calls = read_test_file(test.input, self.problem).decode(errors="replace")
        require_calls(self.function, calls)
        run = super().run(test, careful, record)
        size = run.output.seek(0, os.SEEK_END)
        run.output.seek(max(0, size - _LONGEST_REPORT_BYTES))
        ending = run.output.read()
        run.output.seek(0)
        try:
            run = run._replace(result=self._failure_of(run, calls, ending))
        except JudgeError:
            run.close()
            raise
        # A report is no output of the solution's. The outcome still closes the real file.
        return run._replace(output=io.BytesIO()) if _REPORT.search(ending) else run

    def _failure_of(self, run: Execution, calls: str, ending: bytes) -> CheckResult | None:
        """Returns the verdict, unless that depends on the values. `ending` ends the output."""
        report = _REPORT.search(ending)
        if run.outcome.exit_code == -signal.SIGPROF:
            return CheckResult(
                Verdict.TLE, f"a call took more than {self.function.call_limit_s:g} s"
            )
        if run.result and run.result.verdict is not Verdict.RE:
            return run.result
        if self.function.is_strict and (odd := _NO_VALUE.fullmatch(ending)):
            return CheckResult(
                Verdict.RE, f"it returned a {odd[1].decode()}, which no answer can be"
            )
        if ending and not (report or run.result):
            return None
        if run.result:
            return self._crash(run, run.result, calls)
        if report is None:
            return self._reported("exited", 0, "", calls)
        kind, line, name = (part.decode() for part in report.groups(b""))
        return self._reported(kind, int(line or 0), name, calls)

    def _crash(self, run: Execution, crash: CheckResult, calls: str) -> CheckResult:
        said = self.program.said(run.outcome)
        last_line = said.rpartition("\n")[2]
        if self.function.asserted or not re.match(r"[\w.]*(Error|Exception)\b", last_line):
            return crash
        call = call_in_words(self.function.name, calls)
        return CheckResult(Verdict.RE, f"{call} raised {shorten(last_line, _SHOWN)}")

    def _reported(self, kind: str, line: int, name: str, calls: str) -> CheckResult:
        """Words a report. The solution could have written it, so none of its text is passed on."""
        function = self.function
        if kind == "missing":
            return CheckResult(Verdict.RE, f"it does not define {function.name}")
        if kind == "forbidden" and name in function.forbidden:
            return CheckResult(Verdict.WA, f"line {line} uses {name}, which is not allowed here")
        if kind == "numpy" and function.asserted and "import numpy" in calls:
            raise JudgeError("the tests need numpy, which the solutions' Python lacks")
        if kind == "assertion":
            failed = "".join(calls.split("\n")[line - 1 : line]).strip()
            return CheckResult(Verdict.WA, f"an assertion failed: {shorten(failed, _SHOWN)}")
        if function.asserted:
            return CheckResult(Verdict.WA, "the tests did not run to their end")
        call = call_in_words(function.name, calls)
        return CheckResult(Verdict.WA, f"{call} ended the program, and did not return")
