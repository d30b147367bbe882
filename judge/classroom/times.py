"""Times as platforms write them, and how late a hand-in is.

A date such as 01/03/2026 is never read, because it means different days in different countries.
"""

import contextlib
import math
import re
from datetime import datetime

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = r"(?:[^\W\d]+(?:-feira)?,? )?"
_CLOCK = r"(?:,? (?P<hour>\d\d?):(?P<minute>\d\d)(?: ?(?P<half>am|pm))?)?"
_WRITTEN = (
    rf"{_WEEKDAY}(?P<day>\d\d?)\.? (?:de )?(?P<month>\w+) (?:de )?(?P<year>\d{{4}}){_CLOCK}",
    rf"{_WEEKDAY}(?P<month>\w+) (?P<day>\d\d?),? (?P<year>\d{{4}}){_CLOCK}",
)


def parse_time(text: str) -> datetime | None:
    """Reads ISO 8601, also as Ruby writes it, and Moodle's dates with the month's name."""
    return _parse_iso(text.strip()) or _parse_written(" ".join(text.lower().split()))


def _parse_iso(text: str) -> datetime | None:
    without_fraction = re.sub(r"(?<=:\d\d:\d\d)\.\d+", "", text)
    found = re.fullmatch(
        r"(\d{4}-?\d\d-?\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)"
        r"(?:(?<=:\d\d) ?(Z|UTC|[+-]\d\d(?::?\d\d)?))?",
        without_fraction,
    )
    if found is None:
        return None
    time, zone = found.groups("")
    if zone in ("Z", "UTC"):
        zone = "+00:00"
    elif zone:
        zone = f"{zone[:3]}:{zone[3:].lstrip(':') or '00'}"
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(time + zone)
    return None


def _parse_written(text: str) -> datetime | None:
    for layout in _WRITTEN:
        found = re.fullmatch(layout, text)
        if found is None or found["month"] not in _MONTHS:
            continue
        hour, minute = int(found["hour"] or 0), int(found["minute"] or 0)
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "pm" else 0)
        with contextlib.suppress(ValueError):
            return datetime(
                int(found["year"]), _MONTHS[found["month"]], int(found["day"]), hour, minute
            )
    return None


def looks_like_time(text: str) -> bool:
    """Says whether the text has a year and a time of day, in whatever language."""
    return bool(re.search(r"\d{4}", text) and re.search(r"\d:\d\d", text))


def parse_deadline(text: str) -> datetime | None:
    """Reads a deadline. A day alone, or its minute 23:59, lasts to its end."""
    due = parse_time(text)
    if due is None:
        return None
    if ":" not in text:
        return due.replace(hour=23, minute=59, second=59)
    if (due.hour, due.minute) == (23, 59) and "23:59:" not in text:
        return due.replace(second=59)
    return due


def parse_due(text: str) -> datetime:
    """Reads the value of `--due`. Raises ValueError."""
    due = parse_deadline(text)
    if due is None:
        raise ValueError("Write 2026-03-01, '2026-03-01 23:59' or 2026-03-01T23:59+01:00.")
    return due


def days_late(time: datetime, due: datetime) -> int:
    """Counts each day begun. If only one of the two has a zone, the other shares it."""
    zone = time.tzinfo or due.tzinfo
    time, due = (each.replace(tzinfo=each.tzinfo or zone) for each in (time, due))
    return max(0, math.ceil((time - due).total_seconds() / 86400))
