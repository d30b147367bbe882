"""Does a long computation in a Python process of its own.

Making or reading an input of a million values takes a second or more of pure Python. On a thread,
that holds the interpreter's lock, for which every other worker then waits after each of its system
calls. `multiprocessing` is no way out: it either forks a process that has threads, or imports the
caller's main script again.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TypeVar, cast

from judge.format.budget import OutOfBudgetError
from judge.model.errors import JudgeError, UsageError
from judge.model.text import shorten

_Result = TypeVar("_Result")

_START = "import sys; sys.path[:] = sys.argv[1:]; from judge.stress.apart import main; main()"
_PACKAGE_PARENT = Path(__file__).parents[2]
_LOOK_AGAIN_S = 0.05
_SHOWN_STDERR = 1000

_PLACES = threading.BoundedSemaphore(4)
"""One process can take some hundreds of MiB, so only a few run at once."""


def computed_apart(work: Callable[[], _Result], deadline: Callable[[], float]) -> _Result:
    """Returns the result of `work`, which must be picklable, or raises its UsageError.

    Raises OutOfBudgetError once the deadline, which may move meanwhile, has passed.
    """
    # The order is a file, since `communicate` stops writing to a pipe after its first time-out.
    with _PLACES, tempfile.TemporaryFile() as order:
        pickle.dump(work, order)
        order.seek(0)
        with _start(order) as process:
            try:
                reply, stderr = _replies_of(process, deadline)
            finally:
                process.kill()
    if process.returncode:
        reason = shorten(stderr, _SHOWN_STDERR, keep_end=True) or f"status {process.returncode}"
        raise JudgeError(f"the process for a large input failed: {reason}")
    result = pickle.loads(reply)
    if isinstance(result, UsageError):
        raise result
    return cast(_Result, result)


def _start(order: IO[bytes]) -> "subprocess.Popen[bytes]":
    import_path = [*map(os.path.abspath, sys.path), str(_PACKAGE_PARENT)]
    return subprocess.Popen(
        [sys.executable, "-ISc", _START, *import_path],
        stdin=order,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # so that Ctrl-C is the judge's to handle
    )


def _replies_of(
    process: "subprocess.Popen[bytes]", deadline: Callable[[], float]
) -> tuple[bytes, bytes]:
    """Returns the process's stdout and stderr. Raises OutOfBudgetError."""
    while time.monotonic() <= deadline():
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_LOOK_AGAIN_S)
    raise OutOfBudgetError


def main() -> None:
    """The other process: does the work on its stdin, and writes what came of it to its stdout."""
    gc.disable()  # it would search the growing input again and again
    work = pickle.load(sys.stdin.buffer)
    try:
        result = work()
    except UsageError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
