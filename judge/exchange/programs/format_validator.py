"""Checks an input against its declared format: exits with 42 if it is valid, and 43 if not."""

from __future__ import annotations

import re
import sys
from typing import Any, NoReturn


class Input:
    def __init__(self, data: bytes) -> None:
        self.lines = data.decode(errors="replace").split("\n")
        self.row = 0
        self.words: list[str] = []

    def fail(self, problem: str) -> NoReturn:
        print(f"line {self.row}: {problem}", file=sys.stderr)
        sys.exit(43)

    def require(self, condition: object, problem: str) -> None:
        if not condition:
            self.fail(problem)

    def next_line(self) -> None:
        self.require(not self.words, "too many values")
        self.require(self.row <= len(self.lines), "the input ends too early")
        line = self.lines[self.row] if self.row < len(self.lines) else ""
        self.words = re.findall(r"[^ \t\r\v\f]+", line)[::-1]
        self.row += 1

    def finish(self) -> None:
        self.require(not self.words, "too many values")
        self.require(not "".join(self.lines[self.row :]).strip(" \t\r\v\f"), "too many lines")
        sys.exit(42)

    def take(self) -> str:
        return self.words.pop() if self.words else ""

    def count(self, value: int) -> range:
        self.require(value >= 0, "a count is negative")
        return range(value)

    def number(self, name: str, low: int, high: int, decimals: int = 0) -> int:
        """Reads a number. A real comes back as an integer, scaled by its decimals."""
        word = self.take()
        shape = r"-?(0|[1-9][0-9]{0,4000})" + (rf"\.[0-9]{{{decimals}}}" if decimals else "")
        self.require(re.fullmatch(shape, word), f"{name} is not a number of the right form")
        value = int(word.replace(".", ""))
        self.require(low <= value <= high and (value or word[0] != "-"), f"{name} is out of range")
        return value

    def word(self, name: str, low: int, high: int, letters: str) -> str:
        word = self.take()
        self.require(
            low <= len(word) <= high and set(word) <= set(letters), f"{name} is not allowed"
        )
        return word

    def choice(self, name: str, options: tuple[str, ...]) -> str:
        word = self.take()
        self.require(word in options, f"{name} is not one of {options}")
        return word

    def check_list(self, name: str, values: list[Any], distinct: bool, ordered: bool) -> None:
        self.require("" not in values, f"{name} is too short")
        self.require(not distinct or len(set(values)) == len(values), f"{name} has a repeat")
        self.require(not ordered or values == sorted(values), f"{name} is not sorted")

    def check_graph(self, size: int, edges: list[list[int]], simple: bool, connected: bool) -> None:
        pairs = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
        self.require(not simple or len(pairs) == len(edges), "a loop or a repeated edge")
        neighbours: dict[int, list[int]] = {}
        for u, v in edges:
            neighbours.setdefault(u, []).append(v)
            neighbours.setdefault(v, []).append(u)
        seen, waiting = {1}, [1]
        while waiting:
            new = set(neighbours.get(waiting.pop(), ())) - seen
            seen |= new
            waiting += new
        self.require(not connected or len(seen) >= size, "the graph is not connected")
