"""The result of a joint search, for the terminal and as JSON.

The terminal gets a paragraph for each group of solutions that fail on the same input, then those
that passed, then those that were not checked, and last the totals.
"""

from collections.abc import Iterator, Sequence

from judge.model.errors import UsageError
from judge.model.joint_results import JointResult, SolutionFinding
from judge.model.units import count_of
from judge.report.stress import guessed_format_lines, stress_fields, stress_lines
from judge.report.style import Style, harmless, harmless_lines
from judge.report.terminal import painted


def joint_paragraphs(result: JointResult, style: Style, *, verbose: bool) -> Iterator[str]:
    """Yields the paragraphs of the result. With `verbose`, they have the search's figures too."""
    for group in result.groups():
        yield "\n".join(_group_lines(group, style, verbose=verbose))
    passed = _passed(result)
    if passed:
        lines = [f"Nothing was found for {count_of(len(passed), 'solution')}:"]
        lines += [f"  {_name(finding)}" for finding in passed]
        lines += stress_lines(passed[0].result, style, verbose=verbose)
        yield "\n".join(lines)
    for finding in result.findings:
        if finding.is_reference:
            yield f"{_name(finding)} is the reference, so it was not tested."
        elif finding.error:
            yield f"{_name(finding)} was not checked: {harmless_lines(_reason(finding))}"
    yield style.wrap(_totals(result))


def _group_lines(group: Sequence[SolutionFinding], style: Style, *, verbose: bool) -> Iterator[str]:
    """Lists the group's solutions, and then shows the input with the first one's output."""
    if len(group) == 1:
        yield f"{_name(group[0])} fails:"
    else:
        yield f"{len(group)} solutions fail on the same input:"
        for finding in group:
            assert finding.result.counterexample
            judged = finding.result.counterexample.result
            message = harmless(judged.message.partition("\n")[0])
            yield f"  {_name(finding)}  {painted(judged.verdict, style)}: {message}"
        yield f"For {_name(group[0])}:"
    yield from stress_lines(group[0].result, style, verbose=verbose)


def _passed(result: JointResult) -> list[SolutionFinding]:
    return [
        finding
        for finding in result.findings
        if not (finding.result.counterexample or finding.error or finding.is_reference)
    ]


def _name(finding: SolutionFinding) -> str:
    return harmless(str(finding.solution.path))


def _reason(finding: SolutionFinding) -> str:
    """Returns the text of a finding's error, without the solution's path in front."""
    if isinstance(finding.error, UsageError):
        return str(finding.error).removeprefix(f"{finding.solution.path}: ")
    return f"JE (judge error): {finding.error}"


def _totals(result: JointResult) -> str:
    groups = result.groups()
    failed = sum(map(len, groups))
    text = f"{failed} of {count_of(len(result.findings), 'solution')} failed"
    if groups:
        text += f", in {count_of(len(groups), 'group')}"
    unchecked = sum(finding.error is not None for finding in result.findings)
    if unchecked:
        text += f"; {unchecked} could not be checked"
    return f"{text}."


def joint_next_step_lines(result: JointResult, style: Style, *, offer_save: bool) -> Iterator[str]:
    """Yields what the user can do next. `offer_save` says whether --save is worth suggesting."""
    results = [finding.result for finding in result.findings]
    guesses = [each.input_format for each in results if each.inferred and each.input_format]
    if guesses:
        yield from guessed_format_lines(guesses[0])
    can_save = any(each.compared and not each.may_be_forbidden for each in result.counterexamples)
    if offer_save and can_save:
        advice = f"To add tests that reject them, add --seed {result.seed} --save."
        yield style.wrap(f"{advice} If that search misses one, raise --seconds.")
    elif result.counterexamples and not result.saved:
        yield style.wrap(f"To repeat the search, run this with --seed {result.seed}.")


def joint_fields(result: JointResult) -> dict[str, object]:
    """Returns the fields of the JSON document."""
    fields: dict[str, object] = {
        "found": bool(result.counterexamples),
        "seed": result.seed,
        "solutions": [_solution_fields(finding) for finding in result.findings],
        "groups": [[str(finding.solution.path) for finding in group] for group in result.groups()],
        "saved": [each.saved for each in result.saved],
    }
    if result.interrupted:
        fields["interrupted"] = True
    return fields


def _solution_fields(finding: SolutionFinding) -> dict[str, object]:
    fields = {"solution": str(finding.solution.path), **stress_fields(finding.result)}
    if finding.error:
        fields |= {"found": None, "error": _reason(finding)}
    if finding.is_reference:
        fields["reference"] = True
    if finding.rejected_by:
        fields["rejected_by"] = finding.rejected_by
    return fields
