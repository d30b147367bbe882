"""A confined Python that stays, and runs its script once for each request.

Each run gets a new `__main__`, new standard streams and an empty folder, but shares the standard
library with the runs before it. A reply is the sizes of some parts, -1 for one that is missing, and
then the parts.
"""

from __future__ import annotations

import _socket
import atexit
import builtins
import gc
import os
import resource
import sys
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


def serve_script() -> NoReturn:
    """Standard input is the channel to the judge."""
    try:
        channel = _socket.socket(fileno=os.dup(0))
        script = _Script(sys.argv[0])
        while True:
            (requests, most_s, most_memory), _ = wire.receive(channel)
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
        os._exit(1)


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


class _Script:
    def __init__(self, path: str) -> None:
        self._path = path
        self._folder = os.path.dirname(path)
        self._code = compile(_read(path) or b"", path, "exec", dont_inherit=True)
        self._pid = os.getpid()
        self._scratch = os.getcwd()
        self._descriptors = [_nameless_file() for _ in range(3)]
        self._first_streams = [sys.stdin, sys.stdout, sys.stderr]
        self._search_path = [self._folder, *sys.path]
        self._builtins = dict(vars(builtins))
        self._recursion_limit = sys.getrecursionlimit()
        self._modules = set(sys.modules)
        atexit._clear()

    def run(self, request: dict[str, Any]) -> list[bytes | None]:
        """Stdout, unless the run failed; the start of stderr; each file that was asked for."""
        for name, content in request["files"].items():
            with open(name, "xb") as file:
                file.write(content)
        stdin, stdout, stderr = self._descriptors
        _refill(stdin, request["stdin"])
        _refill(stdout, b"")
        _refill(stderr, b"")
        sys.argv = [self._path, *request["arguments"]]
        sys.path = list(self._search_path)
        self._open_streams()
        succeeded = self._execute()
        self._shut_down()
        output = os.pread(stdout, os.fstat(stdout).st_size, 0) if succeeded else None
        os.chdir(self._scratch)
        files = [_read(name) for name in request["collect"]]
        for name in os.listdir(self._scratch):
            os.unlink(os.path.join(self._scratch, name))
        return [output, os.pread(stderr, _KEPT_STDERR, 0), *files]

    def _open_streams(self) -> None:
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            os.dup2(self._descriptors[number], number)
            like = self._first_streams[number]
            mode = "w" if number else "r"
            stream = open(number, mode, -1, like.encoding, like.errors, "\n", closefd=False)  # noqa: SIM115
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def _execute(self) -> bool:
        main = sys.modules["__main__"] = type(sys)("__main__")
        vars(main).update(__file__=self._path, __builtins__=builtins)
        try:
            exec(self._code, vars(main))
        except SystemExit as leaving:
            return leaving.code is None or (isinstance(leaving.code, int) and not leaving.code)
        except Exception:
            return False
        return True

    def _shut_down(self) -> None:
        """In the interpreter's own order: threads, exit handlers, buffers, objects."""
        if os.getpid() != self._pid:  # a child that the script forked
            raise SystemExit
        if threading := sys.modules.get("threading"):
            while others := set(threading.enumerate()) - {threading.current_thread()}:
                others.pop().join()
        atexit._run_exitfuncs()
        for stream in sys.stdout, sys.stderr:
            if not getattr(stream, "closed", False):
                stream.flush()
        for name in sys.modules.keys() - self._modules:
            if (getattr(sys.modules[name], "__file__", None) or "").startswith(self._folder):
                del sys.modules[name]
            else:
                self._modules.add(name)
        del sys.modules["__main__"]
        if vars(builtins) != self._builtins:
            vars(builtins).update(self._builtins)
            for name in vars(builtins).keys() - self._builtins.keys():
                delattr(builtins, name)
        sys.setrecursionlimit(self._recursion_limit)
        gc.collect()
        gc.freeze()  # what it imported need not be searched again
        sys.stdout = sys.__stdout__ = self._first_streams[1]  # type: ignore[misc, assignment]
