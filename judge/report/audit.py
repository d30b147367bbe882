"""An audit, for the terminal, for a page and as JSON.

The terminal gets the result in one line, then the findings and what was not checked, and last the
next step. The timings and the lists of mutants and added tests are for `--verbose`.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from judge.audit.findings import (
    Audit,
    EmptySubtask,
    Finding,
    FindingKind,
    FixNote,
    MutantCounts,
    SurvivingMutant,
    Unchecked,
    UnexpectedResult,
)
from judge.model.time_limit import Timing
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.report.audit_findings import wording_of
from judge.report.audit_timing import timing_lines
from judge.report.style import Style, fit, harmless

_NOTES = {
    FixNote.ANSWERS_IN_DOUBT: "nothing was added, since the reference's answers are in doubt",
    FixNote.TESTS_WITHOUT_POINTS: "some new tests earn no points: give the subtasks a 'require:'",
}


class FindingGroup(NamedTuple):
    """A run of findings that share their kind and their remedy."""

    kind: FindingKind
    remedy: str
    findings: list[Finding]

    @property
    def messages(self) -> list[str]:
        return [wording_of(finding).message for finding in self.findings]


class AuditSection(NamedTuple):
    """One problem's part of the page. It says what the terminal says."""

    headline: str
    groups: list[FindingGroup]
    notes: list[str]


def audit_section(audit: Audit) -> AuditSection:
    notes = _notes(audit)
    if audit.added:
        notes.insert(0, f"Added {count_of(len(audit.added), 'test')}.")
    return AuditSection(_headline(audit), _groups(audit.findings), notes)


def audit_text(audit: Audit, style: Style, *, verbose: bool, was_fixing: bool) -> str:
    """Returns the report of one problem. `was_fixing` says whether --fix was given."""
    lines = [style.paint(_headline(audit), _colour_of(audit), "bold")]
    lines += _added_lines(audit.added, style, verbose=verbose)
    lines += _finding_lines(audit.findings, style)
    if verbose or any(finding.kind is FindingKind.TIME_LIMIT for finding in audit.findings):
        lines += timing_lines(audit.timings, style)
    if verbose:
        lines += _mutant_lines(audit.mutants, style)
    lines += [style.wrap(note) for note in _notes(audit)]
    if audit.findings:
        lines.append(style.wrap(_next_step(audit.findings, was_fixing=was_fixing)))
    return "\n".join(lines)


def _headline(audit: Audit) -> str:
    problem = harmless(audit.problem)
    if audit.is_clean:
        return f"✓ {problem}: clean"
    subjects = "; ".join(harmless(unchecked.subject) for unchecked in audit.unchecked)
    if not audit.findings:
        return f"{problem}: no findings, but not checked: {subjects}"
    line = f"{problem}: {count_of(len(audit.findings), 'finding')}"
    if subjects:
        line += f", and not checked: {subjects}"
    return line


def _colour_of(audit: Audit) -> str:
    if audit.findings:
        return "red"
    return "green" if audit.is_clean else "yellow"


def _added_lines(added: Sequence[str], style: Style, *, verbose: bool) -> list[str]:
    if not added:
        return []
    summary = f"Added {count_of(len(added), 'test')}"
    if verbose:
        return [f"{summary}:", style.wrap(", ".join(added), "  ")]
    return [f"{summary}."]


def _groups(findings: Sequence[Finding]) -> list[FindingGroup]:
    def kind_and_remedy(finding: Finding) -> tuple[FindingKind, str]:
        return finding.kind, wording_of(finding).remedy

    runs = groupby(findings, key=kind_and_remedy)
    return [FindingGroup(kind, remedy, list(run)) for (kind, remedy), run in runs]


def _finding_lines(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    for group in _groups(findings):
        yield style.paint(f"✗ {group.kind.value}", "red", "bold")
        for finding in group.findings:
            yield from _message_lines(finding, style)
        yield style.paint(style.wrap(group.remedy, "  "), "cyan")


def _message_lines(finding: Finding, style: Style) -> list[str]:
    message = wording_of(finding).message
    if not isinstance(finding, SurvivingMutant):
        return [style.wrap(message, "  ")]
    heading, before, after = message.rsplit("\n", maxsplit=2)
    return [
        style.wrap(heading, "  "),
        style.paint(style.wrap(before, "    "), "red"),
        style.paint(style.wrap(after, "    "), "green"),
    ]


def _mutant_lines(counts: MutantCounts, style: Style) -> Iterator[str]:
    if not counts.total:
        return
    yield (
        f"{count_of(counts.total, 'mutant')}: {counts.killed} killed, "
        f"{counts.wrong_but_passing} wrong but passing, "
        f"{len(counts.no_difference)} no difference found"
    )
    if counts.no_difference:
        yield "no difference found:"
    for mutant in counts.no_difference:
        yield style.paint("  " + fit(f"{mutant.line}: {mutant.after}", style.columns - 2), "dim")


def _with_reason(unchecked: Unchecked) -> str:
    return f"{unchecked.subject}: {unchecked.reason}"


def _notes(audit: Audit) -> list[str]:
    notes = [f"not checked: {_with_reason(unchecked)}" for unchecked in audit.unchecked]
    return notes + [_NOTES[note] for note in audit.notes]


def _next_step(findings: Sequence[Finding], *, was_fixing: bool) -> str:
    # --fix adds nothing while the reference's answers are in doubt.
    doubts_answers = any(finding.kind is FindingKind.ANSWER for finding in findings)
    if was_fixing or doubts_answers or not any(map(_is_missing_test, findings)):
        return "Next: correct what is marked ✗, and audit again."
    return "Next: run this again with --fix, which adds the missing tests."


def _is_missing_test(finding: Finding) -> bool:
    if isinstance(finding, UnexpectedResult):
        return finding.verdict is Verdict.AC
    if isinstance(finding, EmptySubtask):
        return finding.can_be_filled
    return finding.kind in (FindingKind.MUTANT, FindingKind.BOUND, FindingKind.LARGE_TESTS)


def audit_fields(audit: Audit) -> dict[str, object]:
    """Returns one problem's entry in the JSON document."""
    return {
        "problem": audit.problem,
        "findings": [_finding_fields(finding) for finding in audit.findings],
        "mutants": _mutant_fields(audit.mutants),
        "notes": _notes(audit),
        "added": audit.added,
        "clean": audit.is_clean,
        "unchecked": [_with_reason(unchecked) for unchecked in audit.unchecked],
        "time_limit": {
            "limit_s": audit.timings.limit_s,
            "recommended_s": audit.timings.recommended_s,
            "slowest_accepted": _timing_fields(audit.timings.slowest_accepted),
            "fastest_too_slow": _timing_fields(audit.timings.fastest_too_slow),
        },
    }


def _finding_fields(finding: Finding) -> dict[str, object]:
    wording = wording_of(finding)
    return {"kind": finding.kind.value, "message": wording.message, "remedy": wording.remedy}


def _mutant_fields(counts: MutantCounts) -> dict[str, object]:
    return {
        "total": counts.total,
        "killed": counts.killed,
        "survived": counts.total - counts.killed,
        "no_difference": [
            {"line": mutant.line, "before": mutant.before, "after": mutant.after}
            for mutant in counts.no_difference
        ],
    }


def _timing_fields(timing: Timing | None) -> dict[str, object] | None:
    if timing is None:
        return None
    return {
        "solution": timing.solution,
        "seconds": round(timing.seconds, 4),
        "limit_s": timing.limit_s,
        "stopped": timing.stopped,
    }
