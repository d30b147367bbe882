"""Moments and lengths of time, as contest.yaml and the Contest API write them."""

import re
from datetime import datetime, timezone

_CLOCK = r"(?P<h>\d{1,5}):(?P<m>[0-5]\d):(?P<s>[0-5]\d(?:\.\d{1,6})?)"
_WITH_UNITS = (
    r"(?:(?P<d>\d{1,3}) ?d)? ?(?:(?P<h>\d{1,5}(?:\.\d+)?) ?h)? ?"
    r"(?:(?P<m>\d{1,6}) ?m(?:in)?)? ?(?:(?P<s>\d{1,7}) ?s)?"
)
_SECONDS_PER_UNIT = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_MOMENT = (
    r"(?P<clock>2\d{3}-\d\d-\d\d[T ]\d\d:\d\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r" ?(?:(?P<utc>Z)|(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?)?"
)


def parse_duration(text: str) -> float:
    """Returns the seconds in a text such as `5:00:00`, `90m` or `1h30m`. Raises ValueError."""
    match = re.fullmatch(_CLOCK, text.strip()) or re.fullmatch(_WITH_UNITS, text.strip().lower())
    if match is None or not any(match.groups()):
        raise ValueError("Write hours, minutes and seconds, as in 5:00:00, or write 90m or 2h.")
    amounts = {unit: float(amount) for unit, amount in match.groupdict().items() if amount}
    return sum(amount * _SECONDS_PER_UNIT[unit] for unit, amount in amounts.items())


def parse_moment(text: str) -> float:
    """Returns the moment in an ISO 8601 text. Without a zone, it is in this machine's."""
    advice = "Write a date, a time and a zone, as in 2027-03-01T10:00:00+01:00."
    match = re.fullmatch(_MOMENT, text.strip())
    if match is None:
        raise ValueError(advice)
    zone = ""
    if match["utc"]:
        zone = "+00:00"
    elif match["hours"]:
        zone = f"{match['hours']}:{match['minutes'] or '00'}"
    try:
        minute = datetime.fromisoformat(match["clock"] + zone)
    except ValueError:
        raise ValueError(advice) from None
    return round(minute.timestamp() + float(match["seconds"] or 0), 3)


def format_moment(moment: float) -> str:
    """Returns a text such as `2027-03-01T09:00:00.000+00:00`."""
    return datetime.fromtimestamp(moment, timezone.utc).isoformat(timespec="milliseconds")


def format_duration(seconds: float, with_milliseconds: bool = False) -> str:
    """Returns a text such as `1:05:09`, or `-0:00:01.500`."""
    whole_seconds, milliseconds = divmod(round(abs(seconds) * 1000), 1000)
    whole_minutes, second = divmod(whole_seconds, 60)
    hours, minute = divmod(whole_minutes, 60)
    sign = "-" if seconds < 0 else ""
    fraction = f".{milliseconds:03}" if with_milliseconds else ""
    return f"{sign}{hours}:{minute:02}:{second:02}{fraction}"
