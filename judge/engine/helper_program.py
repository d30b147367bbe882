"""Runs a problem's own programs: checkers, interactors, validators and generators."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from judge.checking.protocols import Call, CheckResult, adapter_for, without_report_file
from judge.languages.program import Program
from judge.model.errors import JudgeError
from judge.model.programs import Helper
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.sandbox.command import Caps, Command, Outcome
from judge.sandbox.diagnosis import denial_hint, how_it_ended
from judge.sandbox.interface import Sandbox

_IDLE_S = 3.0
_MEMORY_BYTES = 2048 * MIB
_OUTPUT_BYTES = 256 * MIB
_EXIT_CODES_OF_EXCEPTIONS = (1, 2)


class HelperProgram(NamedTuple):
    """A helper that is built and ready to run."""

    helper: Helper
    program: Program
    sandbox: Sandbox
    warm: bool
    """Whether a Python helper may be forked from an interpreter that is already started."""

    def command(self, call: Call, wait_s: float = 0) -> Command:
        """Returns the command for a call that may have to wait `wait_s` for a solution."""
        caps = Caps(self.helper.time_s, _IDLE_S + wait_s, _MEMORY_BYTES, _OUTPUT_BYTES)
        command = self.program.command(caps, call.args, self.warm)
        files = {**command.files, **call.files}
        return command._replace(stdin=call.stdin, files=files, collect=call.collect)

    def run(self, call: Call) -> contextlib.closing[Outcome]:
        """Runs the helper, and returns the outcome for use in a `with` block."""
        return contextlib.closing(self.sandbox.run(self.command(call)))

    def check(self, make_call: Callable[[Helper], Call]) -> CheckResult:
        """Runs a checker and returns what it decided. Raises JudgeError."""
        with self.run(make_call(self.helper)) as outcome:
            result = self.result(outcome)
        if result.needs_stderr:
            result = self._check_without_report_file(make_call, outcome.exit_code) or result
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        return result

    def _check_without_report_file(
        self, make_call: Callable[[Helper], Call], exit_code: int
    ) -> CheckResult | None:
        """Runs a testlib checker so that it explains itself on stderr. It must end as before."""
        plain = self._replace(helper=without_report_file(self.helper))
        with plain.run(make_call(plain.helper)) as outcome:
            if outcome.exit_code != exit_code or plain._crashed(outcome):
                return None
            return plain.result(outcome)

    def result(self, outcome: Outcome) -> CheckResult:
        """Returns what a checker or an interactor decided. Raises JudgeError if it broke down."""
        if self._crashed(outcome):
            raise self.fault(outcome)
        try:
            return adapter_for(self.helper).result(outcome)
        except JudgeError as error:
            raise self.fault(outcome, str(error), kind=type(error)) from None

    def accepts_input(self, outcome: Outcome) -> bool:
        """Says whether a validator accepted its input."""
        is_accepted = adapter_for(self.helper).accepts_input(outcome.exit_code)
        return is_accepted and not self.lost_a_thread(outcome)

    def lost_a_thread(self, outcome: Outcome) -> bool:
        """Says whether an uncaught exception ended one of the helper's threads."""
        return self.program.language.lost_a_thread(outcome.stderr)

    def fault(
        self, outcome: Outcome, what: str = "", kind: type[JudgeError] = JudgeError
    ) -> JudgeError:
        """Returns an error that says `what` the helper did wrong, or else how it ended."""
        if self.lost_a_thread(outcome) and not outcome.stopped:
            what = "had an uncaught exception in a thread"
        lines = [
            f"{self.helper.path.name} {what or how_it_ended(outcome)}",
            self.program.said(outcome),
            denial_hint(outcome, self.sandbox.protections),
        ]
        return kind("\n".join(line for line in lines if line))

    def _crashed(self, outcome: Outcome) -> bool:
        if outcome.stopped or outcome.exit_code < 0 or self.lost_a_thread(outcome):
            return True
        # To testlib these exit codes also mean a wrong answer, so stderr has to decide.
        stderr = outcome.stderr.decode(errors="replace")
        if outcome.exit_code not in _EXIT_CODES_OF_EXCEPTIONS or stderr.startswith("wrong "):
            return False
        return self.program.language.died_of_exception(stderr)
