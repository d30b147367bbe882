"""Runs a failed test again in a slower way that shows more. The verdict stays as it is."""

from dataclasses import replace

from judge.engine.runner import Runner
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError
from judge.model.problem import TestCase
from judge.model.programs import Solution
from judge.model.results import Evidence, TestResult
from judge.model.verdict import Verdict


def with_dialogue(runner: Runner, test: TestCase, result: TestResult) -> TestResult:
    """Adds to the evidence what the solution and the interactor say to each other."""
    rerun = runner.judge(test, record=True)
    dialogue = rerun.evidence.dialogue if rerun.evidence else ()
    if rerun.verdict is not result.verdict:
        dialogue = (f"(run again to record this, it got {rerun.verdict})", *dialogue)
    evidence = result.evidence or Evidence()
    return replace(result, evidence=evidence._replace(dialogue=dialogue))


def with_crash_report(
    runner: Runner, solution: Solution, sources: Sources, test: TestCase, result: TestResult
) -> TestResult:
    """Adds the place and the cause of an RE, as a build with sanitizers reports them."""
    evidence = result.evidence or Evidence()
    has_sanitizers = bool(runner.program.language.sanitize_flags)
    if result.verdict is not Verdict.RE or not has_sanitizers or evidence.crash:
        return result
    try:
        sanitized = runner.engine.build(runner.problem, solution, sanitize=True, sources=sources)
    except (CompileError, JudgeError):  # this compiler was installed without its sanitizers
        return result
    rerun = runner._replace(program=sanitized).judge(test)
    if not rerun.evidence or not rerun.evidence.crash:
        return result
    crash = rerun.evidence.crash
    return replace(
        result, message=f"{result.message}; {crash}", evidence=evidence._replace(crash=crash)
    )
