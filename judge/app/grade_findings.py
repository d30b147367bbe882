"""Looks at a graded class as a whole: for common mistakes, and for programs that are alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from judge.bulk.store import ResultStore
from judge.classroom.mistakes import MistakeFinder
from judge.classroom.students import Student
from judge.model.class_findings import MistakeGroup, SimilarPair
from judge.model.marks import Work
from judge.model.verdict import Verdict
from judge.similarity.features import Submitted
from judge.similarity.matches import similar_pairs


def groups_of_class(
    store: ResultStore, finders: Iterable[MistakeFinder], students: Sequence[Student]
) -> list[MistakeGroup]:
    """Returns the groups of each problem in turn."""
    names = [student.name for student in students]

    def groups_of(finder: MistakeFinder) -> list[MistakeGroup]:
        return finder.groups(names, lambda name: store.get(name, finder.problem_id).result)

    return [group for finder in finders for group in groups_of(finder)]


class ClassPrograms:
    """Collects the programs as the students are reviewed, to compare them in the end."""

    def __init__(self, starters: Sequence[Submitted]) -> None:
        self._starters = starters
        self._by_problem: dict[str, list[Submitted]] = defaultdict(list)
        self._seen_hand_ins: set[str] = set()

    def add(self, student: Student, works: Sequence[Work]) -> None:
        if student.attempt is None or student.attempt.key in self._seen_hand_ins:
            return  # a team's members share one hand-in, which is no likeness
        self._seen_hand_ins.add(student.attempt.key)
        for work in works:
            result = work.result
            wrong = [
                (test.name, test.message) for test in result.tests if test.verdict is Verdict.WA
            ]
            # One mistake spoils many tests, so all its wrong outputs count as one detail.
            mistakes = [hash(tuple(wrong))] if wrong else []
            if work.sources:
                program = Submitted(student.name, result.language, work.sources, mistakes)
                self._by_problem[work.mark.problem].append(program)

    def pairs(self) -> list[SimilarPair]:
        return similar_pairs(self._by_problem, self._starters)
