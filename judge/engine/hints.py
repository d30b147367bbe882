"""Names the likely cause of a failure, in one line and only on evidence."""

from judge.checking.protocols import Ruling
from judge.languages.program import Program
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome


def thread_failure(program: Program, outcome: Outcome) -> Ruling | None:
    """Returns the verdict for an exception that ended a thread and left the exit code at 0."""
    if not program.language.lost_a_thread(outcome.stderr):
        return None
    if program.language.ran_out_of_memory(outcome.stderr.decode(errors="replace")):
        return Ruling(Verdict.MLE, "a thread asked for more memory than there is")
    return Ruling(Verdict.RE, "an uncaught exception ended a thread")
