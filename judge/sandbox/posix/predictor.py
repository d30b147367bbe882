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
from judge.sandbox.posix.persistent import MOST_OUTPUT, PersistentInterpreter, Request, request_for

_CHECKED_FIRST = 2
# A program may lose so many interpreters, and then one in so many runs, and still be predicted.
_FREE_LOSSES = 2
_RUNS_PER_LOSS = 50


@dataclass
class _Program:
    """The interpreters of one program, and how well predicting it has gone."""

    idle: list[PersistentInterpreter] = field(default_factory=list)
    served: int = 0
    """How many runs its interpreters have made."""
    lost: int = 0
    """How many of its interpreters had to be given up."""
    differs: bool = False
    """Whether a prediction has turned out to be wrong."""

    @property
    def is_worth_predicting(self) -> bool:
        return not self.differs and self.lost <= _FREE_LOSSES + self.served // _RUNS_PER_LOSS


class Predictor:
    """Keeps the persistent interpreters of one job, for any number of threads."""

    def __init__(self, new_box: Callable[[], Box], is_cancelled: Callable[[], bool]) -> None:
        self._new_box = new_box
        self._programs: dict[object, _Program] = {}
        self._is_cancelled = is_cancelled

    def predict(
        self, commands: Sequence[Command], run: Callable[[Command], Outcome], checked_every: int
    ) -> list[Outcome | None]:
        """Returns, for each command of one program, the outcome of its run, or None.

        Now and then one is checked by `run`. After one that differs, the program gets no more.
        """
        predictions: list[Outcome | None] = [None] * len(commands)
        requests = _requests_by_index(commands)
        if not requests:
            return predictions
        start = _without_arguments(commands[0])
        program = self._programs.setdefault((start.argv, start.env, start.caps), _Program())
        if not program.is_worth_predicting:
            return predictions
        interpreter = self._take_interpreter(program, start)
        runs_before = interpreter.runs
        with contextlib.ExitStack() as unless_kept:
            unless_kept.callback(interpreter.close)
            to_check = self._fill(predictions, requests, interpreter, checked_every)
            program.served += interpreter.runs - runs_before
            if not all(_is_confirmed(each, commands[index], run) for index, each in to_check):
                program.differs = True
            if interpreter.lost:
                program.lost += 1
            elif not program.differs:
                unless_kept.pop_all()
                program.idle.append(interpreter)
        return [None] * len(commands) if program.differs else predictions

    def _take_interpreter(self, program: _Program, start: Command) -> PersistentInterpreter:
        try:
            return program.idle.pop()
        except IndexError:  # testing first would race with the other threads
            return PersistentInterpreter(self._new_box(), start)

    def _fill(
        self,
        predictions: list[Outcome | None],
        requests: dict[int, Request],
        interpreter: PersistentInterpreter,
        checked_every: int,
    ) -> list[tuple[int, Outcome]]:
        """Has the requests run, and returns the predictions that are due for a check."""
        to_check = []
        outcomes = interpreter.run(list(requests.values()))
        for index, outcome in zip(requests, outcomes, strict=False):
            if self._is_cancelled():
                raise CancelledError
            predictions[index] = outcome
            count = interpreter.runs_by_exit_code[outcome.exit_code]
            if count <= _CHECKED_FIRST or count % checked_every == 0:
                to_check.append((index, outcome))
        return to_check

    def close(self) -> None:
        """Ends the interpreters. No prediction may be under way."""
        for program in self._programs.values():
            while program.idle:
                program.idle.pop().close()


def _is_confirmed(predicted: Outcome, command: Command, run: Callable[[Command], Outcome]) -> bool:
    with contextlib.closing(run(command)) as real:
        has_ended_alike = not real.stopped and real.exit_code == predicted.exit_code
        return has_ended_alike and _products(real) == _products(predicted)


def _products(outcome: Outcome) -> dict[str, bytes]:
    """Returns what a run wrote: its files by their names, and its standard output under ""."""
    products = {}
    for name, stream in (("", outcome.stdout), *outcome.files.items()):
        products[name] = stream.read(MOST_OUTPUT + 1)
        stream.seek(0)
    return products


def _requests_by_index(commands: Sequence[Command]) -> dict[int, Request]:
    requests = {}
    for index, command in enumerate(commands):
        request = request_for(command)
        if request:
            requests[index] = request
    return requests


def _without_arguments(command: Command) -> Command:
    assert command.script
    _, script_index = command.script
    return command._replace(argv=command.argv[: script_index + 1], files={})
