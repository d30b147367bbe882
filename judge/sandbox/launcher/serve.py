"""The launcher's life: set up once, then start a confined child for each run.

    guardian             cleans up when the server goes, however it goes
      group holder       a zombie, whose id names the process group of every run
      server             starts and watches; carries the system-call filter
        program

Installing a filter costs more than the rest of a short run, so the server does it once and
programs inherit it. It lets a process join the holder's group and no other. Without a filter
there is no holder, and each program leads a group of its own.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import gc
import marshal
import os
import sys
import time
from _struct import pack

from . import folders, kernel, wire
from .executor import FORK_FAILED, HUNG_UP, IN_CHILD, MESSAGE, Executor, LoadedCalls
from .watch import ProcessTree, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_MOST_CACHED_PLANS = 8


class Server:
    """The process that carries out the judge's plans. Making one forks off its guardian."""

    def __init__(self, channel_number: int) -> None:
        self._channel = _socket.socket(fileno=channel_number)
        self._start_up_s = time.process_time()
        self._setup = wire.receive(self._channel)
        self._group = _become_guarded_server(self._channel, self._setup)
        self._errors, errors_write_end = os.pipe()
        os.set_blocking(self._errors, False)
        self._known_slots = {
            wire.GROUP: self._group,
            wire.CHANNEL: channel_number,
            wire.ERRORS_READ_END: self._errors,
            wire.ERRORS_WRITE_END: errors_write_end,
        }
        self._executor = Executor(self._channel, errors_write_end, self._setup["executor"])
        self._plans: dict[bytes, tuple[dict[str, Any], LoadedCalls]] = {}
        self.plan: dict[str, Any] = {}

    def serve(self, prepare_for_forks: Callable[[], None]) -> None:
        """Serves the judge, and returns only in the confined child of a warm start.

        `prepare_for_forks` is called whenever Python has run in this process since the last fork.
        """
        try:
            self._channel.sendall(wire.encode((os.getpid(), self._start_up_s)))
            while True:
                event = self._executor.next_event()
                if event == IN_CHILD:
                    self._channel.detach()  # the calls have closed it
                    return
                self._handle(event)
                prepare_for_forks()
        except (EOFError, ConnectionError):
            os._exit(1)

    def _handle(self, event: int) -> None:
        state = self._executor.state
        if event == HUNG_UP:
            raise EOFError
        if event == MESSAGE:
            self._obey(wire.receive_bytes(self._channel, state.message_size))
        elif event == FORK_FAILED:
            self._channel.sendall(pack(wire.REPORT, 0, 0, False, state.start_error, 0, 0, 0))
        else:
            self._channel.sendall(self._finish_run())

    def _obey(self, body: bytes) -> None:
        """Acts on a message, which is QUIT, STOP, or the plan for the runs that follow."""
        if body not in self._plans:  # a plan that has come before is not decoded again
            message = marshal.loads(body)
            if message == wire.QUIT:
                os._exit(0)
            if message == wire.STOP:  # it crossed with the report of its run
                return
            if len(self._plans) >= _MOST_CACHED_PLANS:
                self._plans.clear()
            self._plans[body] = message, LoadedCalls(message, self._known_slots)
        self.plan, loaded = self._plans[body]
        self._executor.use(loaded)

    def _finish_run(self) -> bytes:
        """Returns the report of a run that is long, has left processes, or may not have begun."""
        state = self._executor.state
        tree = ProcessTree(self._group or state.pid, self._setup["proc"])
        if state.has_ended:
            tree.add_ended(state.pid, state.status, state.cpu_s, state.memory_bytes)
        watch = Watch(state.pid, tree, self.plan, state.started)
        watch.until_done(self._channel)
        return pack(
            wire.REPORT,
            tree.statuses[state.pid],
            wire.STOPS.index(watch.stop),
            watch.is_locked,
            self._start_error(),
            max(watch.sampler.cpu_s, tree.cpu_s),
            watch.wall_s,
            max(watch.sampler.memory, tree.memory),
        )

    def _start_error(self) -> int:
        """Returns the errno with which the child failed to start the program, or 0."""
        try:
            return int.from_bytes(os.read(self._errors, 4), sys.byteorder)
        except BlockingIOError:
            return 0


def serve_commands(channel_number: int) -> None:
    """Serves as the launcher for any command, with the signals that Python ignores restored."""
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGINT):
        _signal.signal(number, _signal.SIG_DFL)
    server = Server(channel_number)
    gc.freeze()
    server.serve(prepare_for_forks=lambda: None)


def _become_guarded_server(channel: _socket.socket, setup: dict[str, Any]) -> int:
    """Forks, and returns in the child the process group of its runs, or 0 if each has its own."""
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    kernel.adopt_orphans()
    group = _hold_group() if setup["filter"] else 0
    server = os.fork()
    if server:
        channel.close()
        _guard(server, group, setup)
    kernel.adopt_orphans()
    if setup["landlock"] or setup["filter"]:
        kernel.drop_privileges(keep_reading=setup["landlock"])
    if setup["filter"]:
        kernel.install_filter(setup["filter"], group)
    return group


def _hold_group() -> int:
    """Makes a process group that lasts, by never reaping its leader, and returns its id."""
    holder = os.fork()
    if holder == 0:
        os.setpgid(0, 0)
        os._exit(0)
    os.waitid(os.P_PID, holder, os.WEXITED | os.WNOWAIT)
    return holder


def _guard(server: int, group: int, setup: dict[str, Any]) -> NoReturn:
    """Waits for the server, then kills what is left. Unless it quit, the folder goes too."""
    _, status = os.waitpid(server, 0)
    ProcessTree(group, setup["proc"]).end()
    if status:
        folders.remove(setup["folder"])
    os._exit(0)
