"""An audit, for the terminal and as JSON."""

from itertools import groupby

from judge.audit.findings import Audit
from judge.model.time_limit import Timing, Timings
from judge.model.units import count_of, format_seconds
from judge.report.style import Style, fit, harmless, width_of

_BAR = 30
_LISTED = 8


def _bars(timings: Timings, style: Style) -> list[str]:
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    rows = [("limit", "", 1.0, format_seconds(timings.limit_s), "cyan")]
    if accepted:
        time = format_seconds(accepted.seconds)
        rows.insert(0, ("slowest accepted", accepted.solution, accepted.share, time, "green"))
    if too_slow:
        time = "over " * too_slow.stopped + format_seconds(too_slow.seconds)
        rows.append(("fastest too slow", too_slow.solution, too_slow.share, time, "red"))
    longest = max(share for _, _, share, _, _ in rows)
    lines = []
    for label, name, share, time, colour in rows:
        bar = style.paint("█" * max(1, round(_BAR * share / longest)), colour)
        lines.append(f"  {label:<16} {bar} {time} {fit(name, 28 - width_of(time))}".rstrip())
    if accepted:
        low = format_seconds(accepted.share * timings.limit_s)
        if not too_slow:
            lines.append(f"  Any limit above {low} will do; no solution is meant to be too slow.")
        elif too_slow.share > accepted.share:
            high = format_seconds(too_slow.share * timings.limit_s)
            lines.append(f"  Limits from {low} to {high} separate them.")
        else:
            lines.append("  No limit separates them.")
    if accepted and (best := timings.recommended_s):
        room = min(best / timings.limit_s / max(accepted.share, 1e-9), 999)
        margins = [f"{room:.3g}x the slowest accepted"]
        if too_slow:
            over = "over " * too_slow.stopped
            margins.append(
                f"too slow takes {over}{too_slow.share * timings.limit_s / best:.1f}x it"
            )
        lines.append(
            style.wrap(f"Recommended: {format_seconds(best)} ({'; '.join(margins)}).", "  ")
        )
    return lines


def _diff(message: str, style: Style) -> list[str]:
    colours = {"- ": "red", "+ ": "green"}
    return [
        style.paint(style.wrap(line, "    "), colours[line[:2]])
        if line[:2] in colours
        else style.wrap(line, "  ")
        for line in message.split("\n")
    ]


def audit_text(audit: Audit, style: Style, verbose: bool) -> str:
    lines = [
        style.paint(harmless(audit.problem), "bold"),
        "time limit",
        *_bars(audit.timings, style),
    ]
    total, killed, no_difference = audit.mutation
    if total:
        wrong = total - killed - len(no_difference)
        counts = f"{killed} killed, {wrong} wrong but passing"
        lines.append(
            f"{count_of(total, 'mutant')}: {counts}, {len(no_difference)} no difference found"
        )
    listed = no_difference if verbose else no_difference[:_LISTED]
    lines += ["no difference found:"] * bool(listed)
    for mutant in listed:
        lines.append(
            style.paint(f"  {fit(f'{mutant.line}: {mutant.after}', style.columns - 2)}", "dim")
        )
    if len(listed) < len(no_difference):
        lines.append(
            style.paint(f"  and {len(no_difference) - len(listed)} more; -v lists all", "dim")
        )
    lines += (style.wrap(f"note: {note}") for note in audit.notes)
    if audit.added:
        lines += [
            f"added {count_of(len(audit.added), 'test')}:",
            style.wrap(", ".join(audit.added), "  "),
        ]
    for (kind, remedy), group in groupby(audit.findings, lambda each: (each.kind, each.remedy)):
        lines.append(style.paint(f"✗ {kind}", "red", "bold"))
        lines += (line for finding in group for line in _diff(finding.message, style))
        lines.append(style.paint(style.wrap(remedy, "  "), "cyan"))
    return "\n".join([*lines, _last_line(audit, style)])


def _last_line(audit: Audit, style: Style) -> str:
    if audit.is_clean:
        return style.paint("✓ clean", "green", "bold")
    found = count_of(len(audit.findings), "finding") if audit.findings else "no findings"
    left = "; ".join(harmless(each.partition(": ")[0]) for each in audit.unchecked)
    line = found + f", but not checked: {left}" * bool(left)
    return style.paint(line, "red" if audit.findings else "yellow", "bold")


def _timing_fields(timing: Timing | None) -> dict[str, object] | None:
    return timing and {**timing._asdict(), "seconds": round(timing.seconds, 4)}


def audit_fields(audit: Audit) -> dict[str, object]:
    total, killed, no_difference = audit.mutation
    return {
        "problem": audit.problem,
        "findings": [finding._asdict() for finding in audit.findings],
        "mutants": {
            "total": total,
            "killed": killed,
            "survived": total - killed,
            "no_difference": [
                {"line": each.line, "before": each.before, "after": each.after}
                for each in no_difference
            ],
        },
        "notes": audit.notes,
        "added": audit.added,
        "clean": audit.is_clean,
        "unchecked": audit.unchecked,
        "time_limit": {
            "limit_s": audit.timings.limit_s,
            "recommended_s": audit.timings.recommended_s,
            "slowest_accepted": _timing_fields(audit.timings.slowest_accepted),
            "fastest_too_slow": _timing_fields(audit.timings.fastest_too_slow),
        },
    }
