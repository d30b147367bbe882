"""Compares a class's programs, and marks the lines that the most similar ones have in common."""

from collections import Counter
from collections.abc import Mapping, Sequence

from judge.model.class_findings import MarkedFile, SimilarPair
from judge.similarity.features import (
    RUN_LENGTH,
    Submitted,
    features_of,
    runs_in,
    without_comments,
)
from judge.similarity.ranking import Ranking
from judge.similarity.tokens import tokens_of

_MARKED_PAIRS = 30
_LEAST_SHARE_OF_A_LINE = 0.6


def similar_pairs(
    programs_by_problem: Mapping[str, Sequence[Submitted]], starters: Sequence[Submitted]
) -> list[SimilarPair]:
    """Returns the pairs, the most alike first. The first of each problem have their sources."""
    pairs = []
    for problem, programs in programs_by_problem.items():
        ranking = Ranking(programs, starters)
        for rank, (score, first, second) in enumerate(ranking.pairs()):
            one, other = programs[first], programs[second]
            pair = SimilarPair(one.student, other.student, problem, score)
            if rank < _MARKED_PAIRS and score > 0:
                sides = _marked(one, other, ranking), _marked(other, one, ranking)
                pair = pair._replace(sides=sides)
            pairs.append(pair)
    return sorted(pairs, key=lambda pair: -pair.score)


def _marked(program: Submitted, other: Submitted, ranking: Ranking) -> tuple[MarkedFile, ...]:
    """Marks each line whose tokens mostly lie in runs that the other program has too."""
    others_runs = set(features_of(other).runs)
    files = []
    for name, source in program.files.items():
        tokens = without_comments(tokens_of(source, program.language))
        covered: set[int] = set()
        for start, run in enumerate(runs_in(tokens)):
            if run in others_runs and ranking.is_notable(run):
                covered.update(range(start, start + RUN_LENGTH))
        sizes = Counter(token.line for token in tokens)
        matches = Counter(tokens[index].line for index in covered)
        lines = [line for line in matches if matches[line] >= _LEAST_SHARE_OF_A_LINE * sizes[line]]
        files.append(MarkedFile(name, source, frozenset(lines)))
    return tuple(files)
