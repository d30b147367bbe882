"""The threads that judge a contest's queue, on this machine or on a Dask cluster."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError

from judge.app.hosting.unpacking import unpacked
from judge.app.session import Session
from judge.bulk.resumable import require_sandbox
from judge.bulk.workers import LocalWorkers, Workers, read_item
from judge.contest.contest import Contest, now
from judge.contest.queue import JudgingQueue
from judge.contest.records import Submission
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.languages.named_files import Scope
from judge.model.errors import ToolchainMissingError, UsageError
from judge.model.events import Event, Listener, Notice
from judge.model.job import Options
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.temporary import temporary_folder

_OPTIONS = Options(for_pages=True, keeps_to_one_worker=True)
_MOST_NOTICES = 100
_STOPPING_S = 1


class Judges:
    """One thread for each submission that can be judged at once."""

    def __init__(
        self,
        session: Session,
        contest: Contest,
        cluster: Workers | None,
        slots: int,
        on_event: Listener,
    ) -> None:
        self.queue = JudgingQueue(contest, slots)
        self.slots = slots
        self.notices: list[str] = []
        """The different warnings that judging has given, for the jury."""
        self._session = session
        self._contest = contest
        self._cluster = cluster
        self._on_event = on_event
        self._is_stopping = False
        self._engines: set[Engine] = set()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(slots)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Ends the judging. What was under way stays in the queue for the next start."""
        self._is_stopping = True
        self.queue.close()
        for engine in self._engines.copy():
            engine.cancel()
        for thread in self._threads:
            thread.join(_STOPPING_S / self.slots)

    def _work(self) -> None:
        while submission := self.queue.take():
            trouble = self._judge_and_store(submission)
            if self._is_stopping:
                return
            if trouble:
                self._contest.add_trouble(submission, trouble)
                self._listen(Notice.warning(f"submission {submission.id} stays pending: {trouble}"))
            self.queue.release(submission, has_failed=bool(trouble))

    def _judge_and_store(self, submission: Submission) -> str:
        """Returns "" once there is a verdict, and otherwise what went wrong."""
        started = now()
        try:
            result = self._judge(submission)
            if result.verdict in (Verdict.JE, Verdict.SKIP):
                return result.message or result.verdict.meaning
            self._contest.add_judgement(submission, started, result)
        except (Exception, CancelledError) as error:  # no fault may end a judge's thread
            return str(error) or repr(error)
        return ""

    def _judge(self, submission: Submission) -> SolutionResult:
        entry = self._contest.problem(submission.problem)
        problem = entry.public if submission.is_trial else entry.problem
        with self._new_engine() as engine:
            workers = self._cluster or LocalWorkers(engine)
            with temporary_folder() as folder:
                solution = unpacked(self._contest, submission, folder)
                item = read_item(engine, workers, str(submission.id), problem, solution, Scope())
            if isinstance(item, SolutionResult):
                return item
            item = item._replace(fail_fast=self._is_decided_by_one_failure(submission))
            [(_, result)] = workers.judge([item])
        return result

    def _is_decided_by_one_failure(self, submission: Submission) -> bool:
        settings = self._contest.settings
        if submission.is_trial or settings.is_scored or settings.feedback == "all":
            return False
        return not self._contest.problem(submission.problem).problem.scoring.subtasks

    @contextlib.contextmanager
    def _new_engine(self) -> Iterator[Engine]:
        """Yields an engine for one submission, which so sees the latest tests and checker."""
        with self._session.engine(self._listen, _OPTIONS) as engine:
            self._engines.add(engine)
            try:
                yield engine
            finally:
                self._engines.discard(engine)

    def _listen(self, event: Event) -> None:
        """Passes each notice on once, though every submission may give it."""
        if not isinstance(event, Notice) or event.message in self.notices:
            return
        self.notices = [*self.notices[-_MOST_NOTICES:], event.message]
        self._on_event(event)


@contextlib.contextmanager
def open_judges(
    session: Session, contest: Contest, scheduler: str | None, on_event: Listener
) -> Iterator[Judges]:
    """Finds the languages that can be judged, and starts judging. Raises UsageError."""
    with contextlib.ExitStack() as stack:
        engine = stack.enter_context(session.engine(on_event, _OPTIONS))
        # Even beside a cluster, this machine runs the searches for counterexamples.
        require_sandbox(engine)
        cluster = None
        slots = engine.worker_count
        if scheduler:
            from judge.bulk.cluster import connect

            cluster = stack.enter_context(connect(scheduler, engine))
            slots = cluster.thread_count()
        workers = cluster or LocalWorkers(engine)
        contest.languages = {each.id: each for each in _usable_languages(engine, workers, contest)}
        _require_helpers(engine, workers, contest)

        judges = Judges(session, contest, cluster, slots, on_event)
        judges.start()
        stack.callback(judges.stop)
        yield judges


def _usable_languages(engine: Engine, workers: Workers, contest: Contest) -> list[Language]:
    """Returns the contest's languages, which must be installed, or else all that are."""
    known = engine.languages.by_id
    if contest.settings.languages:
        chosen = [known[language_id] for language_id in contest.settings.languages]
        for language in chosen:
            workers.toolchain(language)
        return chosen

    def is_installed(language: Language) -> bool:
        try:
            workers.toolchain(language)
        except ToolchainMissingError:
            return False
        return True

    candidates = [language for language in known.values() if language.family.is_for_solutions]
    answers = engine.map(is_installed, candidates)
    usable = [language for language, answer in zip(candidates, answers, strict=True) if answer]
    if not usable:
        raise UsageError("no language is installed", "See 'judge doctor'.")
    return usable


def _require_helpers(engine: Engine, workers: Workers, contest: Contest) -> None:
    """Makes sure that no contest starts with a checker or an interactor that cannot run."""
    for entry in contest.problems.values():
        for helper in entry.problem.judging_programs:
            workers.toolchain(engine.languages.of_helper(helper))
            if isinstance(workers, LocalWorkers):
                engine.build_helper(entry.problem, helper)
