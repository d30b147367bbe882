"""The jury's pages for the course of the contest, its teams and its submissions."""

from collections.abc import Callable
from functools import partial

from starlette.responses import Response

from judge.contest import jury
from judge.contest.contest import Contest, now
from judge.contest.errors import Ground, RefusedError
from judge.contest.exports import submissions_zip
from judge.contest.records import Submission
from judge.server.routing import Access, Page
from judge.server.visit import Visit, download, number_in, redirect

_PAGE_LENGTH = 100
_SHOWN_TROUBLES = 10
_LONGEST_EXTENSION_MINUTES = 7 * 24 * 60

_DECISIONS: dict[str, Callable[[Contest], None]] = {
    "start": lambda contest: jury.set_start(contest, now()),
    "end": jury.end_now,
    "reveal": lambda contest: jury.thaw(contest, now()),
    "finalize": jury.finalize,
    "show-counterexamples": partial(jury.show_counterexamples, are_shown=True),
    "hide-counterexamples": partial(jury.show_counterexamples, are_shown=False),
}


def overview(visit: Visit) -> Response:
    contest, judges = visit.contest, visit.host.judges
    troubles = list(contest.troubles.items())
    return visit.page(
        "jury.html",
        queue_length=judges.queue.length(),
        slots=judges.slots,
        notices=judges.notices,
        trouble_count=len(troubles),
        troubles=troubles[:_SHOWN_TROUBLES],
        may_show_counterexamples=jury.may_show_counterexamples(contest),
        submissions=contest.current_submissions()[:-11:-1],
        rejudgings=list(contest.rejudgings.values())[::-1],
    )


def decide(visit: Visit) -> Response:
    decision = _DECISIONS.get(visit.form.text("decision"))
    if decision is None:
        raise RefusedError("There is no such decision.")
    decision(visit.contest)
    return redirect("/jury")


def extend(visit: Visit) -> Response:
    minutes = number_in(visit.form.text("minutes").strip())
    if not minutes or minutes > _LONGEST_EXTENSION_MINUTES:
        raise RefusedError(f"Give a number of minutes from 1 to {_LONGEST_EXTENSION_MINUTES:,}.")
    jury.extend(visit.contest, minutes * 60)
    return redirect("/jury")


def all_submissions(visit: Visit) -> Response:
    contest, query = visit.contest, visit.request.query_params
    wanted = {name: query.get(name, "") for name in ("team", "problem", "verdict")}
    before = number_in(query.get("before", ""))

    def is_wanted(submission: Submission) -> bool:
        judgement = contest.judgement_of(submission)
        facts = {
            "team": submission.team,
            "problem": submission.problem,
            "verdict": judgement.verdict.value if judgement else "pending",
        }
        is_on_page = before is None or submission.id < before
        return is_on_page and all(value in ("", facts[name]) for name, value in wanted.items())

    found = list(filter(is_wanted, reversed(contest.current_submissions())))
    return visit.page(
        "jury_submissions.html",
        submissions=found[:_PAGE_LENGTH],
        has_more=len(found) > _PAGE_LENGTH,
        wanted=wanted,
    )


def export_submissions(visit: Visit) -> Response:
    name = f"{visit.contest.settings.id}-submissions.zip"
    return download(name, submissions_zip(visit.contest), "application/zip")


def teams(visit: Visit) -> Response:
    return visit.page("teams.html", teams=visit.contest.teams())


def slips(visit: Visit) -> Response:
    address = str(visit.request.base_url)
    return visit.page("slips.html", slips=visit.host.accounts.slips(), address=address)


def reset_password(visit: Visit) -> Response:
    credentials = visit.host.accounts.reset_password(visit.path("team"))
    return visit.page("slips.html", slips=[credentials], address=str(visit.request.base_url))


def rejudging_page(visit: Visit) -> Response:
    rejudging = visit.contest.rejudgings.get(number_in(visit.path("rejudging")) or 0)
    if rejudging is None:
        raise RefusedError("There is no such rejudging.", Ground.NOT_FOUND)
    outcome = jury.outcome_of(visit.contest, rejudging)
    return visit.page("rejudging.html", rejudging=rejudging, outcome=outcome)


PAGES = (
    Page("GET", "/jury", Access.JURY, overview),
    Page("POST", "/jury/decide", Access.JURY, decide),
    Page("POST", "/jury/extend", Access.JURY, extend),
    Page("GET", "/jury/submissions", Access.JURY, all_submissions),
    Page("GET", "/jury/submissions.zip", Access.JURY, export_submissions),
    Page("GET", "/jury/teams", Access.JURY, teams),
    Page("GET", "/jury/slips", Access.JURY, slips),
    Page("POST", "/jury/teams/{team}/password", Access.JURY, reset_password, hashes=True),
    Page("GET", "/jury/rejudgings/{rejudging}", Access.JURY, rejudging_page),
)
