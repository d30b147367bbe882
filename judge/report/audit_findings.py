"""Puts each finding of an audit into words: a message, and what to do about it."""

from functools import singledispatch
from typing import NamedTuple

from judge.audit import findings
from judge.audit.findings import CheckFault, Damage
from judge.authoring import repeatability
from judge.model.text import shorten
from judge.model.time_limit import Timing
from judge.model.units import format_bytes, format_seconds
from judge.model.verdict import Verdict
from judge.workspace.checks import PARTS

_SHOWN_INPUT_BYTES = 200
_READ_EVERYTHING = "Make it read and check the whole output."
_ADD_HARDER_TESTS = "Add large tests that are harder, as --fix does."
_DAMAGE_NAMES = {
    Damage.EMPTY: "empty output",
    Damage.TRUNCATED: "truncated output",
    Damage.JUNK: "junk",
    Damage.JUNK_VALUES: "junk in place of each value",
}


class Wording(NamedTuple):
    """A finding as the terminal and the JSON show it."""

    message: str
    remedy: str


@singledispatch
def wording_of(finding: object) -> Wording:
    """Returns the words for a finding. Each class of finding has its function below."""
    raise TypeError(f"{type(finding).__name__} has no wording")


@wording_of.register
def _invalid_test(finding: findings.InvalidTest) -> Wording:
    remedy = "Correct the test, or the format if that is wrong."
    return Wording(f"{finding.test}: {finding.reason}", remedy)


@wording_of.register
def _duplicate_test(finding: findings.DuplicateTest) -> Wording:
    message = f"{finding.test} has the same input as {finding.original}"
    return Wording(message, "Remove one of them.")


@wording_of.register
def _reference_fails_test(finding: findings.ReferenceFailsTest) -> Wording:
    message = f"{finding.test}: the reference gets {finding.verdict}: {finding.detail}"
    if finding.verdict is Verdict.TLE:
        return Wording(message, "Raise the limit, or speed it up.")
    return Wording(message, "Correct the stored answer, or the reference.")


@wording_of.register
def _reference_fails_input(finding: findings.ReferenceFailsInput) -> Wording:
    start = shorten(finding.data, _SHOWN_INPUT_BYTES).rstrip()
    kind_of_input = f" ({finding.description})" if finding.description else ""
    message = (
        f"the reference gets {finding.verdict} on a valid input{kind_of_input}, "
        f"which starts\n{start}"
    )
    return Wording(message, "Correct the reference, or tighten the format.")


@wording_of.register
def _unrepeatable_generator(finding: findings.UnrepeatableGenerator) -> Wording:
    message = f"{finding.generator} does not repeat its output for the same seed"
    return Wording(message, repeatability.REMEDY)


@wording_of.register
def _unreached_bound(finding: findings.UnreachedBound) -> Wording:
    message = _in_subtask(finding.subtask, finding.bound.message)
    if finding.fix_was_tried:
        return Wording(message, "Add a test that does, or tighten the format.")
    return Wording(message, "Add a test that does; --fix tries to.")


@wording_of.register
def _empty_subtask(finding: findings.EmptySubtask) -> Wording:
    message = f"subtask {finding.subtask} has no tests"
    if finding.can_be_filled:
        return Wording(message, "--fix makes some from its 'require:'.")
    remedy = f"Add a test that fits {', '.join(finding.globs)}, or correct the globs."
    return Wording(message, remedy)


@wording_of.register
def _repetitive_large_tests(finding: findings.RepetitiveLargeTests) -> Wording:
    message = (
        "every test is small or repetitive: none compresses to more than "
        f"{format_bytes(finding.test_bytes)}, but a valid input can take "
        f"{format_bytes(finding.possible_bytes)}"
    )
    return Wording(_in_subtask(finding.subtask, message), _ADD_HARDER_TESTS)


@wording_of.register
def _quick_large_tests(finding: findings.QuickLargeTests) -> Wording:
    message = (
        f"the reference takes at most {format_seconds(finding.test_seconds)} on the tests, "
        f"but {format_seconds(finding.possible_seconds)} on {finding.description}"
    )
    return Wording(_in_subtask(finding.subtask, message), _ADD_HARDER_TESTS)


@wording_of.register
def _surviving_mutant(finding: findings.SurvivingMutant) -> Wording:
    mutant = finding.mutant
    place = _in_subtask(finding.subtask, f"{finding.reference}:{mutant.line}")
    message = f"{place}: every test passes with\n- {mutant.before}\n+ {mutant.after}"
    return Wording(message, "--fix adds a test that catches it.")


@wording_of.register
def _unjudged_solution(finding: findings.UnjudgedSolution) -> Wording:
    message = f"{finding.solution} could not be judged: {finding.reason}"
    return Wording(message, "Mend the checker, the interactor or the machine.")


@wording_of.register
def _unexpected_result(finding: findings.UnexpectedResult) -> Wording:
    score = "" if finding.score is None else f" {finding.score:g}"
    message = f"{finding.solution} gets {finding.verdict}{score}, not {finding.expected}"
    if finding.expected == Verdict.AC.value:
        return Wording(message, "Correct it or, if it is meant to fail, say so under 'expect:'.")
    return Wording(message, "Add a test that catches it, as --fix tries to, or correct 'expect:'.")


@wording_of.register
def _barely_in_time(finding: findings.BarelyInTime) -> Wording:
    remedy = "Raise the limit to twice that time, or make the largest tests smaller."
    if finding.timing.stopped:
        remedy = "Make it faster or the largest tests smaller, or give it TLE under 'expect:'."
    return Wording(f"{_time_taken(finding.timing)}, and should pass safely", remedy)


@wording_of.register
def _barely_too_slow(finding: findings.BarelyTooSlow) -> Wording:
    remedy = "Lower the limit, or add a test on which it is slower."
    return Wording(f"{_time_taken(finding.timing)}, and should be clearly too slow", remedy)


@wording_of.register
def _accepts_damage(finding: findings.AcceptsDamage) -> Wording:
    message = f"{finding.program} accepts {_DAMAGE_NAMES[finding.damage]} on {finding.test}"
    return Wording(message, _READ_EVERYTHING)


@wording_of.register
def _crashes_on_damage(finding: findings.CrashesOnDamage) -> Wording:
    damage = _DAMAGE_NAMES[finding.damage]
    last_line = finding.error.strip().split("\n")[-1]
    message = f"{finding.program} crashes on {damage}, on {finding.test}: {last_line}"
    return Wording(message, "Make it reject what it cannot read.")


@wording_of.register
def _ignores_value(finding: findings.IgnoresValue) -> Wording:
    place = f"value {finding.position} of {finding.value_count} on {finding.test}"
    return Wording(f"{finding.program} accepts nonsense as {place}", _READ_EVERYTHING)


@wording_of.register
def _ignores_later_half(finding: findings.IgnoresLaterHalf) -> Wording:
    message = f"{finding.program} accepts a change to any number in the later half of an output"
    return Wording(message, _READ_EVERYTHING)


@wording_of.register
def _failed_check(finding: findings.FailedCheck) -> Wording:
    folders = ", ".join(PARTS)
    faults = {
        CheckFault.STRAY_FILE: f"is part of no check; those are .in, .out and .got in {folders}",
        CheckFault.MISSING_FILES: f"lacks {finding.detail}",
        CheckFault.NEEDS_DIALOGUE: (
            "cannot be tried: a solution's output is only a part of a dialogue"
        ),
        CheckFault.CHECKER_FAILED: f"cannot be judged: {finding.detail}",
        CheckFault.ACCEPTED: "is accepted",
        CheckFault.REJECTED: f"is rejected: {finding.detail}",
    }
    remedy = "Correct the program that decides this, or the check."
    return Wording(f"{finding.path} {faults[finding.fault]}", remedy)


def _in_subtask(subtask: str | None, text: str) -> str:
    return text if subtask is None else f"in subtask {subtask}, {text}"


def _time_taken(timing: Timing) -> str:
    limit = format_seconds(timing.limit_s)
    return f"{timing.solution} takes {timing.shown_time} of a limit of {limit}"
