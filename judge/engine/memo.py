"""A bounded cache that several threads share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class Memo:
    """Values that are computed once for each key, whichever threads ask for them."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.RLock] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """Returns the key's value. Once the memo is full, the oldest value is forgotten."""
        with self._locks.setdefault(key, threading.RLock()):
            value: _Value | None = self._values.get(key)
            if value is None:
                try:
                    value = compute()
                except BaseException:
                    self._locks.pop(key, None)
                    raise
                self._store(key, value)
            return value

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._values.pop(key, None)
            self._locks.pop(key, None)

    def _store(self, key: Hashable, value: object) -> None:
        with self._lock:
            if len(self._values) >= self._capacity:
                oldest = next(iter(self._values))
                del self._values[oldest]
                self._locks.pop(oldest, None)
            self._values[key] = value
