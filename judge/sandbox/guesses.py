"""Guesses at what a Python program prints, from residents: interpreters that stay.

A guess costs a fraction of a run, as nothing is forked. But one run can leave traces that the next
one sees, so a guess may only ever save work: no failure that is reported, and nothing that is
stored, may rest on it.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from judge.sandbox.box import Box
from judge.sandbox.command import CancelledError, Command, Outcome
from judge.sandbox.resident import MOST_OUTPUT, Resident, request_for

_CHECKED_FIRST = 2


@dataclass
class _Program:
    idle: list[Resident] = field(default_factory=list)
    served: int = 0
    lost: int = 0
    differs: bool = False

    @property
    def worth_guessing(self) -> bool:
        return not self.differs and self.lost <= 2 + self.served // 50


class Guesser:
    """For any number of threads."""

    def __init__(self, new_box: Callable[[], Box]) -> None:
        self._new_box = new_box
        self._programs: dict[object, _Program] = {}
        self._cancelled = False

    def guess(
        self, commands: Sequence[Command], run: Callable[[Command], Outcome], checked_every: int
    ) -> list[Outcome | None]:
        """For each command of one program, the outcome of a run that succeeded, or None.

        Now and then a guess is checked by `run`. After one that differs, the program gets no more.
        """
        nothing: list[Outcome | None] = [None] * len(commands)
        requests = {n: each for n, each in enumerate(map(request_for, commands)) if each}
        if not requests:
            return nothing
        command = commands[0]
        assert command.script
        start = command.argv[: command.script[1] + 1]
        program = self._programs.setdefault((start, command.env, command.caps), _Program())
        if not program.worth_guessing:
            return nothing
        try:
            resident = program.idle.pop()
        except IndexError:
            resident = Resident(self._new_box(), command._replace(argv=start, files={}))
        guesses, due = list(nothing), []
        with contextlib.ExitStack() as undo:
            undo.callback(resident.close)
            for number, guess in zip(requests, resident.run([*requests.values()]), strict=False):
                if self._cancelled:
                    raise CancelledError
                guesses[number] = guess
                program.served += 1
                count = resident.successes
                if guess and (count <= _CHECKED_FIRST or count % checked_every == 0):
                    due.append((guess, commands[number]))
            program.lost += resident.lost
            if not all(_borne_out(*each, run) for each in due):
                program.differs = True
            elif not resident.lost:
                undo.pop_all()
                program.idle.append(resident)
        return nothing if program.differs else guesses

    def cancel(self) -> None:
        self._cancelled = True

    def close(self) -> None:
        """No guess may be under way."""
        for program in self._programs.values():
            while program.idle:
                program.idle.pop().close()


def _borne_out(guess: Outcome, command: Command, run: Callable[[Command], Outcome]) -> bool:
    with contextlib.closing(run(command)) as real:
        return real.succeeded and _products(real) == _products(guess)


def _products(outcome: Outcome) -> dict[str, bytes]:
    products = {}
    for name, stream in (("", outcome.stdout), *outcome.files.items()):
        products[name] = stream.read(MOST_OUTPUT + 1)
        stream.seek(0)
    return products
