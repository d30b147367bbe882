"""A list of C library calls, written as plain data for a launcher's executor to make.

The calls are made in a new process, between the fork and the start of the program. Strings and
structures lie in one block of memory, and are referred to by their offsets. For example:

    calls.add("dup2", calls.slot(wire.STDIN), 0)
    calls.add("chdir", calls.string("/tmp/scratch"))

A call fails if it returns a negative number, and the program is then not started.
"""

import os
import struct
from collections.abc import Iterable
from typing import NamedTuple

from judge.sandbox.launcher import wire

_INT = struct.calcsize("i")
_POINTER = struct.calcsize("P")


class Address(NamedTuple):
    """A place in the block of memory. As an argument, it is passed as a pointer."""

    offset: int

    def plus(self, size: int) -> "Address":
        return Address(self.offset + size)


class IntAt(NamedTuple):
    """An argument that is the int at an address, at the time of the call."""

    address: Address


Argument = int | Address | IntAt


class Calls:
    """A list of calls that is being written."""

    def __init__(self) -> None:
        self._calls: list[tuple[str, list[tuple[int, int]], int | None]] = []
        self._memory = bytearray(wire.SLOTS * _INT)
        self._pointers: list[int] = []

    def add(self, function: str, *arguments: Argument, result: Address | None = None) -> None:
        """Adds a call of at most five arguments. Its return value is stored at `result`."""
        encoded = [_encode(argument) for argument in arguments]
        self._calls.append((function, encoded, result.offset if result else None))

    def slot(self, index: int) -> IntAt:
        """Returns a number that only the launcher knows. `wire` names them, as `wire.STDIN`."""
        return IntAt(Address(index * _INT))

    def data(self, content: bytes) -> Address:
        """Puts bytes into the memory, aligned as a structure must be."""
        padding = -len(self._memory) % _POINTER
        self._memory += bytes(padding)
        address = Address(len(self._memory))
        self._memory += content
        return address

    def string(self, text: str) -> Address:
        return self.data(os.fsencode(text) + b"\0")

    def strings(self, texts: Iterable[str]) -> Address:
        """Returns an array of pointers to strings that ends in NULL, as `execve` takes."""
        addresses = [self.string(text) for text in texts]
        array = self.data(bytes(_POINTER * (len(addresses) + 1)))
        for index, address in enumerate(addresses):
            self.set_pointer(array.plus(index * _POINTER), address)
        return array

    def set_pointer(self, place: Address, target: Address) -> None:
        """Makes the pointer at `place` point to `target`, wherever the memory is loaded."""
        struct.pack_into("P", self._memory, place.offset, target.offset)
        self._pointers.append(place.offset)

    def as_data(self) -> dict[str, object]:
        return {"calls": self._calls, "memory": bytes(self._memory), "pointers": self._pointers}


def _encode(argument: Argument) -> tuple[int, int]:
    if isinstance(argument, IntAt):
        return wire.INT_AT_ADDRESS, argument.address.offset
    if isinstance(argument, Address):
        return wire.ADDRESS, argument.offset
    return wire.NUMBER, int(argument)
