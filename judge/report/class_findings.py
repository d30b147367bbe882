"""Common mistakes and similar programs, for the terminal and as JSON."""

from collections.abc import Sequence
from itertools import groupby, islice

from judge.model.class_findings import MistakeGroup, SimilarPair
from judge.model.text import shorten
from judge.model.units import count_of
from judge.report.style import Style, fit, table

CAUTION = (
    "This is a ranking, and no proof of copying. On a short exercise, honest programs are often "
    "nearly the same, so no score is a threshold. Look for a pair that stands out from the rest, "
    "and read both programs."
)

_SHOWN_PAIRS = 10
_SHOWN_GROUPS = 3
_NAME_WIDTH = 24
_LONGEST_MESSAGE = 150


def pair_fields(pair: SimilarPair) -> dict[str, object]:
    return {"a": pair.a, "b": pair.b, "problem": pair.problem, "score": pair.score}


def pairs_text(pairs: Sequence[SimilarPair], student_count: int, style: Style) -> list[str]:
    students = count_of(student_count, "student")
    if not pairs:
        return [f"{students}, and no two programs to compare"]
    rows = [
        [f"{pair.score:.2f}", *(fit(name, _NAME_WIDTH) for name in (pair.a, pair.b, pair.problem))]
        for pair in pairs[:_SHOWN_PAIRS]
    ]
    listing = table(["score", "student", "and", "problem"], rows, right=["score"])
    return [listing, "", style.wrap(f"{students}. {CAUTION}")]


def groups_text(groups: Sequence[MistakeGroup], style: Style) -> list[str]:
    """Returns a line for each of a problem's largest groups."""
    lines = []
    shared = [group for group in groups if len(group.students) > 1]
    for problem, own in groupby(shared, lambda group: group.problem):
        for group in islice(own, _SHOWN_GROUPS):
            failure = shorten(group.message.partition("\n")[0], _LONGEST_MESSAGE)
            size = f"{len(group.students):,} students"
            lines.append(
                style.wrap(f"{problem}, {size} ({group.id}), as on {group.test}: {failure}", "  ")
            )
    return [style.paint("Common mistakes:", "bold"), *lines] if lines else []
