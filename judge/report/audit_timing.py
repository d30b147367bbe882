"""Draws an audit's timings: bars for the limit and its neighbours, and advice on the limit."""

from typing import NamedTuple

from judge.model.time_limit import Timings
from judge.model.units import format_seconds
from judge.report.style import Style, fit, width_of

_BAR_COLUMNS = 30
_CAPTION_COLUMNS = 28
_LARGEST_RATIO = 999
_TINY_S = 1e-9


class _Bar(NamedTuple):
    label: str
    share: float
    """Its length as a fraction of the time limit."""
    time: str
    colour: str
    solution: str = ""


def timing_lines(timings: Timings, style: Style) -> list[str]:
    """Returns the bars, and below them the range of limits that would work and the best one."""
    bars = _bars(timings)
    longest = max(bar.share for bar in bars)
    lines = ["time limit"]
    for bar in bars:
        blocks = style.paint("█" * max(1, round(_BAR_COLUMNS * bar.share / longest)), bar.colour)
        solution = fit(bar.solution, _CAPTION_COLUMNS - width_of(bar.time))
        lines.append(f"  {bar.label:<16} {blocks} {bar.time} {solution}".rstrip())
    for sentence in (_range_of_limits(timings), _recommendation(timings)):
        if sentence:
            lines.append(style.wrap(sentence, "  "))
    return lines


def _bars(timings: Timings) -> list[_Bar]:
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    bars = []
    if accepted:
        time = accepted.shown_time
        bars.append(_Bar("slowest accepted", accepted.share, time, "green", accepted.solution))
    bars.append(_Bar("limit", 1.0, format_seconds(timings.limit_s), "cyan"))
    if too_slow:
        time = too_slow.shown_time
        bars.append(_Bar("fastest too slow", too_slow.share, time, "red", too_slow.solution))
    return bars


def _range_of_limits(timings: Timings) -> str | None:
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    if accepted is None:
        return None
    if accepted.stopped:
        return "That solution was stopped, so the limit that it needs is not known."
    low = format_seconds(timings.scaled_s(accepted))
    if too_slow is None:
        return f"Any limit above {low} will do; no solution is meant to be too slow."
    if too_slow.share <= accepted.share:
        return "No limit separates them."
    return f"Limits from {low} to {format_seconds(timings.scaled_s(too_slow))} separate them."


def _recommendation(timings: Timings) -> str | None:
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    limit_s = timings.recommended_s
    if accepted is None or limit_s is None:
        return None
    ratio = min(limit_s / max(timings.scaled_s(accepted), _TINY_S), _LARGEST_RATIO)
    margins = f"{ratio:.3g}x the slowest accepted"
    if too_slow:
        over = "over " if too_slow.stopped else ""
        margins += f"; too slow takes {over}{timings.scaled_s(too_slow) / limit_s:.1f}x it"
    return f"Recommended: {format_seconds(limit_s)} ({margins})."
