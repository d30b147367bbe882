"""What an exported Gradescope autograder runs, in the folder that holds `submission/`."""

import io
import sys
from pathlib import Path

from judge.app.grade import GradeRequest, grade
from judge.app.problems import Wanted, load_problem, problem_ids
from judge.app.session import Session
from judge.cli import exits
from judge.files import write_file
from judge.model.job import Options
from judge.model.marks import Work
from judge.report.gradescope import results_json
from judge.report.progress import Progress
from judge.report.style import Style
from judge.temporary import temporary_folder


def main() -> int:
    progress, results = Progress(sys.stderr), Path("results/results.json")
    workspace = Path("source/workspace").resolve()
    with Session(workspace=workspace) as session, temporary_folder() as folder:
        problems = [
            load_problem(session, each, Wanted(), progress) for each in problem_ids(session)
        ]
        request = GradeRequest(Path("submission"), problems, folder, len(problems) > 1)
        request = request._replace(is_autograder=True)
        with grade(session, request, Options(), progress) as grades:
            pairs = zip(grades.outputs.marks[0].marks, grades.results, strict=True)
            works = [Work(mark, result) for mark, (_, result, _) in pairs]
    progress.close()
    if blank := [work.result.message for work in works if work.mark.points is None]:
        results.unlink(missing_ok=True)  # Gradescope then asks the student to tell the staff
        print("not graded:", *blank, file=sys.stderr)
        return exits.JUDGE_ERROR
    write_file(results, results_json(works, Style.of(io.StringIO())))
    return exits.OK


if __name__ == "__main__":
    sys.exit(main())
