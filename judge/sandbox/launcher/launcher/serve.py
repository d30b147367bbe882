"""The launcher's life: set up once, then fork a confined child for each request.

    guardian             cleans up when the server goes, however it goes
      group holder       a zombie, whose id names the process group of every run
      server             forks and watches; carries the system-call filter
        program

Installing a filter costs more than the rest of a short run, so the server does it once and
programs inherit it. It lets a process join the holder's group and no other. Without a filter
there is no holder, and each program leads a group of its own.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import gc
import os
import resource
import time
from resource import RLIMIT_CORE, RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_STACK

from . import folders, kernel, wire
from .watch import Family, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_CEILINGS = {
    kind: resource.getrlimit(kind)[1]
    for kind in (RLIMIT_CORE, RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_STACK)
}


def serve(channel_number: int, get_ready: Callable[[], None]) -> dict[str, Any]:
    """Returns only in a confined child, with the request that it is to carry out."""
    channel = _socket.socket(fileno=channel_number)
    start_up_s = time.process_time()
    setup, _ = wire.receive(channel)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    kernel.adopt_orphans()
    group = _hold_group() if setup["filter"] else 0
    if server := os.fork():
        channel.close()
        _guard(server, group, setup)

    kernel.adopt_orphans()
    _limit(RLIMIT_CORE, 0)
    if setup["landlock"] or setup["filter"]:
        kernel.drop_privileges(keep_reading=bool(setup["landlock"]))
    if setup["filter"]:
        kernel.install_filter(setup["filter"], group)
    complaints, complain = os.pipe()
    os.set_blocking(complaints, False)
    get_ready()
    wire.send(channel, (os.getpid(), start_up_s))
    try:
        while True:
            request, descriptors = wire.receive(channel)
            if request == wire.QUIT:
                os._exit(0)
            if request == wire.STOP:  # it crossed with the reply
                continue
            pid = os.fork()
            if not pid:
                break
            for descriptor in descriptors:
                os.close(descriptor)
            reply = Watch(pid, Family(group or pid, setup["proc"]), request).until_done(channel)
            reply["error"] = _complaint(complaints) if reply["status"] else ""
            wire.send(channel, reply)
    except (EOFError, ConnectionError):
        os._exit(1)

    try:
        channel.close()
        _confine(request, descriptors, group, setup)
        if not request["warm"]:
            os.execve(request["argv"][0], request["argv"], request["env"])
        os.close(complaints)
        os.close(complain)
    except BaseException as error:
        os.write(complain, str(error).encode(errors="replace")[:1000])
        os._exit(127)
    return request  # type: ignore[no-any-return]


def serve_commands(channel_number: int) -> None:
    """Serves as the launcher for any command, with the signals that Python ignores restored."""
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGINT):
        _signal.signal(number, _signal.SIG_DFL)
    serve(channel_number, gc.freeze)


def _hold_group() -> int:
    holder = os.fork()
    if not holder:
        os.setpgid(0, 0)
        os._exit(0)
    os.waitid(os.P_PID, holder, os.WEXITED | os.WNOWAIT)
    return holder


def _guard(server: int, group: int, setup: dict[str, Any]) -> NoReturn:
    _, status = os.waitpid(server, 0)
    Family(group, setup["proc"]).end()
    if status:
        folders.remove(setup["folder"])
    os._exit(0)


def _complaint(descriptor: int) -> str:
    try:
        return os.read(descriptor, 1000).decode(errors="replace")
    except BlockingIOError:
        return ""


def _limit(kind: int, value: int) -> None:
    ceiling = _CEILINGS[kind]
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _confine(
    request: dict[str, Any], descriptors: list[int], group: int, setup: dict[str, Any]
) -> None:
    os.setpgid(0, group)
    kernel.die_with_parent()
    os.chdir(request["cwd"])
    for target in range(3):
        os.dup2(descriptors[target], target)
    _limit(RLIMIT_FSIZE, max(request["space"], request["output"]) + 1)
    _limit(RLIMIT_CPU, int(request["cpu_s"]) + (2 if setup["proc"] else 1))
    # Only the soft limit, since Python solutions often raise it. Memory counts the stack anyway.
    if not request["warm"]:
        try:
            resource.setrlimit(RLIMIT_STACK, (request["stack"], _CEILINGS[RLIMIT_STACK]))
        except ValueError:  # macOS refuses a program linked with a stack size, as its Python is
            request["argv"] = kernel.with_stack(request["stack"], request["argv"])
    if setup["landlock"]:
        ruleset = descriptors[3]
        if setup["proc"]:
            descriptors.append(os.open("/proc/self", os.O_PATH))
            kernel.allow(ruleset, descriptors[-1], kernel.LANDLOCK_READ)
        kernel.restrict_self(ruleset)
    if setup["signal_filter"]:
        kernel.install_filter(setup["signal_filter"], os.getpid())
    for descriptor in descriptors:
        os.close(descriptor)
