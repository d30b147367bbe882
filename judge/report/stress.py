"""The result of a stress test, for the terminal and as JSON."""

from collections.abc import Iterator

from judge.model.results import Evidence, StressResult
from judge.model.units import count_of
from judge.report import failure
from judge.report.style import Style
from judge.report.terminal import painted

_NOT_COMPARED = "There is no reference, so no answer was compared; give one with --against FILE."


def stress_lines(result: StressResult, style: Style) -> Iterator[str]:
    found = result.counterexample
    if found is None:
        inputs, largest = (
            count_of(result.distinct, "distinct input"),
            count_of(result.largest, "byte"),
        )
        what = "No difference" if result.compared else "No crash, TLE or MLE"
        yield style.wrap(f"{what} on {inputs}, the largest of {largest} (seed {result.seed}).")
        if not result.compared:
            yield style.wrap(_NOT_COMPARED)
        if result.inferred:
            yield "The format was a guess, so it may leave inputs out."
        return
    yield f"{painted(found.result.verdict, style)}: {style.wrap(found.result.message)}"
    if result.growth:
        yield style.wrap(f"Its time: {result.growth}.")
    yield failure.evidence(found.result.evidence or Evidence(), style)
    how = f"shrunk from {result.origin}" if result.shrunk else f"{result.origin}, not shrunk"
    if result.interrupted:
        how += " before Ctrl-C"
    yield style.wrap(f"Seed {result.seed}, {count_of(result.tries, 'input')} tried; {how}.")
    if not (result.shrunk or result.input_format):
        yield "To shrink it, describe the input with --format."
    if not result.compared:
        yield style.wrap(_NOT_COMPARED)
    if result.inferred:
        wider = ", widened beyond what the tests show" if result.beyond_samples else ""
        yield style.wrap(
            f"This rests on a guessed format{wider}: check that the problem allows the input."
        )


def stress_fields(result: StressResult) -> dict[str, object]:
    shared = ("tries", "distinct", "largest", "seed", "input_format", "inferred", "compared")
    fields = {
        "found": bool(result.counterexample),
        **{name: getattr(result, name) for name in shared},
    }
    if found := result.counterexample:
        fields |= {"verdict": found.result.verdict, "message": found.result.message}
        fields |= {
            name: getattr(found, name).decode(errors="backslashreplace")
            for name in ("input", "expected", "output")
        }
        dialogue = found.result.evidence.dialogue if found.result.evidence else ()
        optional = {
            name: getattr(result, name)
            for name in ("saved", "growth", "interrupted", "beyond_samples")
        }
        fields |= {
            name: value for name, value in (optional | {"dialogue": dialogue}).items() if value
        }
    return fields
