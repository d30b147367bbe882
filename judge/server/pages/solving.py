"""A contestant's pages: the problems, submitting, and the submissions."""

from pathlib import Path

from starlette.responses import Response

from judge.app.hosting.problems import sample_files
from judge.contest import uploads, visibility
from judge.contest.errors import Ground, RefusedError
from judge.contest.exports import extension_for
from judge.contest.intake import SubmissionRequest
from judge.contest.problems import ContestProblem
from judge.contest.records import Finding, Judgement, Submission
from judge.model.verdict import Verdict
from judge.server.highlighting import highlighted_lines
from judge.server.pages.entrance import entrance_page
from judge.server.routing import Access, Page
from judge.server.statuses import status_and_message
from judge.server.visit import Visit, download, redirect

_RECENT_SUBMISSIONS = 10


def home(visit: Visit) -> Response:
    if visit.viewer is None:
        return entrance_page(visit)
    own = _own_submissions(visit)
    messages = list(visit.contest.clarifications.values())
    from_jury = [
        message
        for message in messages
        if not message.sender and visibility.may_see_clarification(visit.viewer, message)
    ]
    return visit.page(
        "home.html",
        best=_best_judgements(visit, own),
        submissions=own[:_RECENT_SUBMISSIONS],
        messages=from_jury[:-4:-1],
        **_form_values(visit, own),
    )


def _own_submissions(visit: Visit) -> list[Submission]:
    """Returns the viewer's submissions, the newest first."""
    everybodys = reversed(list(visit.contest.submissions.values()))
    own = [each for each in everybodys if each.team == visit.account.username]
    return list(filter(visit.contest.is_current, own))


def _best_judgements(visit: Visit, own: list[Submission]) -> dict[str, Judgement]:
    """Returns for each problem an accepted judgement if there is one, and else the latest."""
    best: dict[str, Judgement] = {}
    for submission in own:
        judgement = visit.contest.judgement_of(submission)
        if judgement is None or submission.is_trial:
            continue
        if submission.problem not in best or judgement.verdict is Verdict.AC:
            best[submission.problem] = judgement
    return best


def _form_values(visit: Visit, own: list[Submission]) -> dict[str, object]:
    """Returns what the form to submit starts with: what was typed, or else the last language."""
    last_language = own[0].language if own else ""
    return {
        "chosen_problem": visit.form.text("problem"),
        "chosen_language": visit.form.fields.get("language", last_language),
        "source": visit.form.text("source"),
    }


def _problem(visit: Visit) -> ContestProblem:
    if not visibility.may_see_problems(visit.contest, visit.viewer):
        raise RefusedError("The contest has not started.", Ground.FORBIDDEN)
    return visit.contest.problem(visit.path("problem"))


def problem_page(visit: Visit) -> Response:
    problem = _problem(visit)
    own = _own_submissions(visit)
    return visit.page(
        "problem.html",
        problem=problem,
        has_pdf=_pdf_of(problem).is_file(),
        submissions=[each for each in own if each.problem == problem.id][:_RECENT_SUBMISSIONS],
        **_form_values(visit, own),
    )


def _pdf_of(problem: ContestProblem) -> Path:
    return problem.problem.folder / "statement.pdf"


def statement_pdf(visit: Visit) -> Response:
    problem = _problem(visit)
    if not _pdf_of(problem).is_file():
        raise RefusedError("This problem has no PDF.", Ground.NOT_FOUND)
    return download(f"{problem.label}.pdf", _pdf_of(problem).read_bytes(), "application/pdf")


def samples(visit: Visit) -> Response:
    problem = _problem(visit)
    zipped = uploads.zip_of(sample_files(problem.public))
    return download(f"{problem.label}-samples.zip", zipped, "application/zip")


def submit(visit: Visit) -> Response:
    form = visit.form
    try:
        request = SubmissionRequest(
            problem=form.text("problem"),
            files=_files_of_form(visit),
            language=form.text("language"),
            is_trial=form.text("action") == "try",
        )
        submission = visit.host.intake.submit(visit.account, request)
    except RefusedError as refusal:  # the form comes back, so that a pasted program is not lost
        status, message = status_and_message(refusal)
        return visit.page("refused.html", status, message=message, **_form_values(visit, []))
    return redirect(f"/submissions/{submission.id}")


def _files_of_form(visit: Visit) -> uploads.Files:
    form, limit = visit.form, visit.contest.settings.source_limit_bytes
    pasted = form.text("source").replace("\r\n", "\n")
    if form.files and pasted.strip():
        raise RefusedError("There is both a file and pasted code. Send one of the two.")
    if len(form.files) == 1 and form.files[0][0].lower().endswith(".zip"):
        return uploads.files_in_upload(form.files[0][1], limit)
    if form.files or not pasted.strip():
        return uploads.checked_files(form.files, limit)
    language = visit.host.intake.language_for(form.text("language"), file_names=[])
    name = "main" + extension_for(visit.contest, language.id)
    return uploads.checked_files([(name, pasted.encode())], limit)


def submissions_page(visit: Visit) -> Response:
    return visit.page("submissions.html", submissions=_own_submissions(visit))


def submission_page(visit: Visit) -> Response:
    contest, submission = visit.contest, visit.submission()
    judgement = contest.judgement_of(submission)
    feedback = None
    if judgement:
        result = contest.result_of(judgement)
        feedback = visibility.feedback_of(result, submission, visit.account, contest.settings)
    files = uploads.files_in(contest.database.attachment(submission))
    return visit.page(
        "submission.html",
        submission=submission,
        problem=contest.problem(submission.problem),
        feedback=feedback,
        finding=_finding(visit, submission, judgement),
        is_searching=judgement is not None and visit.host.searches.is_waiting(judgement),
        may_see_search=visibility.may_see_counterexample(contest, visit.viewer, submission),
        sources={name: highlighted_lines(name, content) for name, content in files.items()},
    )


def _finding(visit: Visit, submission: Submission, judgement: Judgement | None) -> Finding | None:
    """Returns the search's finding, if the viewer may see it. The first look starts the search."""
    contest = visit.contest
    if not (judgement and visibility.may_see_counterexample(contest, visit.viewer, submission)):
        return None
    finding = contest.finding_of(judgement)
    is_due = contest.decisions.shows_counterexamples and visibility.is_rejected(contest, submission)
    if finding is None and is_due:
        visit.host.searches.ask_for([judgement])
    return finding


def submission_files(visit: Visit) -> Response:
    submission = visit.submission()
    zipped = visit.contest.database.attachment(submission)
    return download(f"submission-{submission.id}.zip", zipped, "application/zip")


def to_submission(visit: Visit) -> Response:
    """Serves the link that DOMjudge's client prints."""
    return redirect(f"/submissions/{visit.submission().id}")


PAGES = (
    Page("GET", "/", Access.ANYBODY, home),
    Page("GET", "/problems/{problem}", Access.TEAM, problem_page),
    Page("GET", "/problems/{problem}/samples.zip", Access.TEAM, samples),
    Page("GET", "/problems/{problem}/statement.pdf", Access.TEAM, statement_pdf),
    Page("POST", "/submit", Access.TEAM, submit),
    Page("GET", "/submissions", Access.TEAM, submissions_page),
    Page("GET", "/submissions/{submission}", Access.TEAM, submission_page),
    Page("GET", "/submissions/{submission}/files.zip", Access.TEAM, submission_files),
    Page("GET", "/team/submission/{submission}", Access.TEAM, to_submission),
)
