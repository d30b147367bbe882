"""The wording of errors, whether they end a command or concern only one of its files."""

from judge.model.errors import JudgeError, UsageError


def judge_error_message(error: JudgeError) -> str:
    return f"JE (judge error): {error}"


def as_usage_error(error: OSError) -> UsageError:
    """Restates an error of the operating system with its path and a remedy."""
    reason = (error.strerror or str(error)).lower()
    fix = "Check the path, its permissions and the free space."
    return UsageError(reason, fix, error.filename)
