"""Jobs that have been started together. `Session.start` is the one way to get them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future

from judge.authoring.generated_tests import refresh
from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult


class JobGroup:
    """Some jobs with the engine that they share. Closing the group stops whatever still runs."""

    def __init__(self, engine: Engine, jobs: Sequence[Job]) -> None:
        self.engine = engine
        self._jobs = jobs
        # A `Problem` cannot be hashed, and comparing two is slow.
        self._problems = list({id(job.problem): job.problem for job in jobs}.values())

    def __enter__(self) -> "JobGroup":
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()

    def prepare(self) -> int:
        """Brings the tests up to date, and returns how many runs of a test there will be."""
        globs = self.engine.options.tests
        counts = {id(problem): len(problem.chosen_tests(globs)) for problem in self._problems}
        self._warn_of_idle_globs()
        for problem in self._problems:
            refresh(self.engine, problem)
            if self.engine.options.validate:
                self._warn_of_invalid_tests(problem)
        return sum(counts[id(job.problem)] for job in self._jobs)

    def results(self) -> Iterator[SolutionResult]:
        """Starts judging the prepared jobs, and returns their results in order, as they come."""
        # A worker that has only one job to wait for is better off doing it.
        is_done_here = len(self._jobs) == 1 and self.engine.on_worker()
        return self.engine.map(self._judge, self._jobs, inline=lambda _: is_done_here)

    def _judge(self, job: Job) -> SolutionResult:
        result = judge_job(self.engine, job)
        if job.explain and result.first_failure:
            from judge.stress.failing_case import with_failing_case

            return with_failing_case(self.engine, job, result)
        return result

    def _warn_of_idle_globs(self) -> None:
        for glob in self.engine.options.tests:
            tests = (test for problem in self._problems for test in problem.tests)
            if not any(test.is_chosen_by(glob) for test in tests):
                names = ", ".join(problem.id for problem in self._problems)
                self.engine.warn(f"no test of {names} fits {glob}")

    def _warn_of_invalid_tests(self, problem: Problem) -> None:
        from judge.authoring.validation import InputValidator

        for name, reason in InputValidator(self.engine, problem).invalid_stored_tests():
            self.engine.warn(f"the test {name} is invalid: {reason}")


class JobFuture(Future[SolutionResult]):
    """The future of one job. Unlike other futures, it can be cancelled while it runs."""

    def __init__(self, engine: Engine, work: Future[SolutionResult]) -> None:
        super().__init__()
        self.job = engine.job
        """The number that this job's events carry."""
        self._engine = engine
        self._work = work
        self._work.add_done_callback(self._settle)

    def running(self) -> bool:
        return self._work.running() and not self.done()

    def cancel(self) -> bool:
        # This future stays pending until the work is done, so the base class allows this.
        was_cancelled = super().cancel()
        if was_cancelled:
            self._engine.cancel()
            self._work.cancel()
        return was_cancelled

    def _settle(self, work: Future[SolutionResult]) -> None:
        """Closes the engine, and takes over the outcome of the finished work."""
        self._engine.close()
        error = CancelledError() if work.cancelled() else work.exception()
        if isinstance(error, CancelledError):
            super().cancel()
        if not self.set_running_or_notify_cancel():
            return
        if error:
            self.set_exception(error)
        else:
            self.set_result(work.result())
