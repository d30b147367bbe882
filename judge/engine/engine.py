"""One solution on one problem, and many of them at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from types import TracebackType
from typing import NamedTuple

from judge.engine import hints
from judge.engine.builds import Builds
from judge.engine.options import Options
from judge.engine.pool import Pool
from judge.engine.runner import Runner
from judge.engine.scoring import Cutoff, Groups, final_verdict, score_subtasks
from judge.languages.builder import Builder
from judge.languages.language import Languages, UnknownLanguageError
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError, suggest
from judge.model.events import Listener, TestJudged, ignore
from judge.model.expectation import Expectation
from judge.model.names import matches
from judge.model.problem import Problem, Solution, TestCase
from judge.model.results import Evidence, SolutionResult, TestResult
from judge.model.verdict import Verdict
from judge.sandbox.sandbox import Sandbox
from judge.workspace.workspace import require_tests


class Job(NamedTuple):
    """A solution to judge, and what it should get."""

    problem: Problem
    solution: Solution
    expectation: Expectation = Expectation()
    first: Sequence[str] = ()
    """Tests to run before the others."""
    explain: bool = False
    """Whether to spend more runs on saying why the first failure failed."""
    sources: Sources | None = None
    """The solution's files, if they have been read already."""


class Engine:
    """Owns the sandbox and the workers. Use it in a `with` block."""

    def __init__(self, languages: Languages, options: Options, listener: Listener = ignore) -> None:
        self.options = options
        self.listener = listener
        self.sandbox = Sandbox(options.sandbox, options.workers)
        warm = not options.cold
        self.builds = Builds(Builder(languages, self.sandbox, warm), self.sandbox, warm, listener)
        self.runner = Runner(self.sandbox, self.builds, warm)
        self.pool = Pool(options.workers)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close(cleanly=error is None)

    def close(self, cleanly: bool = True) -> None:
        self.sandbox.close()
        self.pool.close()
        if cleanly:
            self.builds.builder.close()

    def chosen_tests(self, problem: Problem) -> list[TestCase]:
        require_tests(problem)
        globs = self.options.tests
        tests = [test for test in problem.tests if not globs or matches(test.name, globs)]
        if not tests:
            fix = suggest(globs[0], (test.name for test in problem.tests))
            raise UsageError(f"no test of {problem.id} fits {', '.join(globs)}", fix)
        return tests

    def prepare(self, problem: Problem, validate: bool = True) -> None:
        """Brings the problem's generated tests up to date, and refuses any that is invalid."""
        if problem.generate or (problem.tests_folder / "generated").exists():
            from judge.engine.generation import refresh

            refresh(self, problem, validate)

    def judge_all(self, jobs: Iterable[Job]) -> Iterator[SolutionResult]:
        """Results in the order of the jobs. One that cannot be run on this machine is SKIP."""
        return self.pool.map(self.judge, jobs)

    def judge(self, job: Job) -> SolutionResult:
        """For a worker."""
        problem = job.problem
        tests = self.chosen_tests(problem)
        result = SolutionResult(
            problem.id,
            job.solution.name,
            "",
            Verdict.SKIP,
            max_score=problem.max_score,
            expected=str(job.expectation),
        )
        sources = job.sources
        try:
            language = self.builds.language_of(problem, job.solution)
            limit = problem.limits_for(language.id).time_s
            result = replace(result, language=language.id, time_limit_s=limit)
            sources = sources or self.builds.sources_of(problem, job.solution)
            program = self.builds.solution(problem, job.solution, self.options.sanitize, sources)
            for helper in problem.referees:
                self.builds.helper(problem, helper)
        except (UnknownLanguageError, ToolchainMissingError) as error:
            return replace(result, message=f"{error.problem}. {error.fix}", ok=True)
        except CompileError as error:
            result = replace(result, verdict=Verdict.CE, message=str(error))
        except JudgeError as error:
            result = replace(result, verdict=Verdict.JE, message=str(error))
        else:
            result = self._with_tests(result, job, program, tests)
        if sources and result.verdict.failed:
            failure = result.first_failure
            files = hints.about_named_files(problem, sources, failure) if failure else ""
            lines = (result.message, files, *hints.about_encodings(sources))
            result = replace(result, message="\n".join(filter(None, lines)))
        partial = len(tests) < len(problem.tests) or (
            self.options.fail_fast
            and result.verdict.failed
            and bool(job.expectation.score or job.expectation.rules)
        )
        return replace(result, ok=job.expectation.met_by(result, partial))

    def _with_tests(
        self, result: SolutionResult, job: Job, program: Program, tests: list[TestCase]
    ) -> SolutionResult:
        groups = Groups(job.problem, tests)
        results = self._run_tests(job, program, tests, groups)
        subtasks = score_subtasks(groups, results)
        verdict = final_verdict(results, subtasks)
        deciding = next(index for index, each in enumerate(results) if each.verdict is verdict)
        if job.explain and verdict.failed:
            results[deciding] = self._explained(job, program, tests[deciding], results[deciding])
        return replace(
            result,
            verdict=verdict,
            score=round(sum(subtask.score for subtask in subtasks), 9),
            message=results[deciding].message if verdict is Verdict.JE else "",
            tests=tuple(results),
            subtasks=subtasks if job.problem.subtasks else (),
        )

    def _run_tests(
        self, job: Job, program: Program, tests: list[TestCase], groups: Groups
    ) -> list[TestResult]:
        # A verdict that must show on some test may show only after a TLE.
        run_all = self.options.run_all or any(
            rule.required and (Verdict.TLE not in rule.required or rule.tests != ("*",))
            for rule in job.expectation.rules
        )
        racing, final = (Cutoff(groups, run_all, self.options.fail_fast) for _ in range(2))
        finished: dict[int, TestResult] = {}

        def run(index: int) -> None:
            if racing.skips(index):
                result = TestResult(tests[index].name, Verdict.SKIP)
            else:
                result = finished[index] = self.runner.judge(job.problem, program, tests[index])
                racing.note(index, result)
            self.listener(TestJudged(job.solution.name, result))

        first = set(job.first)
        self.pool.share(run, sorted(range(len(tests)), key=lambda i: tests[i].name not in first))
        results = []
        for index, test in enumerate(tests):
            skipped = final.skips(index)
            results.append(TestResult(test.name, Verdict.SKIP) if skipped else finished[index])
            final.note(index, results[-1])
        return results

    def _explained(
        self, job: Job, program: Program, test: TestCase, result: TestResult
    ) -> TestResult:
        """Runs a failed test again in a way that says more. The verdict stays as it is."""
        evidence = result.evidence or Evidence()
        if job.problem.interactor:
            again = self.runner.judge(job.problem, program, test, record=True)
            dialogue = again.evidence.dialogue if again.evidence else ()
            if again.verdict is not result.verdict:
                dialogue = (f"(run again to record this, it got {again.verdict})", *dialogue)
            evidence = evidence._replace(dialogue=dialogue)
        if result.verdict is Verdict.RE and program.language.sanitize_flags and not evidence.crash:
            try:
                sanitized = self.builds.solution(job.problem, job.solution, sanitize=True)
            except (CompileError, JudgeError):  # this compiler has no sanitizers
                return replace(result, evidence=evidence)
            again = self.runner.judge(job.problem, sanitized, test)
            if again.evidence and again.evidence.crash:
                evidence = evidence._replace(crash=again.evidence.crash)
                result = replace(result, message=f"{result.message}; {evidence.crash}")
        return replace(result, evidence=evidence)
