"""Notices when a problem is edited while items are being judged on it.

A result is stored under the digest that its problem had at the start, but tests and checkers are
read later. After an edit, the result would be filed under a version that it was not judged on, and
be reused if the edit were undone.
"""

import hashlib

from judge.bulk.identity import file_stamp
from judge.bulk.portable import files_of, pack
from judge.engine.engine import Engine
from judge.model.errors import UsageError
from judge.model.problem import Problem


class ProblemEditedError(UsageError):
    """A problem's files changed in the middle of a run."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(
            f"the problem {problem.id} was edited while it was being judged",
            "Run the same command again once the edit is complete.",
        )


class EditWatcher:
    """Remembers the state of each problem's files, and compares it with their present state."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stamps: dict[str, bytes | None] = {}

    def watch(self, problem: Problem, digest: str) -> None:
        """Notes the state of the problem's files, which must still have this digest."""
        if problem.id in self._stamps:
            return
        stamp = self._stamp(problem)
        if stamp is not None and pack(self._engine, problem).digest != digest:
            raise ProblemEditedError(problem)
        self._stamps[problem.id] = stamp

    def require_unchanged(self, problem: Problem) -> None:
        """Raises ProblemEditedError if any file has been written since `watch`."""
        before = self._stamps[problem.id]
        if before is not None and self._stamp(problem) != before:
            raise ProblemEditedError(problem)

    def _stamp(self, problem: Problem) -> bytes | None:
        """Returns a digest of the files' states, or None if the problem is wholly in memory."""
        files = files_of(self._engine, problem)
        if not files:
            return None
        digest = hashlib.sha256()
        for name, source in files.items():
            digest.update(ascii(name).encode())
            if isinstance(source, bytes):
                digest.update(source)
            else:
                digest.update(repr(file_stamp(source)).encode())
        for helper in problem.judging_programs:
            if helper.source is None:
                digest.update(repr(file_stamp(helper.path)).encode())
        return digest.digest()
