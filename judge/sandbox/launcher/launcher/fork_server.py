"""Warm starts: a launcher inside the user's Python, paused in the middle of starting up.

Python is started as `python main.py` and calls us as its `sitecustomize`. Each forked child simply
returns, and the interpreter goes on to run `main.py` itself. So `__main__`, tracebacks, recursion
depth and exit codes are the interpreter's own, with no frame of ours below the program.
"""

from __future__ import annotations

import _weakref
import atexit
import gc
import os
import sys

from . import kernel
from .persistent import serve_script
from .serve import serve

# In these versions `__file__` leaves `__main__` if, and only if, the script ends without
# SystemExit. That is how an exit handler can know the exit code.
_KNOWN_SHUTDOWN = (3, 8) <= sys.version_info[:2] <= (3, 13)
_MOST_BLOCKS = 250_000
_GIVEN_NAMES = {"__name__", "__doc__", "__package__", "__loader__", "__spec__", "__builtins__"}
_plain_types: set[type] = set()
_out_of_sight: list[object] = []


def fork_runs(channel_number: int, keep: list[object]) -> None:
    """Returns once for each run, in a new process.

    Freeing what is in `keep` would make each child copy the pages on which it lies.
    """
    _out_of_sight.extend(keep)
    had_resource = "resource" in sys.modules
    request = serve(channel_number, _get_ready)
    if request["persistent"]:
        serve_script()
    if not had_resource:  # waiting for the last child imported it
        _out_of_sight.append(sys.modules.pop("resource", None))
    if arguments := request["arguments"]:
        sys.argv += arguments
        getattr(sys, "orig_argv", []).extend(arguments)


def _get_ready() -> None:
    _out_of_sight.append(sys._getframe(1))
    # What the interpreter would otherwise find out again in every child: the script is no archive.
    sys.path_importer_cache[sys.argv[0]] = None
    _rehearse()
    gc.freeze()
    # Made after the freeze, or the collector would never finalise what the program leaves in it.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    atexit.register(_shut_down, [sys.stdout, sys.stderr])


def _rehearse() -> None:
    """Fills the interpreter's caches now; each child that did so would have to copy their pages."""
    built_in = (kind for kind in set(map(type, gc.get_objects())) if kind.__module__ == "builtins")
    _plain_types.update(filter(_is_plain, built_in))
    for _ in range(10):
        sys.stdout.write("")
        sys.stdout.flush()
        sys.stderr.flush()
        kernel.flush_c_streams(None)
        _ended_plainly()


def _shut_down(streams: list[object]) -> None:
    """Ends the process without tearing down the interpreter, where nobody could tell."""
    if sys.getallocatedblocks() > _MOST_BLOCKS:  # listing them all would add to the peak
        gc.unfreeze()
        return
    objects = gc.get_objects()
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
    weak = (_weakref.ReferenceType, _weakref.ProxyType, _weakref.CallableProxyType)
    return not (hasattr(kind, "__del__") or issubclass(kind, weak))


def _has_callback(reference: object) -> bool:
    # Abstract base classes keep their caches tidy with a callback of this name.
    callback = getattr(reference, "__callback__", None)
    is_tidying = type(callback) is type(len) and callback.__name__ == "_destroy"
    return not (callback is None or is_tidying)
