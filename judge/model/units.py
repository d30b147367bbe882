"""Times, sizes, numbers and encodings as people write them. A parser raises ValueError."""

import re

MIB = 1 << 20

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?"
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "second": 1.0, "seconds": 1.0, "ms": 0.001}
_BYTES = {"": MIB} | {
    prefix + suffix: size
    for prefix, size in (("k", 1 << 10), ("m", MIB), ("g", 1 << 30))
    for suffix in ("", "b", "ib")
}


def _quantity(text: str) -> tuple[float, str | None]:
    """Splits a text such as `1.5 s` into its number and its unit, which is None if malformed."""
    match = re.fullmatch(rf"\+?({_NUMBER})\s*([a-z]*)", text.strip().lower())
    return (float(match[1]), match[2]) if match else (0.0, None)


def parse_seconds(text: str) -> float:
    """Returns a time in seconds, which is also the unit of a bare number."""
    value, unit = _quantity(text)
    if unit not in _SECONDS or not 0.001 <= value * _SECONDS[unit] <= 86400:
        raise ValueError("Write a time from 1ms to a day, such as 2, 1.5s or 500ms.")
    return round(value * _SECONDS[unit], 6)


def parse_bytes(text: str) -> int:
    """Returns a size in bytes. A bare number is in MiB, and MB means MiB too."""
    value, unit = _quantity(text)
    if unit not in _BYTES or not 1024 <= value * _BYTES[unit] <= 1 << 40:
        raise ValueError("Write a size from 1KiB to 1024GiB, such as 256, 256MiB or 1GiB.")
    return round(value * _BYTES[unit])


def parse_number(text: str) -> float:
    value, unit = _quantity(text)
    if unit != "" or value > 1e15:
        raise ValueError("Write a number that is not negative, such as 40, 0.5 or 1e-6.")
    return value


def parse_encoding(name: str) -> str:
    """Returns the name if it is that of an encoding of text. Raises ValueError."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("Name an encoding, such as cp1252, gbk, cp949 or shift_jis.") from None
    return name


def format_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{round(seconds, 2):g} s"


def format_bytes(size: float) -> str:
    return f"{round(size / MIB, 1):g} MiB" if size >= MIB else f"{round(size / 1024, 1):g} KiB"


def format_score(score: float) -> str:
    """Returns a score with up to four decimals."""
    return f"{score:.4f}".rstrip("0").rstrip(".")


def count_of(count: int, noun: str) -> str:
    """Returns a count with its noun, as in `1 test` and `2,000 tests`."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"
