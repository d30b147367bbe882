"""What `judge import` and `judge export` do about the problems that they refused."""

from collections.abc import Sequence

from judge.app.exchange import Refusal
from judge.cli import exits
from judge.model.errors import JudgeError


def exit_code(refused: Sequence[Refusal]) -> int:
    """Returns the exit code of an import or an export that refused these problems."""
    if any(isinstance(refusal.error, JudgeError) for refusal in refused):
        return exits.JUDGE_ERROR
    if refused:
        return exits.BAD_USAGE
    return exits.OK
