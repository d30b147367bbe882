"""Limits how often somebody may do something."""

import math
import threading
import time
from collections import deque
from collections.abc import Hashable

from judge.contest.errors import Ground, RefusedError
from judge.model.units import count_of

_WINDOW_S = 60


class RateLimit:
    """Allows so many events for each key within any minute."""

    def __init__(self, per_minute: int, noun: str) -> None:
        """`noun` names one event in the refusal, as `submission` does."""
        self._per_minute = per_minute
        self._noun = noun
        self._lock = threading.Lock()
        self._times: dict[Hashable, deque[float]] = {}
        """The times of each key's recent events. The key with the latest event comes last."""

    def check(self, key: Hashable) -> None:
        """Raises RefusedError if one more event would be too many."""
        with self._lock:
            times = self._times.get(key)
            if times is None or len(times) < self._per_minute:
                return
            wait_s = math.ceil(times[0] + _WINDOW_S - time.monotonic())
        if wait_s > 0:
            limit = count_of(self._per_minute, self._noun)
            raise RefusedError(f"The limit is {limit} a minute. Wait {wait_s} s.", Ground.TOO_FAST)

    def record(self, key: Hashable) -> None:
        with self._lock:
            times = self._times.pop(key, None) or deque(maxlen=self._per_minute)
            times.append(time.monotonic())
            self._times[key] = times
            self._forget_old_keys()

    def _forget_old_keys(self) -> None:
        while True:
            oldest = next(iter(self._times))
            if self._times[oldest][-1] > time.monotonic() - _WINDOW_S:
                return
            del self._times[oldest]
