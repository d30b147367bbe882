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
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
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

_PROCESS_SLOTS = threading.BoundedSemaphore(4)
"""One process can take some hundreds of MiB, so only a few run at once."""


def computed_apart(work: Callable[[], _Result], deadline: Callable[[], float]) -> _Result:
    """Returns the result of `work`, which must be picklable, or raises its UsageError.

    Raises OutOfBudgetError once the deadline, which may move meanwhile, has passed, and JudgeError
    if the process dies.
    """
    # The request is a file, since `communicate` stops writing to a pipe after its first time-out.
    with _process_slot(deadline), tempfile.TemporaryFile() as request:
        pickle.dump((os.getpid(), work), request)
        request.seek(0)
        with _start(request) as process:
            try:
                reply, stderr = _replies_of(process, deadline)
            finally:
                process.kill()
    if process.returncode:
        reason = _cause_of_death(process.returncode, stderr)
        raise JudgeError(f"the process for a large input failed: {reason}")
    result = pickle.loads(reply)
    if isinstance(result, UsageError):
        raise result
    return cast(_Result, result)


@contextlib.contextmanager
def _process_slot(deadline: Callable[[], float]) -> Iterator[None]:
    while not _PROCESS_SLOTS.acquire(timeout=_LOOK_AGAIN_S):
        if time.monotonic() > deadline():
            raise OutOfBudgetError
    try:
        yield
    finally:
        _PROCESS_SLOTS.release()


def _start(request: IO[bytes]) -> "subprocess.Popen[bytes]":
    # With -I and -S, Python starts sooner and imports nothing from the user's folder. It then
    # misses the import hook of an editable install, so it is also told where this package is.
    import_path = [*map(os.path.abspath, sys.path), str(_PACKAGE_PARENT)]
    return subprocess.Popen(
        [sys.executable, "-ISc", _START, *import_path],
        stdin=request,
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


def _cause_of_death(status: int, stderr: bytes) -> str:
    if status == -signal.SIGKILL:
        return "it was killed, which usually means that the machine ran out of memory"
    return shorten(stderr, _SHOWN_STDERR, keep_end=True) or f"status {status}"


def main() -> None:
    """The other process: does the work on its stdin, and writes what came of it to its stdout."""
    gc.disable()  # it would search the growing input again and again
    judge_pid, work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_when_orphaned, args=[judge_pid], daemon=True).start()
    try:
        result = work()
    except UsageError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


def _exit_when_orphaned(judge_pid: int) -> None:
    while os.getppid() == judge_pid:
        time.sleep(_LOOK_AGAIN_S)
    os._exit(1)
