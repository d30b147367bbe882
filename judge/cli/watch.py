"""`--watch`: judges again on each save, starting with the tests that failed the last time."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from judge.app.session import Session
from judge.app.watch import Watcher
from judge.cli.context import Context
from judge.cli.report_files import requested_reports
from judge.cli.rounds import JudgingCommand, Round
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Event, Listener, Notice, TestJudged
from judge.model.job import Job
from judge.model.results import SolutionResult
from judge.report.style import harmless
from judge.report.terminal import painted

_MAX_ANNOUNCED_TESTS = 3


class _FailedTests:
    """Remembers the tests that each solution failed the last time that it ran."""

    def __init__(self) -> None:
        self._by_problem_and_solution: dict[tuple[str, str], list[str]] = {}

    def record(self, results: Sequence[SolutionResult]) -> None:
        for result in results:
            if not result.tests:  # it did not compile, so the earlier failures still stand
                continue
            names = []
            if not result.ok:
                names = [test.name for test in result.tests if test.verdict.failed]
            self._by_problem_and_solution[result.problem, result.solution] = names

    def put_first(self, job: Job) -> Job:
        """Returns the job, set to start with the tests that its solution failed."""
        names = self._by_problem_and_solution.get((job.problem.id, job.solution.name), ())
        return job._replace(first=names)


def keep_judging(context: Context, command: JudgingCommand) -> NoReturn:
    """Judges a round after each change, until Ctrl-C.

    An error in the first plan ends the command. A later one, such as a typo in a spec that is
    being edited, is printed, and the watch goes on.
    """
    args = context.args
    failed_tests = _FailedTests()
    session = context.session
    watched_jobs = Round(context, command).jobs
    while True:
        # The watcher is made before the round, so that it notices a save during the round.
        # So it knows only the jobs of the previous plan.
        watcher = Watcher(session, watched_jobs, ignored=requested_reports(args))
        try:
            with Context(args) as fresh_context:  # the settings may have changed too
                this_round = Round(fresh_context, command)
                watched_places = _places_of(session, watched_jobs)
                session = fresh_context.session
                watched_jobs = this_round.jobs
                if not _places_of(session, this_round.jobs) <= watched_places:
                    continue  # start again, with a watcher that knows the new places too
                this_round.jobs = [failed_tests.put_first(job) for job in this_round.jobs]
                failed_tests.record(this_round.judge(_announcer(fresh_context, this_round.jobs)))
        except (UsageError, JudgeError) as error:
            context.progress(Notice(str(error)))
        context.progress(Notice("watching for changes; Ctrl-C stops"))
        watcher.wait_for_change()
        context.say("", context.style.paint(time.strftime("── %H:%M:%S ──"), "dim"))


def _places_of(session: Session, jobs: Sequence[Job]) -> set[Path]:
    """Returns the programs and folders that a plan names. A `Watcher` finds the rest from them."""
    places = set(session.settings().includes)
    for job in jobs:
        helpers = (*job.problem.judging_programs, *job.problem.inputs.validators)
        places.update(helper.path for helper in helpers)
        places.update(job.problem.location.private)
        places.add(job.solution.path)
    return places


def _announcer(context: Context, jobs: Sequence[Job]) -> Listener:
    """Returns a listener that also prints, at once, the verdicts of tests that failed before.

    An event does not name its problem. So a test is not announced if another problem has a solution
    and a test of the same names, whose verdict could be taken for its own.
    """
    uses = Counter((job.solution.name, test.name) for job in jobs for test in job.problem.tests)
    awaited = {
        (job.solution.name, name)
        for job in jobs
        for name in job.first[:_MAX_ANNOUNCED_TESTS]
        if uses[job.solution.name, name] == 1
    }

    def listen(event: Event) -> None:
        context.progress(event)
        if isinstance(event, TestJudged) and (event.solution, event.result.name) in awaited:
            verdict = painted(event.result.verdict, context.style)
            context.say(f"failed before, now {verdict}: {harmless(event.result.name)}")

    return listen
