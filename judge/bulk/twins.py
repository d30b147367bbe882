"""Gives one program's result to its twin: an identical program, perhaps under another name."""

import re
from dataclasses import replace

from judge.model.results import SolutionResult, TestResult


def renamed(result: SolutionResult, name: str) -> SolutionResult:
    """Returns the result for a file of this name. The old name, often a student's, must go."""
    if name == result.solution:
        return result
    old_name = re.compile(rf"(?<![\w.-]){re.escape(result.solution)}(?![\w-])")

    def in_text(text: str) -> str:
        return old_name.sub(lambda _: name, text)

    def in_test(test: TestResult) -> TestResult:
        evidence = test.evidence and test.evidence._replace(stderr=in_text(test.stderr))
        return replace(test, message=in_text(test.message), evidence=evidence)

    tests = tuple(map(in_test, result.tests))
    return replace(result, solution=name, message=in_text(result.message), tests=tests)
