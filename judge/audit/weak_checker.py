"""Tries a problem's checker, or its interactor, on outputs that no checker should accept."""

import io
import re
from collections.abc import Callable, Iterator

from judge.audit.findings import Finding
from judge.engine.engine import Engine
from judge.engine.runner import Runner, check_output
from judge.model.errors import JudgeError
from judge.model.problem import Helper, Problem, Solution, Source, TestCase
from judge.model.verdict import Verdict
from judge.workspace.text import read_test_file

_TESTS_TRIED = 8
_JUNK = b"junk ?! \xff\x00 -1e999\n" * 3


def _first_half(answer: bytes) -> bytes | None:
    return answer.removesuffix(answer.split(None, len(answer.split()) // 2)[-1]).lstrip() or None


_SPOILERS: dict[str, Callable[[bytes], bytes | None]] = {
    "empty output": lambda answer: b"",
    "truncated output": _first_half,
    "junk": lambda answer: _JUNK,
    "junk in place of each value": lambda answer: re.sub(rb"\S+", b"j?nk", answer),
}


def _verdicts_of_checker(
    engine: Engine, problem: Problem, test: TestCase
) -> Iterator[tuple[str, Verdict, str]]:
    answer = read_test_file(test.answer, problem)
    for name, spoil in _SPOILERS.items() if answer.strip() else ():
        if (output := spoil(answer)) is None:
            continue
        try:
            result, _ = check_output(engine, problem.for_test(test.name), test, io.BytesIO(output))
            yield name, result.verdict, ""
        except JudgeError as error:
            yield name, Verdict.JE, str(error)


def _verdicts_of_interactor(
    engine: Engine, problem: Problem, test: TestCase
) -> Iterator[tuple[str, Verdict, str]]:
    for name, output in (("empty output", b""), ("junk", _JUNK)):
        source = Source(f"import os; os.write(1, {output!r})", "python")
        program = engine.build(problem, Solution.of(source))
        result = Runner(engine, problem, program).judge(test)
        yield name, result.verdict, result.message


def findings(engine: Engine, problem: Problem, helper: Helper) -> Iterator[Finding]:
    probe = _verdicts_of_interactor if problem.interactor else _verdicts_of_checker
    tests = problem.tests[:: -(-len(problem.tests) // _TESTS_TRIED)]
    seen: dict[str, list[tuple[str, Verdict, str]]] = {}
    outcomes = engine.map(lambda test: list(probe(engine, problem, test)), tests)
    for test, verdicts in zip(tests, outcomes, strict=True):
        for name, verdict, said in verdicts:
            seen.setdefault(name, []).append((test.name, verdict, said))
    for name, results in seen.items():
        accepted = [test for test, verdict, _ in results if verdict is Verdict.AC]
        crashes = [(test, said) for test, verdict, said in results if verdict is Verdict.JE]
        # Now and then half of a right answer is itself a right answer.
        if len(accepted) > (len(results) // 2 if name.startswith("truncated") else 0):
            message = f"{helper.path.name} accepts {name} on {accepted[0]}"
            yield Finding("checker", message, "Make it read and check the whole output.")
        if crashes:
            test_name, said = crashes[0]
            last_words = said.strip().rpartition("\n")[2]
            message = f"{helper.path.name} crashes on {name}, on {test_name}: {last_words}"
            yield Finding("checker", message, "Make it reject what it cannot read.")
