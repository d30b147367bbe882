"""Lets words of an input name things that it has listed before.

Take a list of cities, and then roads that each give the names of two cities. A random word is never
one of those names. So a validator refuses every large input, and without one, every lookup fails.
"""

import random
from collections import defaultdict

from judge.format.syntax.tree import Item
from judge.format.worst_cases.layout import Layout

_SHARE_WITH_REFERENCES = 0.75
"""In the other inputs the words are free, since the format does not say that they are names."""


class ListedNames:
    """The names that one input has listed so far."""

    def __init__(self, layout: Layout, chance: random.Random) -> None:
        self._chance = chance
        self._list_of: dict[int, int] = {}
        """By the key of a word that names something, the key of its list."""
        if layout.references and chance.random() < _SHARE_WITH_REFERENCES:
            self._list_of = layout.references
        self._list_keys = set(self._list_of.values())
        self._names: dict[int, list[str]] = defaultdict(list)
        self._seen: dict[int, set[str]] = defaultdict(set)
        self._used_keys: set[int] = set()
        """The keys of the lists that have been referred to since they last grew."""

    def record(self, item: Item, word: str) -> None:
        """Takes note of a word, if its item is a list of names."""
        key = item.key
        if key not in self._list_keys:
            return
        if key in self._used_keys:  # the list begins again, so this is the next test case
            self._used_keys.remove(key)
            self._names[key].clear()
            self._seen[key].clear()
        if word not in self._seen[key]:
            self._seen[key].add(word)
            self._names[key].append(word)

    def chosen_for(self, item: Item, count: int) -> list[str]:
        """Returns so many listed names for an item, or none if it has no list or that is empty."""
        if item.key not in self._list_of:
            return []
        list_key = self._list_of[item.key]
        self._used_keys.add(list_key)
        names = self._names[list_key]
        if item.distinct and count <= len(names):
            return self._chance.sample(names, count)
        return self._chance.choices(names, k=count) if names else []
