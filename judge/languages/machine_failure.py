"""Tells a build that the machine has spoilt from one that fails because of its source."""

import re
from collections.abc import Iterable
from pathlib import Path

from judge.model.units import MIB
from judge.sandbox.command import Outcome
from judge.sandbox.diagnosis import SIGNALS_FROM_OUTSIDE, folder_or_tmpdir_lacks, how_it_ended

_FULL_DISK = "the disk is full"
_KILLED = "the compiler was killed"
_SIGNS = {
    _FULL_DISK: rb"no space left on device|quota exceeded|disk full",
    "the disk cannot be used": rb"input/output error|read-only file system|stale file handle",
    "the machine has no memory left for the compiler": (
        rb"cannot allocate memory|memory exhausted|out of memory allocating|runtime: out of memory"
        rb"|LLVM ERROR: out of memory|memory allocation of \d+ bytes failed"
        rb"|insufficient memory for the Java|could not reserve enough space"
    ),
    "the machine has no processes or files left for the compiler": (
        rb"resource temporarily unavailable|cannot fork|too many open files"
        rb"|unable to create (?:new )?native thread"
    ),
    _KILLED: (
        rb"(?:killed|terminated|hangup|interrupt) signal terminated program"
        rb"|terminated with signal (?:1|2|9|15)\b|signal: (?:killed|terminated|9\b|15\b)"
        rb"|unable to execute command: (?:killed|terminated)|\(exit code: -(?:9|15)\)"
    ),
}
"""For each cause, a regex for the words in which compilers and linkers report it."""
_SHELL_SIGNAL_BASE = 128
"""A shell exits with this plus the number of the signal that killed its command."""
_ERROR_IN_SOURCE = rb":\d+:\d+: error: "
"""GCC and Clang word a failure of the machine as a "fatal error", or give it no column."""
_LEAST_FREE_BYTES = MIB
_MOST_READ_BYTES = 64 * 1024


def machine_failure(outcome: Outcome, folder: Path, sources: Iterable[bytes]) -> str | None:
    """Returns how the machine made a compiler fail in `folder`, or None if it did not."""
    if outcome.succeeded:
        return None
    if outcome.stopped in ("idle", "request"):
        return f"the compiler {how_it_ended(outcome)}"
    if outcome.stopped:  # the source took it past one of the limits of a build
        return None
    printed = outcome.stdout.read(_MOST_READ_BYTES) + outcome.stderr
    outcome.stdout.seek(0)
    return cause_of_exit(outcome.exit_code, printed, folder, sources)


def cause_of_exit(code: int, printed: bytes, folder: Path, sources: Iterable[bytes]) -> str | None:
    """Returns what in a failed compiler's exit code and messages points to the machine."""
    if -code in SIGNALS_FROM_OUTSIDE or code - _SHELL_SIGNAL_BASE in SIGNALS_FROM_OUTSIDE:
        return _KILLED
    cause = _cause_in_words(printed, sources)
    if cause:
        return cause
    # On a full disk, the compiler's complaint may itself have been lost.
    if folder_or_tmpdir_lacks(folder, _LEAST_FREE_BYTES):
        return _FULL_DISK
    return None


def blames_source(printed: bytes) -> bool:
    """Says whether a compiler has found an error at some line and column of a source."""
    return re.search(_ERROR_IN_SOURCE, printed) is not None


def _cause_in_words(printed: bytes, sources: Iterable[bytes]) -> str | None:
    """Returns the cause that a compiler names, unless the words may be the source's own."""
    if blames_source(printed):  # as by a `static_assert`, which can print anything
        return None
    source_text = b"\n".join(sources).lower()
    for cause, pattern in _SIGNS.items():
        for sign in set(re.findall(pattern, printed, re.IGNORECASE)):
            if sign.lower() not in source_text:  # a compiler quotes the source
                return cause
    return None
