"""The result of a stress test, for the terminal and as JSON.

The terminal gets the result, then whatever limits its meaning, and last the next step.
"""

import shlex
from collections.abc import Iterator

from judge.model.results import Counterexample, Evidence, StressResult
from judge.model.units import count_of, format_seconds
from judge.report import failure
from judge.report.style import Style, harmless, harmless_lines
from judge.report.terminal import painted

_SHOWN_ODDITIES = 3


def stress_lines(result: StressResult, style: Style, *, verbose: bool) -> Iterator[str]:
    """Yields the result and its caveats. With `verbose`, also the figures of the search."""
    if result.counterexample:
        yield from _failure_lines(result, result.counterexample, style)
    else:
        what = "No difference" if result.compared else "No crash, TLE or MLE"
        inputs = count_of(result.distinct, "distinct input")
        largest = count_of(result.largest, "byte")
        yield style.wrap(f"{what} on {inputs}, the largest of {largest}.")
    for caveat in _caveats(result):
        yield style.wrap(caveat)
    if verbose:
        shrunk = f"; shrunk from {result.origin}" if result.shrunk else ""
        yield style.wrap(f"Seed {result.seed}, {count_of(result.tries, 'input')} tried{shrunk}.")


def _failure_lines(
    result: StressResult, counterexample: Counterexample, style: Style
) -> Iterator[str]:
    judged = counterexample.result
    yield f"{painted(judged.verdict, style)}: {style.wrap(judged.message)}"
    if result.worst_case:
        then = ", and then shrunk" if result.shrunk else ""
        yield style.wrap(f"Found as {judged.verdict} on {result.worst_case}{then}.")
    if result.growth:
        yield style.wrap(f"Its time: {result.growth}.")
    evidence = judged.evidence or Evidence()
    yield failure.evidence(evidence, style)
    if evidence.input and not failure.shows_in_full(evidence.input, counterexample.input, style):
        yield style.wrap("The input is not shown in full. With --json, you get all of it.")


def _caveats(result: StressResult) -> Iterator[str]:
    if result.counterexample and not result.shrunk:
        yield f"This is {result.origin}, not shrunk."
    elif result.interrupted:
        yield "Ctrl-C stopped the shrinking, so a smaller input may exist."
    if result.is_unanswered:
        yield "The reference cannot answer this input, so it cannot be kept as a test."
    elif not result.compared:
        yield "There is no reference, so no answer was compared; give one with --against FILE."
    if result.counterexample is None:
        yield from _gaps_in_search(result)
    elif result.inferred and not result.is_stored_test:
        yield _guess_caveat(result)
        if result.oddities:
            yield f"Unlike in the small tests, {'; '.join(result.oddities[:_SHOWN_ODDITIES])}."


def _gaps_in_search(result: StressResult) -> Iterator[str]:
    """Yields the reasons not to trust a search that found nothing."""
    if result.few_inputs:
        yield "That is too few inputs to show much; many mistakes take over a thousand."
        if result.refused > result.tries:
            refused = count_of(result.refused, "other input")
            yield f"The validators refused {refused}; give a closer --format, or a --generator."
        elif result.compared:
            yield "To try more, raise --seconds, or compare with a faster reference."
        else:
            yield "To try more, raise --seconds."
    if result.slowest_s:
        yield f"The slowest run took {format_seconds(result.slowest_s)}, over half the time limit."
    if result.uncompared:
        inputs = count_of(result.uncompared, "further input")
        yield f"The solution ran alone on {inputs}, to show only a crash or a broken limit."
    if result.unreached:
        maxima = " or ".join(result.unreached)
        yield f"No random input reached the stated {maxima}, so the largest inputs are untested."
    if result.untried_worst_cases:
        names = ", ".join(result.untried_worst_cases)
        yield f"These known worst cases were not run at the largest size: {names}."
    if result.inferred:
        yield (
            "The format was a guess, and was widened beyond what the tests show. "
            "It may still leave inputs out, such as the largest; to try those, give --format."
        )


def _guess_caveat(result: StressResult) -> str:
    wider = ", widened beyond what the tests show" if result.beyond_samples else ""
    if result.validated:
        return f"This rests on a guessed format{wider}, but the validators accept the input."
    return f"This rests on a guessed format{wider}: check that the problem allows the input."


def next_step_lines(result: StressResult, style: Style, *, offer_save: bool) -> Iterator[str]:
    """Yields what the user can do next. `offer_save` says whether --save is worth suggesting."""
    if result.inferred and result.input_format:
        yield from guessed_format_lines(result.input_format)
    if result.counterexample is None:
        return
    if not (result.shrunk or result.input_format):
        yield "To shrink it, describe the input with --format."
    if not result.is_repeatable:
        return
    seed = result.seed_to_repeat
    if offer_save and result.compared and not result.may_be_forbidden:
        yield style.wrap(f"To keep it as a test, run this with --seed {seed} --save.")
    elif not result.saved:
        yield style.wrap(f"To find it again, run this with --seed {seed}.")


def guessed_format_lines(format: str) -> list[str]:
    """Shows a guessed format as an option that the user can paste and correct."""
    option = harmless_lines(f"--format {shlex.quote(format)}")
    return ["To correct the guessed format, edit and pass:", option]


def saved_line(result: StressResult, shown_path: str) -> str:
    if result.was_stored:
        return f"The test {harmless(result.saved)} is this input already."
    return f"Saved as {shown_path}"


def stress_fields(result: StressResult) -> dict[str, object]:
    """Returns the fields of the JSON document."""
    fields: dict[str, object] = {
        "found": result.counterexample is not None,
        "tries": result.tries,
        "distinct": result.distinct,
        "largest": result.largest,
        "seed": result.seed,
        "input_format": result.input_format,
        "inferred": result.inferred,
        "compared": result.compared,
        "validated": result.validated,
    }
    if result.counterexample:
        fields |= _failure_fields(result, result.counterexample)
    else:
        fields["few_inputs"] = result.few_inputs
        fields["refused"] = result.refused
        fields["uncompared"] = result.uncompared
        fields["slowest_s"] = result.slowest_s
        fields["unreached"] = list(result.unreached)
        fields["untried_worst_cases"] = list(result.untried_worst_cases)
    return fields


def _failure_fields(result: StressResult, counterexample: Counterexample) -> dict[str, object]:
    fields: dict[str, object] = {
        "verdict": counterexample.result.verdict,
        "message": counterexample.result.message,
        "input": counterexample.input.decode(errors="backslashreplace"),
        "expected": counterexample.expected.decode(errors="backslashreplace"),
        "output": counterexample.output.decode(errors="backslashreplace"),
    }
    evidence = counterexample.result.evidence or Evidence()
    only_if_set = {
        "saved": result.saved,
        "growth": result.growth,
        "worst_case": result.worst_case,
        "replay_seed": result.replay_seed,
        "interrupted": result.interrupted,
        "beyond_samples": result.beyond_samples,
        "oddities": list(result.oddities),
        "dialogue": evidence.dialogue,
    }
    return fields | {name: value for name, value in only_if_set.items() if value}
