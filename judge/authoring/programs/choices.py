"""Runs a Python generator with `random` seeded, and its random choices recorded or replayed.

The generator lies beside this file as `generator_.py`. If the scratch folder holds `replay`, the
choices come from there. If it holds `record`, they are written to `choices`: for each, its value,
its number of possible values and the line of the generator that asked.
"""

from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REPLACED = ("seed", "_randbelow", "random", "getrandbits")
_FLOAT_STEPS = 1 << 53
_MOST_CHOICES = 20_000
_MOST_EXTRA = 5_000  # a generator that retries until it likes a value may never like zero


def use(methods: dict[str, Any]) -> None:
    """Makes these the methods of every `Random`, and the module's functions."""
    for name, method in methods.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(vars(random)["_inst"], name))


def intercept(original: dict[str, Any], replay: list[int] | None, made: list[str]) -> None:
    busy: list[None] = []

    def choose(count: int, draw: Callable[[], int]) -> int:
        if busy:  # one of the three has called another
            return draw()
        if replay is None:
            busy.append(None)
            value = draw()
            busy.pop()
        elif len(made) < len(replay):
            value = min(replay[len(made)], count - 1)
        elif len(made) < len(replay) + _MOST_EXTRA:
            value = 0
        else:
            os._exit(1)
        if len(made) <= _MOST_CHOICES:
            frame: Any = sys._getframe(2)
            while frame.f_code.co_filename == random.__file__:
                frame = frame.f_back
            made.append(f"{value} {count} {frame.f_lineno}")
        return value

    def below(self: random.Random, count: int) -> int:
        return choose(count, lambda: original["_randbelow"](self, count))

    def fraction(self: random.Random) -> float:
        steps = choose(_FLOAT_STEPS, lambda: int(original["random"](self) * _FLOAT_STEPS))
        return steps / _FLOAT_STEPS

    def bits(self: random.Random, count: int) -> int:
        return choose(1 << count, lambda: original["getrandbits"](self, count))

    use({"_randbelow": below, "random": fraction, "getrandbits": bits})


def main() -> None:
    seed = int(sys.argv[-1])
    # Kept on the module, which an earlier run in this interpreter may have changed.
    original = vars(random).setdefault(
        "_original_methods", {name: getattr(random.Random, name) for name in _REPLACED}
    )

    def seed_reproducibly(self: random.Random, a: Any = None, version: int = 2) -> None:
        original["seed"](self, seed if a is None else a, version)

    use({**original, "seed": seed_reproducibly})
    random.seed()
    made: list[str] = []
    recording = os.path.exists("record")
    if os.path.exists("replay"):
        with open("replay") as file:
            intercept(original, [int(word) for word in file.read().split()], made)
    elif recording:
        intercept(original, None, made)
    path = os.path.join(os.path.dirname(__file__), "generator_.py")
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = sys.argv[0] = path
    try:
        exec(code, vars(module))
    except Exception as error:  # shown without our own frame
        own = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own), own)
        sys.exit(1)
    finally:
        if recording and len(made) <= _MOST_CHOICES:
            with open("choices", "w") as record:
                record.write("\n".join(made))


if __name__ == "__main__":
    main()
