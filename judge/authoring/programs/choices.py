"""Runs a Python generator with `random` seeded, and its random choices recorded or replayed.

The generator lies beside this file as `generator_.py`. If the scratch folder holds `replay`, the
choices come from there. If it holds `record`, they are written to `choices`: for each, its value,
its number of possible values and the line of the generator that asked.

Every function of `random` rests on three methods, so replacing those catches all choices. For
example, `randint(1, 6)` asks `_randbelow(6)`, and a roll of 4 on line 9 is recorded as `3 6 9`.
"""

from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False  # importing `typing` would slow every run
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REPLACED_METHODS = ("seed", "_randbelow", "random", "getrandbits")
_FLOAT_STEPS = 1 << 53
_MOST_CHOICES = 20_000
_MOST_BEYOND_REPLAY = 5_000  # a generator that retries until it likes a value may never like zero


def install(methods: dict[str, Any]) -> None:
    """Makes these the methods of every `Random`, and the functions of the module `random`."""
    shared_instance = vars(random)["_inst"]
    for name, method in methods.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(shared_instance, name))


def original_methods() -> dict[str, Any]:
    """Returns the real methods. They are kept on `random`, as one process may serve many runs."""
    methods = {name: getattr(random.Random, name) for name in _REPLACED_METHODS}
    originals: dict[str, Any] = vars(random).setdefault("_original_methods", methods)
    return originals


class Recorder:
    """Makes each random choice, or takes it from the replay, and records it."""

    def __init__(self, replay: list[int] | None) -> None:
        self.lines: list[str] = []
        self._replay = replay
        self._is_drawing = False

    def choose(self, count: int, draw: Callable[[], int]) -> int:
        """Returns a number below `count`. Without a replay, `draw` gives it."""
        if self._is_drawing:  # one of the three methods has called another
            return draw()
        if self._replay is None:
            self._is_drawing = True
            value = draw()
            self._is_drawing = False
        else:
            value = self._replayed(self._replay, count)
        if len(self.lines) <= _MOST_CHOICES:
            self.lines.append(f"{value} {count} {calling_line()}")
        return value

    def _replayed(self, replay: list[int], count: int) -> int:
        position = len(self.lines)
        if position < len(replay):
            return min(replay[position], count - 1)
        if position >= len(replay) + _MOST_BEYOND_REPLAY:
            os._exit(1)
        return 0


def calling_line() -> int:
    """Returns the line of the generator that asked for the choice that is being made."""
    frame: Any = sys._getframe(3)  # above this function, `choose` and the replaced method
    while frame.f_code.co_filename == random.__file__:
        frame = frame.f_back
    line: int = frame.f_lineno
    return line


def intercept(original: dict[str, Any], recorder: Recorder) -> None:
    """Sends every random choice through the recorder."""

    def below(self: random.Random, count: int) -> int:
        return recorder.choose(count, lambda: original["_randbelow"](self, count))

    def fraction(self: random.Random) -> float:
        steps = recorder.choose(_FLOAT_STEPS, lambda: int(original["random"](self) * _FLOAT_STEPS))
        return steps / _FLOAT_STEPS

    def bits(self: random.Random, count: int) -> int:
        return recorder.choose(1 << count, lambda: original["getrandbits"](self, count))

    install({"_randbelow": below, "random": fraction, "getrandbits": bits})


def seed_everything(original: dict[str, Any], seed: int) -> None:
    """Seeds `random`, and makes `seed()` and `Random()` without an argument use this seed too."""

    def seed_reproducibly(self: random.Random, a: Any = None, version: int = 2) -> None:
        original["seed"](self, seed if a is None else a, version)

    install({**original, "seed": seed_reproducibly})
    random.seed()


def read_replay() -> list[int] | None:
    if not os.path.exists("replay"):
        return None
    with open("replay") as file:
        return [int(word) for word in file.read().split()]


def run_generator() -> None:
    """Runs the generator as if it were the main program."""
    path = os.path.join(os.path.dirname(__file__), "generator_.py")
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    module = type(sys)("__main__")
    module.__file__ = path
    sys.modules["__main__"] = module
    sys.argv[0] = path
    try:
        exec(code, vars(module))
    except Exception as error:
        # The traceback is shown without this function's frame.
        traceback = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(traceback), traceback)
        sys.exit(1)


def main() -> None:
    original = original_methods()
    seed_everything(original, int(sys.argv[-1]))
    is_recording = os.path.exists("record")
    replay = read_replay()
    recorder = Recorder(replay)
    if is_recording or replay is not None:
        intercept(original, recorder)
    try:
        run_generator()
    finally:
        if is_recording and len(recorder.lines) <= _MOST_CHOICES:
            with open("choices", "w") as record:
                record.write("\n".join(recorder.lines))


if __name__ == "__main__":
    main()
