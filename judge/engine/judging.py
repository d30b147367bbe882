"""Judges one solution on all the tests of a problem."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from judge.engine import hints
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.engine.scoring import Cutoff, Groups, final_verdict, score_subtasks
from judge.engine.versions import TestVersions
from judge.languages.language import UnknownLanguageError
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.events import Notice, TestJudged
from judge.model.job import Job
from judge.model.problem import Problem, TestCase
from judge.model.results import Evidence, SolutionResult, TestResult
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict


def judge_all(engine: Engine, jobs: Iterable[Job]) -> Iterator[SolutionResult]:
    """Starts judging on the workers, and returns the results in the order of the jobs."""
    return engine.map(partial(judge_job, engine), jobs)


def judge_job(engine: Engine, job: Job, sources: Sources | None = None) -> SolutionResult:
    """Judges a solution, whose `sources` may have been read already.

    One that cannot be run on this machine is SKIP.
    """
    problem = job.problem
    tests = problem.chosen_tests(engine.options.tests)
    versions = engine.test_versions(problem)
    result = SolutionResult(
        problem.id,
        job.solution.name,
        "",
        Verdict.SKIP,
        max_score=problem.max_score,
        expected=str(job.expectation),
    )
    try:
        language = engine.languages.of_solution(job.solution, problem)
        limit = problem.limits_for(language.id).time_s
        result = replace(result, language=language.id, time_limit_s=limit)
        sources = sources or engine.read(problem, job.solution)
        program = engine.build(problem, job.solution, engine.options.sanitize, sources)
        if engine.options.debug and program.warnings:
            engine.emit(Notice(f"the compiler warns:\n{program.warnings}"))
        for helper in problem.judging_programs:
            engine.build_helper(problem, helper)
    except UnknownLanguageError as error:
        return _not_run(result, error, Unknown.UNKNOWN_LANGUAGE)
    except ToolchainMissingError as error:
        return _not_run(result, error, Unknown.NO_TOOLCHAIN)
    except CompileError as error:
        result = replace(result, verdict=Verdict.CE, message=str(error))
    except JudgeError as error:
        result = replace(result, verdict=Verdict.JE, message=str(error), unknown=error.cause)
    else:
        result = _with_tests(result, job, Runner(engine, problem, program), tests, versions)
    if sources and result.verdict.failed:
        failure = result.first_failure
        files = hints.about_named_files(problem, sources, failure) if failure else ""
        crashed = result.verdict is Verdict.RE
        neighbours = hints.about_neighbours(job.solution.path, sources) if crashed else []
        lines = (result.message, files, *neighbours, *hints.about_encodings(sources))
        result = replace(result, message="\n".join(filter(None, lines)))
    incomplete = len(tests) < len(problem.tests) or (
        engine.options.fail_fast
        and result.verdict.failed
        and bool(job.expectation.score or job.expectation.rules)
    )
    checked = result.verdict is not Verdict.SKIP
    return replace(result, ok=checked and job.expectation.met_by(result, incomplete))


def warn_of_idle_globs(engine: Engine, problems: Collection[Problem]) -> None:
    """Warns of each glob that was given to choose tests, but fits no test of these problems."""
    tests = [test for problem in problems for test in problem.tests]
    for glob in engine.options.tests:
        if not any(test.is_chosen_by(glob) for test in tests):
            engine.warn(f"no test of {', '.join(each.id for each in problems)} fits {glob}")


def _not_run(result: SolutionResult, error: UsageError, reason: Unknown) -> SolutionResult:
    return replace(result, message=f"{error.problem}. {error.fix}", ok=True, unknown=reason)


def _with_tests(
    result: SolutionResult, job: Job, runner: Runner, tests: list[TestCase], versions: TestVersions
) -> SolutionResult:
    groups = Groups(job.problem, tests)
    results = _run_tests(job, runner, tests, groups, versions)
    counted = [index for index, each in enumerate(results) if not each.unchecked]
    if not counted:
        message = "nothing was checked: no test has an answer"
        return replace(result, message=message, tests=tuple(results), unknown=Unknown.NO_ANSWER)
    if len(counted) < len(tests):
        groups = Groups(job.problem, [tests[index] for index in counted])
    subtasks = score_subtasks(groups, [results[index] for index in counted])
    verdict = final_verdict([results[index] for index in counted], subtasks)
    deciding = next(index for index, each in enumerate(results) if each.verdict is verdict)
    if job.explain and verdict.failed:
        results[deciding] = _explained(job, runner, tests[deciding], results[deciding])
    for index in (
        counted if runner.engine.options.for_pages and job.problem.task.has_dialogue else ()
    ):
        if results[index].verdict.failed and not (job.explain and index == deciding):
            results[index] = _with_dialogue(runner, tests[index], results[index])
    return replace(
        result,
        verdict=verdict,
        score=round(sum(subtask.score for subtask in subtasks), 9),
        message=results[deciding].message if verdict is Verdict.JE else "",
        tests=tuple(results),
        subtasks=subtasks if job.problem.scoring.subtasks else (),
        unknown=results[deciding].unknown,
    )


def _run_tests(
    job: Job, runner: Runner, tests: list[TestCase], groups: Groups, versions: TestVersions
) -> list[TestResult]:
    engine = runner.engine
    # A verdict that must show on some test may show only after a TLE.
    run_all = engine.options.run_all or any(
        rule.required and (Verdict.TLE not in rule.required or rule.tests != ("*",))
        for rule in job.expectation.rules
    )
    racing, final = (Cutoff(groups, run_all, engine.options.fail_fast) for _ in range(2))
    finished: dict[int, TestResult] = {}

    def run(index: int) -> None:
        if racing.skips(index):
            result = TestResult(tests[index].name, Verdict.SKIP)
        else:
            result = finished[index] = _judge_unchanged(runner, tests[index], versions)
            racing.note(index, result)
        engine.emit(TestJudged(job.solution.name, result))

    first = set(job.first)
    engine.share(run, sorted(range(len(tests)), key=lambda i: tests[i].name not in first))
    results = []
    for index, test in enumerate(tests):
        results.append(
            TestResult(test.name, Verdict.SKIP) if final.skips(index) else finished[index]
        )
        final.note(index, results[-1])
    return results


def _judge_unchanged(runner: Runner, test: TestCase, versions: TestVersions) -> TestResult:
    """Judges a test, and gives JE instead if one of its files has changed since the job began."""
    try:
        result = runner.judge(test)
    except UsageError:
        if versions.changed_file(test) is None:
            raise
        result = None  # the file was removed, or was half written
    changed = versions.changed_file(test)
    if result and not changed:
        return result
    message = f"the test {test.name} was changed during the judging; judge it again"
    return TestResult(test.name, Verdict.JE, message=message, unknown=Unknown.TEST_CHANGED)


def _with_dialogue(runner: Runner, test: TestCase, result: TestResult) -> TestResult:
    again = runner.judge(test, record=True)
    dialogue = again.evidence.dialogue if again.evidence else ()
    if again.verdict is not result.verdict:
        dialogue = (f"(run again to record this, it got {again.verdict})", *dialogue)
    return replace(result, evidence=(result.evidence or Evidence())._replace(dialogue=dialogue))


def _explained(job: Job, runner: Runner, test: TestCase, result: TestResult) -> TestResult:
    """Runs a failed test again in a way that says more. The verdict stays as it is."""
    engine, problem, program = runner
    result = _with_dialogue(runner, test, result) if problem.task.has_dialogue else result
    evidence = result.evidence or Evidence()
    if result.verdict is Verdict.RE and program.language.sanitize_flags and not evidence.crash:
        try:
            sanitized = engine.build(problem, job.solution, sanitize=True)
        except (CompileError, JudgeError):  # this compiler has no sanitizers
            return replace(result, evidence=evidence)
        again = Runner(engine, problem, sanitized).judge(test)
        if again.evidence and again.evidence.crash:
            evidence = evidence._replace(crash=again.evidence.crash)
            result = replace(result, message=f"{result.message}; {evidence.crash}")
    return replace(result, evidence=evidence)
