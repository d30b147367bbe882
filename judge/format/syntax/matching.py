"""Matches words against a user's regular expression, with a timeout.

Python's `re` cannot be stopped while it backtracks, and holds the GIL, so not even Ctrl-C gets
through. The `regex` package has a timeout and can release the GIL.

A timeout for each word is not enough, since an input may hold many words that each take almost
that long. So each thread has an allowance of CPU time. Every word adds a little to it, in
proportion to its length, and the time that the match took is subtracted.
"""

import threading
import time
from functools import lru_cache
from typing import Any

from judge.format.syntax.tree import Item
from judge.model.errors import UsageError
from judge.model.text import shorten
from judge.model.user_regex import without_extensions

_FULL_ALLOWANCE_S = 1.0
_ALLOWANCE_PER_WORD_S = 1e-4
_ALLOWANCE_PER_CHARACTER_S = 1e-5
_LONGEST_WITH_GIL_S = 0.01


class SlowPatternError(UsageError):
    """A regular expression backtracks too much to tell whether a word fits it."""


class _Allowance(threading.local):
    seconds = _FULL_ALLOWANCE_S


_allowance = _Allowance()


def fits_pattern(item: Item, word: str) -> bool:
    """Says whether the whole word fits the item's regular expression. Raises SlowPatternError."""
    pattern = _compiled(item.pattern)
    earned_s = _ALLOWANCE_PER_WORD_S + _ALLOWANCE_PER_CHARACTER_S * len(word)
    allowed_s = _allowance.seconds + earned_s
    began = time.thread_time()
    fits = _match(pattern, word, _FULL_ALLOWANCE_S + earned_s)
    left_s = allowed_s - (time.thread_time() - began)
    if fits is None or left_s < 0:
        _allowance.seconds = _FULL_ALLOWANCE_S
        raise _slow_pattern_error(item, word)
    _allowance.seconds = min(left_s, _FULL_ALLOWANCE_S)
    return fits


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    import regex

    escaped = without_extensions(pattern)
    return regex.compile(escaped)


def _match(pattern: Any, word: str, timeout_s: float) -> bool | None:
    """Returns whether the word fits, or None after a timeout."""
    # Taking the GIL back from a busy thread costs far more than an ordinary match does, so it is
    # only released for a second attempt.
    for releases_gil, limit_s in ((False, _LONGEST_WITH_GIL_S), (True, timeout_s)):
        try:
            return pattern.fullmatch(word, concurrent=releases_gil, timeout=limit_s) is not None
        except (TimeoutError, MemoryError):
            continue
    return None


def _slow_pattern_error(item: Item, word: str) -> SlowPatternError:
    error = item.place.error(
        f"the regular expression of '{item.name}' backtracks too much on {shorten(word)}",
        "Write it so that a word can match in only one way: /[a-z]+(,[a-z]+)*/, not /([a-z]+,?)+/.",
    )
    return SlowPatternError(*error.args)
