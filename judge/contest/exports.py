"""Chooses one submission for each team and problem, and packs those for `grade`."""

import os
from collections.abc import Iterator

from judge.contest.contest import Contest
from judge.contest.records import Submission
from judge.contest.uploads import files_in, zip_of
from judge.model.verdict import Verdict


def best_submissions(contest: Contest) -> list[Submission]:
    """Returns each team's best submission on each problem. Of equally good ones, it is the last."""

    def merit(submission: Submission) -> tuple[bool, float, float]:
        judgement = contest.judgement_of(submission)
        if judgement is None:
            return False, 0, submission.time
        return judgement.verdict is Verdict.AC, judgement.score, submission.time

    counted = filter(contest.counts, contest.current_submissions())
    best = {(each.team, each.problem): each for each in sorted(counted, key=merit)}
    return [best[key] for key in sorted(best)]


def submissions_zip(contest: Contest) -> bytes:
    """Returns a zip with `TEAM/PROBLEM.py`, or a folder `TEAM/PROBLEM/` for several files."""
    return zip_of(file for each in best_submissions(contest) for file in _files_of(contest, each))


def _files_of(contest: Contest, submission: Submission) -> Iterator[tuple[str, bytes]]:
    files = files_in(contest.database.attachment(submission))
    stem = f"{submission.team}/{submission.problem}"
    for name, content in files.items():
        if len(files) > 1:
            yield f"{stem}/{name}", content
        else:
            yield stem + extension_for(contest, submission.language, name), content


def extension_for(contest: Contest, language_id: str, file_name: str = "") -> str:
    """Returns the extension from which this language can be told. The file's own is preferred."""
    own = os.path.splitext(file_name)[1]
    language = contest.languages.get(language_id)
    if language is None or own in language.extensions:
        return own
    if language.extensions:
        return language.extensions[0]
    return ".py" if language.family.is_python else own
