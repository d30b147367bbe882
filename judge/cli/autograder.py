"""What an exported Gradescope autograder runs, in the folder that holds `submission/`."""

import io
import sys
from pathlib import Path

from judge.app.grade import GradeRequest, grade
from judge.app.problems import Wanted, load_problem, problem_ids
from judge.app.session import Session
from judge.cli import exits
from judge.files import write_file
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.marks import Work
from judge.report.gradescope import results_json
from judge.report.progress import Progress
from judge.report.style import Style
from judge.temporary import temporary_folder

_WORKSPACE = Path("source/workspace")
_SUBMISSION = Path("submission")
_RESULTS = Path("results/results.json")


def main() -> int:
    progress = Progress(sys.stderr)
    works = _grade_submission(progress)
    progress.close()
    reasons = [work.result.message for work in works if work.mark.points is None]
    if reasons:
        _RESULTS.unlink(missing_ok=True)  # Gradescope then asks the student to tell the staff
        print("not graded:", *reasons, file=sys.stderr)
        return exits.JUDGE_ERROR
    plain_style = Style.of(io.StringIO())
    write_file(_RESULTS, results_json(works, plain_style))
    return exits.OK


def _grade_submission(listener: Listener) -> list[Work]:
    """Grades the submission as a class of one student, and returns its work on each problem."""
    with Session(workspace=_WORKSPACE.resolve()) as session, temporary_folder() as out:
        problems = [
            load_problem(session, name, Wanted(), listener) for name in problem_ids(session)
        ]
        request = GradeRequest(
            _SUBMISSION, problems, out, by_name_only=len(problems) > 1, is_autograder=True
        )
        with grade(session, request, Options(), listener) as grades:
            [student] = grades.outputs.marks
            results = [stored.result for _, stored in grades.results]
    return [Work(mark, result) for mark, result in zip(student.marks, results, strict=True)]


if __name__ == "__main__":
    sys.exit(main())
