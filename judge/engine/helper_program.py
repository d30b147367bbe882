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


class HelperProgram(NamedTuple):
    """A helper that is built and ready to run."""

    helper: Helper
    program: Program
    sandbox: Sandbox
    warm: bool

    def command(self, call: Call, wait_s: float = 0) -> Command:
        """Returns the command for a call that may have to wait `wait_s` for a solution."""
        caps = Caps(self.helper.time_s, _IDLE_S + wait_s, 2048 * MIB, 256 * MIB)
        command = self.program.command(caps, call.args, self.warm)
        files = {**command.files, **call.files}
        return command._replace(stdin=call.stdin, files=files, collect=call.collect)

    def run(self, call: Call) -> contextlib.closing[Outcome]:
        """Runs it, and returns the outcome for use in a `with` block."""
        return contextlib.closing(self.sandbox.run(self.command(call)))

    def lost_a_thread(self, outcome: Outcome) -> bool:
        return self.program.language.lost_a_thread(outcome.stderr)

    def _crashed(self, outcome: Outcome) -> bool:
        if outcome.stopped or outcome.exit_code < 0 or self.lost_a_thread(outcome):
            return True
        # An uncaught exception exits with 1 or 2, which to testlib also mean a wrong answer.
        said = outcome.stderr.decode(errors="replace")
        deliberate = outcome.exit_code not in (1, 2) or said.startswith("wrong ")
        return not deliberate and self.program.language.died_of_exception(said)

    def fault(self, outcome: Outcome, what: str = "") -> JudgeError:
        """Returns the error that tells how it broke down."""
        hint = denial_hint(outcome, self.sandbox.protections)
        if self.lost_a_thread(outcome) and not outcome.stopped:
            what = "had an uncaught exception in a thread"
        ending = f"{self.helper.path.name} {what or how_it_ended(outcome)}"
        return JudgeError("\n".join(filter(None, [ending, self.program.said(outcome), hint])))

    def result(self, outcome: Outcome) -> CheckResult:
        """Returns what a checker or an interactor decided. Raises JudgeError if it broke down."""
        if self._crashed(outcome):
            raise self.fault(outcome)
        try:
            return adapter_for(self.helper).result(outcome)
        except JudgeError as error:
            raise type(error)(str(self.fault(outcome, str(error)))) from None

    def check(self, make_call: Callable[[Helper], Call]) -> CheckResult:
        """Runs a checker and returns what it decided. Raises JudgeError."""
        with self.run(make_call(self.helper)) as outcome:
            result = self.result(outcome)
        if result.needs_stderr:
            plain = self._replace(helper=without_report_file(self.helper))
            with plain.run(make_call(plain.helper)) as again:
                if again.exit_code == outcome.exit_code and not plain._crashed(again):
                    result = plain.result(again)
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        return result

    def accepts_input(self, outcome: Outcome) -> bool:
        """Says whether a validator took its input."""
        accepted = adapter_for(self.helper).accepts_input(outcome.exit_code)
        return accepted and not self.lost_a_thread(outcome)
