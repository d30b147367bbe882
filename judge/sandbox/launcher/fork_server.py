"""Warm starts: a launcher inside the user's Python, paused just before it opens its script.

Python is started as `python main.py`. Its last step before it runs a script is to ask each of
`sys.path_hooks` whether the script is an archive, and our hook is where the server waits. Each
forked child simply answers "no", and the interpreter goes on to run `main.py` itself. So
`__main__`, tracebacks, recursion depth and exit codes are the interpreter's own, with no frame of
ours below the program.

Tearing an interpreter down costs more than a short program does. So a child exits at once, unless
one of the program's objects could notice the difference.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _weakref
import atexit
import gc
import os
import sys

from . import kernel
from .persistent import serve_script
from .serve import Server

# In these versions `__file__` leaves `__main__` if, and only if, the script ends without
# SystemExit. That is how an exit handler can know the exit code.
_KNOWN_SHUTDOWN = (3, 8) <= sys.version_info[:2] <= (3, 13)
_MOST_BLOCKS = 250_000
_GIVEN_NAMES = {"__name__", "__doc__", "__package__", "__loader__", "__spec__", "__builtins__"}
_REHEARSALS = 10  # enough for the interpreter to specialise the code

_plain_types: set[type] = set()
"""The built-in types whose objects run no code when they are freed."""
_first_streams: list[list[object]] = []
"""Holds one list of the original stdout and stderr, which is made after each freeze."""
_out_of_sight: list[object] = []
"""What must stay alive, since freeing it would make each child copy the pages on which it lies."""


def install(channel_number: int, keep: list[object]) -> None:
    """Makes the interpreter become a fork server when it is about to run its script."""

    def path_hook(path: str) -> None:
        if path != sys.argv[0]:
            raise ImportError
        _out_of_sight.append(sys.path_hooks.pop(0))
        _fork_runs(channel_number)

    _out_of_sight.extend(keep)
    sys.path_hooks.insert(0, path_hook)  # type: ignore[arg-type]


def _fork_runs(channel_number: int) -> None:
    """Returns once for each run, in a new and confined process."""
    # A judge in the background ignores SIGINT, but a program that starts cold never does.
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    server = Server(channel_number)
    argv = list(sys.argv)
    original_argv = list(getattr(sys, "orig_argv", []))
    had_resource = "resource" in sys.modules

    def prepare_for_forks() -> None:
        arguments = server.plan.get("arguments", ())
        sys.argv[:] = [*argv, *arguments]
        getattr(sys, "orig_argv", [])[:] = [*original_argv, *arguments]
        if not had_resource:  # waiting for a child imports it
            sys.modules.pop("resource", None)
        _freeze()

    _out_of_sight.append(prepare_for_forks)
    _rehearse()
    atexit.register(_shut_down)
    server.serve(prepare_for_forks)
    if server.plan["persistent"]:
        serve_script()


def _freeze() -> None:
    """Hides all present objects from the collector, so that a child's own can be told apart."""
    gc.freeze()
    # Made after the freeze, or the collector would never finalise what the program leaves in it.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    _first_streams[:] = [[sys.stdout, sys.stderr]]


def _rehearse() -> None:
    """Fills the interpreter's caches now; each child that did so would have to copy their pages."""
    built_in = (kind for kind in set(map(type, gc.get_objects())) if kind.__module__ == "builtins")
    _plain_types.update(filter(_is_plain, built_in))
    for _ in range(_REHEARSALS):
        sys.stdout.write("")
        sys.stdout.flush()
        sys.stderr.flush()
        kernel.flush_c_streams(None)
        _ended_plainly()


def _shut_down() -> None:
    """Ends the process without tearing down the interpreter, where nobody could tell."""
    if sys.getallocatedblocks() > _MOST_BLOCKS:  # listing them all would add to the peak
        gc.unfreeze()
        return
    objects = gc.get_objects()
    streams = _first_streams[0]
    if id(streams) not in map(id, objects):
        return  # the program has frozen its own objects, and they must stay so
    if _ended_plainly() and streams == [sys.stdout, sys.stderr] and _nothing_to_finalise(objects):
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (OSError, ValueError):
            pass  # the interpreter meets the same trouble, and reports it in its own way
        else:
            kernel.flush_c_streams(None)
            os._exit(0)
    del objects
    gc.unfreeze()


def _ended_plainly() -> bool:
    """Says whether the script ran to its end, with no exception and no call of `sys.exit`."""
    names = getattr(sys.modules.get("__main__"), "__dict__", {})
    return (
        _KNOWN_SHUTDOWN
        and names.keys() >= _GIVEN_NAMES
        and "__file__" not in names
        and "__cached__" not in names
        and not hasattr(sys, "last_value")
        and hasattr(sys, "stdout")
        and hasattr(sys, "stderr")
    )


def _nothing_to_finalise(objects: list[object]) -> bool:
    """Says whether none of the objects made since the fork would run code on its way out."""
    doubtful = {kind for kind in set(map(type, objects)) - _plain_types if not _is_plain(kind)}
    if doubtful - {_weakref.ReferenceType}:
        return False
    return not doubtful or not any(
        _has_callback(each) for each in objects if type(each) in doubtful
    )


def _is_plain(kind: type) -> bool:
    """Says whether freeing an object of this type runs no code."""
    weak = (_weakref.ReferenceType, _weakref.ProxyType, _weakref.CallableProxyType)
    return not (hasattr(kind, "__del__") or issubclass(kind, weak))


def _has_callback(reference: object) -> bool:
    # Abstract base classes keep their caches tidy with a callback of this name.
    callback = getattr(reference, "__callback__", None)
    is_tidying = type(callback) is type(len) and callback.__name__ == "_destroy"
    return not (callback is None or is_tidying)
