"""Cuts an answer and an output down to what the spec's `extract` matches."""

from judge.model.checking import Comparison
from judge.model.errors import JudgeError
from judge.model.text import shorten
from judge.model.user_regex import without_extensions

_TIMEOUT_S = 5


def extracted_pair(answer: bytes, output: bytes, comparison: Comparison) -> tuple[bytes, bytes]:
    """Returns the matches in each text, one on each line. Raises JudgeError."""
    right = _matches(answer, comparison)
    if answer.strip() and not right.strip():  # then nearly any output would pass
        raise JudgeError(
            f"extract matches nothing in the answer '{shorten(answer.strip(), 40)}'; "
            "widen it, or give this test another under 'overrides:'"
        )
    return right, _matches(output, comparison)


def _matches(text: bytes, comparison: Comparison) -> bytes:
    import regex  # which, unlike `re`, can time out

    flags = regex.MULTILINE | (regex.IGNORECASE if comparison.ignore_case else 0)
    pattern = regex.compile(without_extensions(comparison.extract), flags)
    decoded = text.decode(errors="surrogateescape").replace("\r\n", "\n")
    try:
        matches = pattern.finditer(decoded, concurrent=True, timeout=_TIMEOUT_S)
        found = "".join(f"{match[0]}\n" for match in matches if match[0])
    except (TimeoutError, MemoryError):
        raise JudgeError("extract takes too long on this text; write it more simply") from None
    return found.encode(errors="surrogateescape")
