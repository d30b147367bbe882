"""Runs stress tests of a contest's submissions, in the background.

A search spends its time in Python, and would take turns with the server's pages. So each is a
process of its own, with the lowest priority. One runs at a time, and starts only when the judges
have nothing to do.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import judge
from judge.app.hosting.search_process import SearchOrder
from judge.app.hosting.unpacking import unpacked
from judge.app.session import Session
from judge.contest.contest import Contest
from judge.contest.queue import JudgingQueue
from judge.contest.records import Finding, Judgement
from judge.model.errors import JudgeError
from judge.model.text import shorten
from judge.temporary import temporary_folder

_START_SEARCH = (
    "import sys; sys.path.append(sys.argv[1]);"
    "from judge.app.hosting.search_process import main; main()"
)
_LOOK_AGAIN_S = 0.2
_SHOWN_STDERR = 1000


class Searches:
    """The searches that have been asked for. Each result is stored as a `Finding`."""

    def __init__(self, session: Session, contest: Contest, queue: JudgingQueue) -> None:
        self._session = session
        self._contest = contest
        self._queue = queue
        self._lock = threading.Lock()
        self._waiting: list[Sequence[Judgement]] = []
        """The groups to search for. The first stays here while it is being searched."""
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def ask_for(self, judgements: Sequence[Judgement]) -> None:
        """Queues one search for these submissions, which must be on the same problem."""
        with self._lock:
            new = [each for each in judgements if not self.is_waiting(each)]
            if new:
                self._waiting.append(new)

    def is_waiting(self, judgement: Judgement) -> bool:
        return any(judgement in group for group in self._waiting.copy())

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self._process:
                self._process.kill()  # its launchers then end what they run
        self._thread.join()

    def _work(self) -> None:
        while not self._closed.wait(_LOOK_AGAIN_S):
            if not self._waiting or not self._queue.is_idle():
                continue
            group = self._waiting[0]
            try:
                findings = self._search(group)
            except (JudgeError, OSError) as error:
                findings = [Finding(judgement.id, error=str(error)) for judgement in group]
            if self._closed.is_set():
                return
            try:
                self._contest.add_findings(findings)
            except JudgeError:  # the disk is full, which the judges report
                continue
            with self._lock:
                del self._waiting[0]

    def _search(self, judgements: Sequence[Judgement]) -> list[Finding]:
        contest, session = self._contest, self._session
        submissions = [contest.submissions[judgement.submission] for judgement in judgements]
        with temporary_folder() as folder:
            solutions = {}
            for judgement, submission in zip(judgements, submissions, strict=True):
                own_folder = folder / str(submission.id)
                own_folder.mkdir()
                solutions[judgement.id] = unpacked(contest, submission, own_folder)
            problem = contest.problem(submissions[0].problem).public
            order = SearchOrder(
                problem, solutions, session.folder, session.sandboxed, session.settings().encoding
            )
            return self._run_process(order)

    def _run_process(self, order: SearchOrder) -> list[Finding]:
        package_parent = str(Path(judge.__file__).parents[1])
        with self._lock:
            if self._closed.is_set():
                return []
            self._process = process = subprocess.Popen(
                [sys.executable, "-c", _START_SEARCH, package_parent],
                cwd="/",
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        reply, stderr = process.communicate(pickle.dumps(order))
        if process.returncode:
            raise JudgeError(f"the search failed: {shorten(stderr, _SHOWN_STDERR, keep_end=True)}")
        findings: list[Finding] = pickle.loads(reply)
        return findings
