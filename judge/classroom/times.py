"""Times as platforms write them, and how late a hand-in is.

A date such as 01/03/2026 is never read, because it means different days in different countries.
"""

import contextlib
import math
import re
from datetime import datetime, timedelta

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
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY = r"(?:[^\W\d]+(?:-feira)?,? )?"
_CLOCK = r"(?:,? (?P<hour>\d\d?):(?P<minute>\d\d)(?: ?(?P<half>am|pm))?)?"
# As in `Mittwoch, 4. März 2026, 13:05`, and in `March 4, 2026, 1:05 PM`.
_WRITTEN_LAYOUTS = (
    rf"{_WEEKDAY}(?P<day>\d\d?)\.? (?:de )?(?P<month>\w+) (?:de )?(?P<year>\d{{4}}){_CLOCK}",
    rf"{_WEEKDAY}(?P<month>\w+) (?P<day>\d\d?),? (?P<year>\d{{4}}){_CLOCK}",
)
# As in `2026-03-04 13:05:00 -0800`. A zone may only follow a time of day.
_ISO_TIME = re.compile(
    r"(?P<time>\d{4}-?\d\d-?\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)"
    r"(?:(?<=:\d\d) ?(?P<zone>Z|UTC|(?P<hours>[+-]\d\d)(?::?(?P<minutes>\d\d))?))?"
)
_FRACTION_OF_SECOND = re.compile(r"(?<=:\d\d:\d\d)\.\d+")


def parse_time(text: str) -> datetime | None:
    """Reads ISO 8601, also as Ruby writes it, and Moodle's dates with the month's name."""
    return _parse_iso(text.strip()) or _parse_written(" ".join(text.lower().split()))


def _parse_iso(text: str) -> datetime | None:
    match = _ISO_TIME.fullmatch(_FRACTION_OF_SECOND.sub("", text))
    if match is None:
        return None
    offset = ""
    if match["zone"]:  # before Python 3.11, `fromisoformat` reads only the form +01:00
        offset = f"{match['hours'] or '+00'}:{match['minutes'] or '00'}"
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(match["time"] + offset)
    return None


def _parse_written(text: str) -> datetime | None:
    for layout in _WRITTEN_LAYOUTS:
        match = re.fullmatch(layout, text)
        if match is None or match["month"] not in _MONTHS:
            continue
        month = _MONTHS[match["month"]]
        hour = _hour_of_day(int(match["hour"] or 0), match["half"])
        minute = int(match["minute"] or 0)
        with contextlib.suppress(ValueError):
            return datetime(int(match["year"]), month, int(match["day"]), hour, minute)
    return None


def _hour_of_day(hour: int, half: str | None) -> int:
    """Returns an hour from 0 to 23, given one that may be followed by `am` or `pm`."""
    if half == "am":
        return hour % 12
    if half == "pm":
        return hour % 12 + 12
    return hour


def has_time_of_day(text: str) -> bool:
    """Says whether a text that `parse_time` reads is more than a date."""
    return ":" in text


def end_of_day(time: datetime) -> datetime:
    return time.replace(hour=23, minute=59, second=59)


def looks_like_time(text: str) -> bool:
    """Says whether the text has a year and a time of day, in whatever language."""
    return bool(re.search(r"\d{4}", text) and re.search(r"\d:\d\d", text))


def parse_deadline(text: str) -> datetime | None:
    """Reads a deadline. A day alone, or its minute 23:59, lasts to its end."""
    due = parse_time(text)
    if due is None:
        return None
    is_last_minute = (due.hour, due.minute) == (23, 59) and "23:59:" not in text
    if is_last_minute or not has_time_of_day(text):
        return end_of_day(due)
    return due


def parse_due(text: str) -> datetime:
    """Reads the value of `--due`. Raises ValueError."""
    due = parse_deadline(text)
    if due is None:
        raise ValueError("Write 2026-03-01, '2026-03-01 23:59' or 2026-03-01T23:59+01:00.")
    return due


def days_late(time: datetime, due: datetime) -> int:
    """Counts each day begun. If only one of the two has a zone, the other shares it."""
    if time.tzinfo is None:
        time = time.replace(tzinfo=due.tzinfo)
    elif due.tzinfo is None:
        due = due.replace(tzinfo=time.tzinfo)
    return max(0, math.ceil((time - due) / timedelta(days=1)))
