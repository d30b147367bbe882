"""`--watch`: judges again on each save."""

import time
from collections.abc import Callable
from typing import NoReturn

from judge.app.watch import Watcher
from judge.cli.arguments import report_files
from judge.cli.context import Context
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Event, Listener, Notice, TestJudged
from judge.model.job import Job
from judge.model.results import SolutionResult
from judge.report.style import harmless
from judge.report.terminal import painted

_ANNOUNCED = 3


def _announcer(context: Context, jobs: list[Job]) -> Listener:
    """Returns a listener that tells at once how the tests that failed last time have done."""
    awaited = {(job.solution.name, name) for job in jobs for name in job.first[:_ANNOUNCED]}

    def listen(event: Event) -> None:
        context.progress(event)
        if isinstance(event, TestJudged) and (event.solution, event.result.name) in awaited:
            verdict = painted(event.result.verdict, context.style)
            context.say(f"failed before, now {verdict}: {harmless(event.result.name)}")

    return listen


def keep_judging(
    context: Context,
    plan: Callable[[Context], list[Job]],
    one_round: Callable[[Context, list[Job], Listener], list[SolutionResult]],
) -> NoReturn:
    """Ends only with Ctrl-C. After the first round, a bad spec is reported and waited out."""
    args = context.args
    failing: dict[tuple[str, str], list[str]] = {}
    jobs, session = plan(context), context.session
    while True:
        watcher = Watcher(session, jobs, report_files(args))
        try:
            with Context(args) as fresh:  # the settings may have changed too
                jobs = [
                    job._replace(first=failing.get((job.problem.id, job.solution.name), ()))
                    for job in plan(fresh)
                ]
                session = fresh.session
                results = one_round(fresh, jobs, _announcer(fresh, jobs))
            for result in (each for each in results if each.tests):
                names = [test.name for test in result.tests if test.verdict.failed]
                failing[result.problem, result.solution] = [] if result.ok else names
        except (UsageError, JudgeError) as error:
            context.progress(Notice(str(error)))
        context.progress(Notice("watching for changes; Ctrl-C stops"))
        watcher.wait_for_change()
        context.say("", context.style.paint(time.strftime("── %H:%M:%S ──"), "dim"))
