"""The public scoreboard, and the jury's, which no freeze hides anything from."""

from starlette.responses import Response

from judge.report.standings import standings_csv
from judge.server.routing import Access, Page
from judge.server.visit import Visit, download


def public_scoreboard(visit: Visit) -> Response:
    board = visit.site.boards.of(is_jury=False).current()
    return visit.page("scoreboard.html", board=board, audience="public")


def jury_scoreboard(visit: Visit) -> Response:
    board = visit.site.boards.of(is_jury=True).current()
    return visit.page("scoreboard.html", board=board, audience="jury")


def standings_file(visit: Visit) -> Response:
    contest = visit.contest
    rows = visit.site.boards.of(is_jury=True).current().rows
    labels = [problem.label for problem in contest.problems.values()]
    content = standings_csv(rows, labels, is_scored=contest.settings.is_scored)
    return download(f"{contest.settings.id}-standings.csv", content, "text/csv")


PAGES = (
    Page("GET", "/scoreboard", Access.ANYBODY, public_scoreboard),
    Page("GET", "/jury/scoreboard", Access.JURY, jury_scoreboard),
    Page("GET", "/jury/standings.csv", Access.JURY, standings_file),
)
