"""Questions to the jury, its answers, and its announcements."""

from starlette.responses import Response

from judge.contest.contest import now
from judge.contest.errors import Ground, RefusedError
from judge.contest.intake import LONGEST_CLARIFICATION
from judge.contest.records import Clarification
from judge.contest.visibility import may_see_clarification
from judge.server.routing import Access, Page
from judge.server.statuses import status_and_message
from judge.server.visit import Visit, number_in, redirect

_QUOTE = "> "


def questions_page(visit: Visit, refusal: RefusedError | None = None) -> Response:
    messages = list(visit.contest.clarifications.values())
    visible = [each for each in reversed(messages) if may_see_clarification(visit.viewer, each)]
    status, message = status_and_message(refusal) if refusal else (200, "")
    return visit.page(
        "questions.html",
        status,
        messages=visible,
        answered={each.reply_to for each in visible if not each.sender},
        longest=LONGEST_CLARIFICATION,
        message=message,
        typed=visit.form.text("text"),
    )


def write(visit: Visit) -> Response:
    """Takes a team's question, or the jury's announcement."""
    form = visit.form
    draft = Clarification(0, now(), form.text("text"), problem=form.text("problem") or None)
    return _sent(visit, draft)


def answer(visit: Visit) -> Response:
    question = visit.contest.clarifications.get(number_in(visit.path("question")) or 0)
    if question is None or question.sender is None:
        raise RefusedError("There is no such question.", Ground.NOT_FOUND)
    text = visit.form.text("text")
    draft = Clarification(0, now(), text, None, question.sender, question.id, question.problem)
    if visit.form.text("audience") == "everybody" and text.strip():
        # The other teams cannot see the question, so the answer has to quote it.
        room = max(0, LONGEST_CLARIFICATION - len(text) - 2)
        quoted = "\n".join(_QUOTE + line for line in question.text.split("\n"))[:room]
        draft = draft._replace(text=f"{quoted}\n\n{text}", recipient=None)
    return _sent(visit, draft)


def _sent(visit: Visit, draft: Clarification) -> Response:
    try:
        visit.host.intake.clarify(visit.account, draft)
    except RefusedError as refusal:
        return questions_page(visit, refusal)
    return redirect("/questions")


PAGES = (
    Page("GET", "/questions", Access.TEAM, questions_page),
    Page("POST", "/questions", Access.TEAM, write),
    Page("POST", "/jury/questions/{question}", Access.JURY, answer),
)
