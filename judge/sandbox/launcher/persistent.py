"""A confined Python that stays, and runs its script once for each request.

Each run gets a new `__main__`, new standard streams and an empty folder, but shares the standard
library with the runs before it. A reply is the sizes of some parts, -1 for one that is missing, and
then the parts.
"""

from __future__ import annotations

import _socket
import _thread
import atexit
import builtins
import gc
import os
import resource
import sys
from _contextvars import Context
from _struct import pack
from time import monotonic

from . import wire
from .watch import RSS_UNIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


HOLD_BACK_S = 0.02
"""Replies wait so long for more, since waking the judge can cost more than a run."""
_KEPT_STDERR = 1024
_end_process = os._exit


class _AbruptExit(BaseException):
    """The script has called `os._exit`, as every Checktestdata validator does."""


def serve_script() -> NoReturn:
    """Runs the script for each request that comes over standard input, which is a socket."""
    try:
        channel = _socket.socket(fileno=os.dup(0))
        script = _Script(sys.argv[0])
        while True:
            requests, most_s, most_memory = wire.receive(channel)
            replies, sent = [], monotonic()
            for request in requests:
                began = monotonic()
                replies.append(_packed(script.run(request)))
                memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT
                if memory > most_memory or monotonic() - began > most_s:
                    raise SystemExit
                if request is requests[-1] or monotonic() - sent > HOLD_BACK_S:
                    channel.sendall(b"".join(replies))
                    replies, sent = [], monotonic()
    finally:
        _end_process(1)


def _packed(parts: list[bytes | None]) -> bytes:
    sizes = [-1 if part is None else len(part) for part in parts]
    return pack(f"={len(sizes)}q", *sizes) + b"".join(filter(None, parts))


def _nameless_file() -> int:
    descriptor = os.open("stream", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink("stream")
    return descriptor


def _refill(descriptor: int, content: bytes) -> None:
    if content:
        os.pwrite(descriptor, content, 0)
    os.ftruncate(descriptor, len(content))
    os.lseek(descriptor, 0, os.SEEK_SET)


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def _use_streams(streams: list[Any]) -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        vars(sys)[name] = vars(sys)[f"__{name}__"] = streams[number]


class _Script:
    """The program, with the state of the interpreter that is put back after each of its runs."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._folder = os.path.dirname(path)
        self._code = compile(_read(path) or b"", path, "exec", dont_inherit=True)
        self._pid = os.getpid()
        self._main_thread = _thread.get_ident()
        self._scratch = os.getcwd()
        self._descriptors = [_nameless_file() for _ in range(3)]
        self._first_streams = [sys.stdin, sys.stdout, sys.stderr]
        self._search_path = [self._folder, *sys.path]
        self._excepthook = sys.excepthook
        self._builtins = dict(vars(builtins))
        self._settings: list[tuple[Any, int]] = [
            (sys.setrecursionlimit, sys.getrecursionlimit()),
            (_thread.stack_size, 0),
        ]
        if hasattr(sys, "get_int_max_str_digits"):
            self._settings.append((sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
        self._modules = set(sys.modules)
        self._abrupt_end: tuple[int, int] | None = None
        """If this run has called `os._exit`: the exit code, and the size of stdout then."""
        vars(os)["_exit"] = self._exit_abruptly
        atexit._clear()

    def run(self, request: dict[str, Any]) -> list[bytes | None]:
        """Returns the exit code as a byte, stdout, the start of stderr, and the named files."""
        for name, content in request["files"].items():
            with open(name, "xb") as file:
                file.write(content)
        stdin, stdout, stderr = self._descriptors
        _refill(stdin, request["stdin"])
        _refill(stdout, b"")
        _refill(stderr, b"")
        sys.argv = [self._path, *request["arguments"]]
        sys.path = list(self._search_path)
        streams = self._open_streams()
        context = Context()  # where `decimal` keeps its precision and rounding
        exit_code = context.run(self._execute)
        context.run(self._shut_down, streams)
        self._restore()
        exit_code, size = self._abrupt_end or (exit_code, os.fstat(stdout).st_size)
        self._abrupt_end = None
        output = os.pread(stdout, size, 0)
        os.chdir(self._scratch)
        files = [_read(name) for name in request["collect"]]
        for name in os.listdir(self._scratch):
            os.unlink(os.path.join(self._scratch, name))
        return [bytes([exit_code]), output, os.pread(stderr, _KEPT_STDERR, 0), *files]

    def _open_streams(self) -> list[Any]:
        streams = []
        for number, like in enumerate(self._first_streams):
            os.dup2(self._descriptors[number], number)
            mode = "w" if number else "r"
            streams.append(open(number, mode, -1, like.encoding, like.errors, "\n", closefd=False))  # noqa: SIM115
        _use_streams(streams)
        return streams

    def _execute(self) -> int:
        """Runs the script, and returns the code with which its own interpreter would exit."""
        main = sys.modules["__main__"] = type(sys)("__main__")
        vars(main).update(__file__=self._path, __builtins__=builtins)
        try:
            exec(self._code, vars(main))
        except SystemExit as leaving:
            if leaving.code is None:
                return 0
            return leaving.code % 256 if isinstance(leaving.code, int) else 1
        except _AbruptExit:
            pass
        except Exception as error:
            self._call_own_excepthook(error)
            return 1
        return 0

    def _call_own_excepthook(self, error: Exception) -> None:
        if sys.excepthook is self._excepthook:
            return
        try:  # noqa: SIM105
            sys.excepthook(type(error), error, error.__traceback__)
        except (_AbruptExit, Exception):
            pass

    def _exit_abruptly(self, code: int) -> NoReturn:
        """Stands in for `os._exit`. What is still in a buffer now would never be written."""
        # An exception would end only that child or thread.
        if os.getpid() != self._pid or _thread.get_ident() != self._main_thread:
            _end_process(code)
        if self._abrupt_end is None:
            self._abrupt_end = code % 256, os.fstat(self._descriptors[1]).st_size
        raise _AbruptExit

    def _shut_down(self, streams: list[Any]) -> None:
        # In the interpreter's own order: threads, exit handlers, buffers, objects.
        if os.getpid() != self._pid:  # a child that the script forked
            raise SystemExit
        if threading := sys.modules.get("threading"):
            while others := set(threading.enumerate()) - {threading.current_thread()}:
                others.pop().join()
        atexit._run_exitfuncs()
        for name in "stdout", "stderr":
            if not getattr(vars(sys)[name], "closed", False):
                vars(sys)[name].flush()
        _use_streams(streams)
        imported = sys.modules.keys() - self._modules
        own = set(filter(self._is_own, imported))
        self._modules |= imported - own
        for name in ("__main__", *own):
            del sys.modules[name]
        if vars(builtins) != self._builtins:
            vars(builtins).update(self._builtins)
            for name in vars(builtins).keys() - self._builtins.keys():
                delattr(builtins, name)
        gc.collect()
        _use_streams(self._first_streams)
        streams.clear()  # which flushes what destructors printed

    def _is_own(self, module: str) -> bool:
        names = getattr(sys.modules[module], "__dict__", {})
        places = [names.get("__file__"), *(names.get("__path__") or ())]
        return any(str(place).startswith(self._folder) for place in places)

    def _restore(self) -> None:
        # What a solution may set too late must not be there in time for its next run.
        for setter, value in self._settings:
            setter(value)
        sys.excepthook = self._excepthook
        gc.freeze()  # what it imported need not be searched again
