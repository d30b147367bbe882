"""Judges one solution on the tests of a problem: builds it, runs the tests, and scores it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from judge.engine.engine import Engine
from judge.engine.explaining import with_crash_report, with_dialogue
from judge.engine.runner import Runner
from judge.engine.scoring import Cutoff, Groups, final_verdict, score_subtasks
from judge.engine.versions import TestVersions
from judge.languages.language import UnknownLanguageError
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.events import Notice, TestJudged
from judge.model.hints import Hint, with_hints
from judge.model.job import Job
from judge.model.problem import TestCase
from judge.model.results import SolutionResult, TestResult
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

_SCORE_DECIMALS = 9


def judge_all(engine: Engine, jobs: Iterable[Job]) -> Iterator[SolutionResult]:
    """Starts judging on the workers, and returns the results in the order of the jobs."""
    return engine.map(partial(judge_job, engine), jobs)


def judge_job(engine: Engine, job: Job, sources: Sources | None = None) -> SolutionResult:
    """Judges a solution, whose `sources` may have been read already.

    A solution that cannot be built on this machine gets SKIP.
    """
    problem = job.problem
    tests = problem.chosen_tests(engine.options.tests)
    versions = engine.test_versions(problem)
    result = SolutionResult(
        problem.id,
        job.solution.name,
        language="",
        verdict=Verdict.SKIP,
        max_score=problem.max_score,
        expected=str(job.expectation),
    )
    try:
        language = engine.languages.of_solution(job.solution, problem)
        time_limit_s = problem.limits_for(language.id).time_s
        result = replace(result, language=language.id, time_limit_s=time_limit_s)
        sources = sources or engine.read(problem, job.solution)
        program = _build(engine, job, sources)
    except UnknownLanguageError as error:
        return _not_run(result, error, Unknown.UNKNOWN_LANGUAGE)
    except ToolchainMissingError as error:
        return _not_run(result, error, Unknown.NO_TOOLCHAIN)
    except CompileError as error:
        message = error.whole if engine.options.for_pages else str(error)
        result = replace(result, verdict=Verdict.CE, message=message)
    except JudgeError as error:
        result = replace(result, verdict=Verdict.JE, message=str(error), unknown=error.cause)
    else:
        runner = Runner(engine, problem, program)
        result = _scored(result, job, tests, _run_tests(job, runner, tests, versions))
        result = _explained(result, job, runner, tests, sources)
        if engine.options.checks_stability:
            from judge.engine.stability import instability

            result = _with_hints(result, [instability(runner, sources, tests, result.tests)])
    if sources and result.verdict.failed:
        from judge.engine import hints

        found = hints.about_source(problem, job.solution.path, sources, result.first_failure)
        result = _with_hints(result, found)
    return replace(result, ok=_is_as_expected(engine, job, result, len(tests)))


def _with_hints(result: SolutionResult, found: Iterable[Hint | None]) -> SolutionResult:
    hints = tuple(filter(None, found))
    return replace(result, message=with_hints(result.message, hints), hints=result.hints + hints)


def _build(engine: Engine, job: Job, sources: Sources) -> Program:
    """Builds the solution, and also the problem's programs, so that a fault in those shows once."""
    program = engine.build(job.problem, job.solution, engine.options.sanitize, sources)
    if engine.options.debug and program.warnings:
        engine.emit(Notice(f"the compiler warns:\n{program.warnings}"))
    for helper in job.problem.judging_programs:
        engine.build_helper(job.problem, helper)
    return program


def _not_run(result: SolutionResult, error: UsageError, reason: Unknown) -> SolutionResult:
    return replace(result, message=f"{error.problem}. {error.fix}", ok=True, unknown=reason)


def _run_tests(
    job: Job, runner: Runner, tests: list[TestCase], versions: TestVersions
) -> list[TestResult]:
    """Runs the tests on all idle workers, and returns their results in the order of the tests.

    Workers finish tests in any order, and skip a test if the failures seen so far allow it. A
    second pass, in order, then decides which tests count as skipped.
    """
    engine = runner.engine
    groups = Groups(job.problem, tests)
    run_all = engine.options.run_all or job.expectation.needs_tests_after_timeout
    fail_fast = engine.options.fail_fast or job.fail_fast
    cutoff = Cutoff(groups, run_all, fail_fast)
    finished: dict[int, TestResult] = {}

    def run(index: int) -> None:
        if cutoff.skips(index):
            result = TestResult(tests[index].name, Verdict.SKIP)
        else:
            result = _judge_unchanged(runner, tests[index], versions)
            finished[index] = result
            cutoff.note(index, result)
        engine.emit(TestJudged(job.solution.name, result))

    urgent = set(job.first)
    order = sorted(range(len(tests)), key=lambda index: tests[index].name not in urgent)
    if engine.options.keeps_to_one_worker:
        for index in order:
            run(index)
    else:
        engine.for_each_with_help(run, order)

    final_cutoff = Cutoff(groups, run_all, fail_fast)
    results = []
    for index, test in enumerate(tests):
        if final_cutoff.skips(index):
            results.append(TestResult(test.name, Verdict.SKIP))
        else:
            results.append(finished[index])
            final_cutoff.note(index, finished[index])
    return results


def _judge_unchanged(runner: Runner, test: TestCase, versions: TestVersions) -> TestResult:
    """Judges a test, and gives JE instead if one of its files has changed since the job began."""
    try:
        result = runner.judge(test)
        if not versions.has_changed(test):
            return result
    except UsageError:  # a file cannot be read, perhaps because it was just removed
        if not versions.has_changed(test):
            raise
    message = f"the test {test.name} was changed during the judging; judge it again"
    return TestResult(test.name, Verdict.JE, message=message, unknown=Unknown.TEST_CHANGED)


def _scored(
    result: SolutionResult, job: Job, tests: list[TestCase], results: list[TestResult]
) -> SolutionResult:
    """Adds the tests' results, and the verdict and the score that follow from the checked ones."""
    checked_tests = [test for test, its in zip(tests, results, strict=True) if not its.unchecked]
    checked_results = [test for test in results if not test.unchecked]
    if not checked_results:
        message = "nothing was checked: no test has an answer"
        return replace(result, message=message, tests=tuple(results), unknown=Unknown.NO_ANSWER)
    subtasks = score_subtasks(Groups(job.problem, checked_tests), checked_results)
    result = replace(
        result,
        verdict=final_verdict(checked_results, subtasks),
        score=round(sum(subtask.score for subtask in subtasks), _SCORE_DECIMALS),
        tests=tuple(results),
        subtasks=subtasks if job.problem.scoring.subtasks else (),
    )
    failure = result.first_failure
    if failure and failure.verdict is Verdict.JE:
        return replace(result, message=failure.message, unknown=failure.unknown)
    return result


def _explained(
    result: SolutionResult, job: Job, runner: Runner, tests: list[TestCase], sources: Sources
) -> SolutionResult:
    """Runs failed tests again, where that shows more. No verdict changes."""
    deciding = result.first_failure
    if deciding is None:
        return result
    has_dialogue = job.problem.task.has_dialogue
    explained = []
    for test, test_result in zip(tests, result.tests, strict=True):
        is_shown = job.explain and test_result is deciding
        is_on_page = runner.engine.options.for_pages and test_result.verdict.failed
        if has_dialogue and (is_shown or is_on_page):
            test_result = with_dialogue(runner, test, test_result)
        if is_shown:
            test_result = with_crash_report(runner, job.solution, sources, test, test_result)
        explained.append(test_result)
    return replace(result, tests=tuple(explained))


def _is_as_expected(engine: Engine, job: Job, result: SolutionResult, test_count: int) -> bool:
    if result.verdict is Verdict.SKIP:
        return False
    expectation = job.expectation
    is_partial = test_count < len(job.problem.tests)
    if engine.options.fail_fast and result.verdict.failed:
        # A score, or a rule about single tests, cannot be told from the tests up to a failure.
        is_partial = is_partial or bool(expectation.score or expectation.rules)
    return expectation.met_by(result, is_partial)
