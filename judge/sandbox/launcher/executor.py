"""Starts a program by making a list of C library calls in a new process.

The judge describes how to confine and start a program as data: see `posix/calls.py`. This module
loads that list, and has executor.c run it. Where that could not be built, this module runs the
same list through ctypes, and leaves every run to the watcher.
"""

from __future__ import annotations

import ctypes
import os
import sys
import time
from ctypes import c_double, c_int, c_int64, c_long, c_void_p

from . import wire
from .kernel import libc

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket
    from typing import Any

# Why `Executor.next_event` returned, as `enum event` in executor.c has it.
MESSAGE, HUNG_UP, IN_CHILD, NEEDS_WATCHER, FORK_FAILED = range(5)

_ARGUMENTS = 5
_CANNOT_START = 127
_INT = ctypes.sizeof(c_int)
# After a fork, Python renews its locks and calls these modules' hooks, as the one that seeds
# `random` anew. A process with one thread and without them can skip that, and copy fewer pages.
_MODULES_THAT_MIND_A_FORK = ("random", "threading")
_FORK_HOOKS = ("PyOS_BeforeFork", "PyOS_AfterFork_Parent", "PyOS_AfterFork_Child")


class _Call(ctypes.Structure):
    _fields_ = (
        ("function", c_void_p),
        ("arguments", c_long * _ARGUMENTS),
        ("indirect", c_long),
        ("result", c_void_p),
    )


class _State(ctypes.Structure):
    """`struct executor`, with the fields of its `struct report` written out."""

    _fields_ = (
        *((name, c_void_p) for name in ("calls", "descriptors", *_FORK_HOOKS)),
        *((name, c_int) for name in ("is_warm", "call_count", "channel", "errors")),
        *((name, c_int) for name in ("message_size", "pid", "has_ended")),
        ("started", c_double),
        *((name, c_int) for name in ("status", "stop", "locked", "start_error")),
        *((name, c_double) for name in ("cpu_s", "wall_s")),
        ("memory_bytes", c_int64),
    )


def _address_of(function: Any) -> int | None:
    return ctypes.cast(function, c_void_p).value


class LoadedCalls:
    """A plan's calls and the memory that they refer to, with real addresses for its offsets."""

    def __init__(self, plan: dict[str, Any], known_slots: dict[int, int]) -> None:
        self.is_warm = plan["warm"]
        self._memory = ctypes.create_string_buffer(plan["memory"])
        self._start = ctypes.addressof(self._memory)
        self.slots = (c_int * wire.SLOTS).from_buffer(self._memory)
        for slot, value in known_slots.items():
            self.slots[slot] = value
        for offset in plan["pointers"]:
            c_long.from_address(self._start + offset).value += self._start
        self.calls = (_Call * len(plan["calls"]))(*[self._load(*call) for call in plan["calls"]])

    def _load(self, name: str, arguments: list[tuple[int, int]], result: int | None) -> _Call:
        call = _Call(_address_of(getattr(libc, name)))
        for index, (kind, value) in enumerate(arguments):
            call.arguments[index] = value if kind == wire.NUMBER else self._start + value
            if kind == wire.INT_AT_ADDRESS:
                call.indirect |= 1 << index
        if result is not None:
            call.result = self._start + result
        return call


class Executor:
    """Receives runs and starts them. `state` describes the last message, or the last run."""

    def __init__(self, channel: _socket.socket, errors: int, library: str) -> None:
        """A child that cannot be started writes its errno to the descriptor `errors`."""
        self.state = _State(channel=channel.fileno(), errors=errors)
        self._channel = channel
        self._loaded: LoadedCalls | None = None
        self._pointer = ctypes.byref(self.state)
        self._next_event_in_c = None
        if library:
            try:
                # PyDLL keeps the interpreter's lock during the call, as os.fork does.
                self._next_event_in_c = ctypes.PyDLL(library).next_event
                if any(name in sys.modules for name in _MODULES_THAT_MIND_A_FORK):
                    for hook in _FORK_HOOKS:
                        setattr(self.state, hook, _address_of(getattr(ctypes.pythonapi, hook)))
            except (OSError, AttributeError):  # the user's Python may be built for another system
                self._next_event_in_c = None

    def use(self, loaded: LoadedCalls) -> None:
        """Makes these the calls of the runs that follow."""
        self._loaded = loaded
        self.state.calls = ctypes.addressof(loaded.calls)
        self.state.call_count = len(loaded.calls)
        self.state.descriptors = ctypes.addressof(loaded.slots)
        self.state.is_warm = loaded.is_warm

    def next_event(self) -> int:
        """Serves runs until something else is needed, and returns the event that says what."""
        if self._next_event_in_c:
            return self._next_event_in_c(self._pointer)  # type: ignore[no-any-return]
        try:
            return self._next_event_slowly()
        except EOFError:
            return HUNG_UP

    def _next_event_slowly(self) -> int:
        state = self.state
        state.message_size, descriptors = wire.receive_header(self._channel)
        if state.message_size != wire.RUN_SIZE:
            return MESSAGE
        assert self._loaded
        for slot, descriptor in enumerate(descriptors):
            self._loaded.slots[slot] = descriptor
        state.started = time.monotonic()
        state.has_ended = False
        event = NEEDS_WATCHER
        try:
            state.pid = os.fork()
        except OSError as error:
            state.start_error = error.errno
            event = FORK_FAILED
        if event == NEEDS_WATCHER and state.pid == 0:
            _make_calls(self._loaded, state.errors)
            return IN_CHILD
        for descriptor in descriptors:
            os.close(descriptor)
        return event


_Function = ctypes.CFUNCTYPE(c_int, *[c_long] * _ARGUMENTS, use_errno=True)


def _make_calls(loaded: LoadedCalls, errors: int) -> None:
    """Does what `make_calls` in executor.c does."""
    for call in loaded.calls:
        values = list(call.arguments)
        for index in range(_ARGUMENTS):
            if call.indirect >> index & 1:
                values[index] = c_int.from_address(values[index]).value
        result = _Function(call.function)(*values)
        if result < 0:
            os.write(errors, ctypes.get_errno().to_bytes(_INT, sys.byteorder))
            os._exit(_CANNOT_START)
        if call.result:
            c_int.from_address(call.result).value = result
