"""Times as platforms write them, and how late a hand-in is."""

import contextlib
import math
import re
from datetime import datetime

_WRITTEN = ("%d %B %Y %I:%M %p", "%d %B %Y %H:%M", "%B %d %Y %I:%M %p")


def parse_time(text: str) -> datetime | None:
    """Reads ISO 8601, also as Ruby writes it, and Moodle's dates in English."""
    iso = re.sub(r"\.\d+", "", re.sub(r" ?(Z|UTC)$", "+00:00", text.strip()))
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(re.sub(r"(?<=:\d\d) ?([+-]\d\d):?(\d\d)$", r"\1:\2", iso))
    words = " ".join(re.sub(r"^\w+day", "", text).replace(",", " ").split())
    for layout in _WRITTEN:
        with contextlib.suppress(ValueError):
            return datetime.strptime(words, layout)
    return None


def parse_due(text: str) -> datetime:
    """Reads a deadline. A day alone, or its minute 23:59, lasts to its end."""
    due = parse_time(text)
    if due is None:
        raise ValueError("Write 2026-03-01, '2026-03-01 23:59' or 2026-03-01T23:59+01:00.")
    if ":" not in text:
        return due.replace(hour=23, minute=59, second=59)
    return due.replace(second=59) if re.search(r"[ T]23:59(?!:)", text) else due


def days_late(time: datetime, due: datetime) -> int:
    """Counts each day begun. If only one of the two has a zone, the other shares it."""
    zone = time.tzinfo or due.tzinfo
    time, due = (each.replace(tzinfo=each.tzinfo or zone) for each in (time, due))
    return max(0, math.ceil((time - due).total_seconds() / 86400))
