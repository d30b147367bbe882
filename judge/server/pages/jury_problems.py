"""The jury's pages for a problem: its tests, rejudging, and the search for weak tests."""

from collections.abc import Sequence
from urllib.parse import quote

from starlette.responses import Response

from judge.app.hosting.problems import obstacle_to_editing, start_of
from judge.contest import jury
from judge.contest.errors import Ground, RefusedError
from judge.contest.exports import best_submissions
from judge.contest.problems import ContestProblem
from judge.contest.records import Judgement, Submission
from judge.model.errors import UsageError
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.server.routing import Access, Page
from judge.server.visit import Visit, redirect


def _problem(visit: Visit) -> ContestProblem:
    return visit.contest.problem(visit.path("problem"))


def _reloaded(visit: Visit, problem_id: str) -> ContestProblem:
    """Reads a problem from the workspace again, where the jury may have changed it."""
    problem = visit.host.problems.load(problem_id)
    visit.contest.set_problems([problem])
    return problem


def _back_to(problem: ContestProblem, note: str = "") -> Response:
    return redirect(f"/jury/problems/{quote(problem.id, safe='')}{note}")


def problem_page(visit: Visit) -> Response:
    contest, problem = visit.contest, _problem(visit)
    accepted = _accepted(visit, problem)
    findings = [(each, contest.finding_of(judgement)) for each, judgement in accepted]
    return visit.page(
        "jury_problem.html",
        problem=problem,
        accepted_count=len(accepted),
        findings=[(submission, finding) for submission, finding in findings if finding],
        is_searching=any(visit.host.searches.is_waiting(judgement) for _, judgement in accepted),
        has_changed="changed" in visit.request.query_params,
    )


def _accepted(visit: Visit, problem: ContestProblem) -> list[tuple[Submission, Judgement]]:
    """Returns each team's last accepted submission on a problem."""
    accepted = []
    for submission in best_submissions(visit.contest):
        judgement = visit.contest.judgement_of(submission)
        if submission.problem == problem.id and judgement and judgement.verdict is Verdict.AC:
            accepted.append((submission, judgement))
    return accepted


def stress_accepted(visit: Visit) -> Response:
    problem = _problem(visit)
    visit.host.searches.ask_for([judgement for _, judgement in _accepted(visit, problem)])
    return _back_to(problem)


def reload_problem(visit: Visit) -> Response:
    return _back_to(_reloaded(visit, _problem(visit).id))


def rejudge_problem(visit: Visit) -> Response:
    problem = _reloaded(visit, _problem(visit).id)
    on_problem = [
        each for each in visit.contest.current_submissions() if each.problem == problem.id
    ]
    submissions = [each for each in on_problem if not each.is_trial]
    return _rejudged(visit, f"problem {problem.label}", submissions)


def rejudge_submission(visit: Visit) -> Response:
    submission = visit.submission()
    _reloaded(visit, submission.problem)
    return _rejudged(visit, f"submission {submission.id}", [submission])


def _rejudged(visit: Visit, subject: str, submissions: Sequence[Submission]) -> Response:
    rejudging = jury.rejudge(visit.contest, subject, submissions)
    return redirect(f"/jury/rejudgings/{rejudging.id}")


def _test(visit: Visit, problem: ContestProblem) -> TestCase:
    for test in problem.problem.tests:
        if test.name == visit.path("test"):
            return test
    raise RefusedError("There is no such test.", Ground.NOT_FOUND)


def test_page(visit: Visit, refusal: str = "") -> Response:
    """Shows a test's files or, after a refusal, what was typed in their place."""
    entry = _problem(visit)
    problem, test = entry.problem, _test(visit, entry)
    return visit.page(
        "test.html",
        400 if refusal else 200,
        problem=entry,
        test=test,
        input=visit.form.text("input") if refusal else start_of(problem, test.input),
        answer=visit.form.text("answer") if refusal else start_of(problem, test.answer),
        obstacle=obstacle_to_editing(problem, test),
        message=refusal,
    )


def correct_test(visit: Visit) -> Response:
    entry, form = _problem(visit), visit.form
    try:
        visit.host.problems.correct_test(
            entry.problem, _test(visit, entry), form.text("input"), form.text("answer")
        )
    except UsageError as error:
        return test_page(visit, str(error))
    return _back_to(_reloaded(visit, entry.id), "?changed")


def add_counterexample(visit: Visit) -> Response:
    """Makes a test of the input that a search has found for a submission."""
    contest, submission = visit.contest, visit.submission()
    judgement = contest.judgement_of(submission)
    finding = contest.finding_of(judgement) if judgement else None
    if finding is None or not finding.verdict or finding.is_cut:
        raise RefusedError("This submission has no counterexample that can become a test.")
    visit.host.problems.add_test(contest.problem(submission.problem).problem, finding.input)
    return _back_to(_reloaded(visit, submission.problem), "?changed")


PAGES = (
    Page("GET", "/jury/problems/{problem}", Access.JURY, problem_page),
    Page("POST", "/jury/problems/{problem}/reload", Access.JURY, reload_problem),
    Page("POST", "/jury/problems/{problem}/rejudge", Access.JURY, rejudge_problem),
    Page("POST", "/jury/problems/{problem}/stress", Access.JURY, stress_accepted),
    Page("GET", "/jury/problems/{problem}/tests/{test:path}", Access.JURY, test_page),
    Page("POST", "/jury/problems/{problem}/tests/{test:path}", Access.JURY, correct_test),
    Page("POST", "/jury/submissions/{submission}/rejudge", Access.JURY, rejudge_submission),
    Page("POST", "/jury/submissions/{submission}/test", Access.JURY, add_counterexample),
)
