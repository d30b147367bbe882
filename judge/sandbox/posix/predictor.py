"""Predicts what a Python program prints, by running it again and again in one interpreter.

A prediction costs a fraction of a run, as nothing is forked. But one run can leave traces that the
next one sees, so a prediction may only ever save work: no failure that is reported, and nothing
that is stored, may rest on it.
"""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field

from judge.sandbox.command import Command, Outcome
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.persistent import MOST_OUTPUT, PersistentInterpreter, request_for

_CHECKED_FIRST = 2


@dataclass
class _Program:
    idle: list[PersistentInterpreter] = field(default_factory=list)
    served: int = 0
    lost: int = 0
    differs: bool = False

    @property
    def worth_predicting(self) -> bool:
        return not self.differs and self.lost <= 2 + self.served // 50


class Predictor:
    """Keeps the persistent interpreters of one job, for any number of threads."""

    def __init__(self, new_box: Callable[[], Box], is_cancelled: Callable[[], bool]) -> None:
        self._new_box = new_box
        self._programs: dict[object, _Program] = {}
        self._is_cancelled = is_cancelled

    def predict(
        self, commands: Sequence[Command], run: Callable[[Command], Outcome], checked_every: int
    ) -> list[Outcome | None]:
        """Returns, for each command of one program, the outcome of a successful run, or None.

        Now and then one is checked by `run`. After one that differs, the program gets no more.
        """
        nothing: list[Outcome | None] = [None] * len(commands)
        requests = {n: each for n, each in enumerate(map(request_for, commands)) if each}
        if not requests:
            return nothing
        command = commands[0]
        assert command.script
        start = command.argv[: command.script[1] + 1]
        program = self._programs.setdefault((start, command.env, command.caps), _Program())
        if not program.worth_predicting:
            return nothing
        try:
            interpreter = program.idle.pop()
        except IndexError:
            interpreter = PersistentInterpreter(
                self._new_box(), command._replace(argv=start, files={})
            )
        predictions, due = list(nothing), []
        with contextlib.ExitStack() as undo:
            undo.callback(interpreter.close)
            for number, predicted in zip(
                requests, interpreter.run([*requests.values()]), strict=False
            ):
                if self._is_cancelled():
                    raise CancelledError
                predictions[number] = predicted
                program.served += 1
                count = interpreter.successes
                if predicted and (count <= _CHECKED_FIRST or count % checked_every == 0):
                    due.append((predicted, commands[number]))
            program.lost += interpreter.lost
            if not all(_is_confirmed(*each, run) for each in due):
                program.differs = True
            elif not interpreter.lost:
                undo.pop_all()
                program.idle.append(interpreter)
        return nothing if program.differs else predictions

    def close(self) -> None:
        """Ends the interpreters. No prediction may be under way."""
        for program in self._programs.values():
            while program.idle:
                program.idle.pop().close()


def _is_confirmed(predicted: Outcome, command: Command, run: Callable[[Command], Outcome]) -> bool:
    with contextlib.closing(run(command)) as real:
        return real.succeeded and _products(real) == _products(predicted)


def _products(outcome: Outcome) -> dict[str, bytes]:
    products = {}
    for name, stream in (("", outcome.stdout), *outcome.files.items()):
        products[name] = stream.read(MOST_OUTPUT + 1)
        stream.seek(0)
    return products
