"""Tries a problem's checker, or its interactor, on outputs that no checker should accept."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial

from judge.audit.findings import Finding
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.engine.runner import Runner
from judge.model.errors import JudgeError, MachineError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper, Solution, Source
from judge.model.verdict import Verdict
from judge.workspace.text import read_test_file

_TESTS_TRIED = 8
_PLACES = 8
_ABSURD = (b"987654321987", b"-987654321987")
_READ_ALL = "Make it read and check the whole output."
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
        except MachineError:  # this says nothing about the checker
            raise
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


def findings(engine: Engine, problem: Problem, helper: Helper) -> list[Finding]:
    probe = _verdicts_of_interactor if problem.task.has_dialogue else _verdicts_of_checker
    tests = problem.tests[:: -(-len(problem.tests) // _TESTS_TRIED)]
    seen: dict[str, list[tuple[str, Verdict, str]]] = {}
    outcomes = engine.map(lambda test: list(probe(engine, problem, test)), tests)
    for test, verdicts in zip(tests, outcomes, strict=True):
        for name, verdict, said in verdicts:
            seen.setdefault(name, []).append((test.name, verdict, said))
    found: list[Finding] = []
    for name, results in seen.items():
        accepted = [test for test, verdict, _ in results if verdict is Verdict.AC]
        crashes = [(test, said) for test, verdict, said in results if verdict is Verdict.JE]
        # Now and then half of a right answer is itself a right answer.
        if len(accepted) > (len(results) // 2 if name.startswith("truncated") else 0):
            message = f"{helper.path.name} accepts {name} on {accepted[0]}"
            found.append(Finding("checker", message, _READ_ALL))
        if crashes:
            test_name, said = crashes[0]
            last_words = said.strip().rpartition("\n")[2]
            message = f"{helper.path.name} crashes on {name}, on {test_name}: {last_words}"
            found.append(Finding("checker", message, "Make it reject what it cannot read."))
    if problem.task.has_dialogue or any(each.remedy == _READ_ALL for each in found):
        return found
    damaged = list(engine.map(partial(_unnoticed_damage, engine, problem), tests))
    near = [each for _, own in damaged for each in own]
    # One changed value may well be right too, but not every one of many.
    if unnoticed := next((where for where, _ in damaged if where), ""):
        found.append(Finding("checker", f"{helper.path.name} accepts {unnoticed}", _READ_ALL))
    elif len(near) >= _PLACES and all(near):
        message = (
            f"{helper.path.name} accepts a change to any number in the later half of an output"
        )
        found.append(Finding("checker", message, _READ_ALL))
    return found


def _unnoticed_damage(engine: Engine, problem: Problem, test: TestCase) -> tuple[str, list[bool]]:
    """Damages single values of the answer.

    Returns any place where nonsense passes, and whether each small change in its later half does.
    """
    answer, problem = read_test_file(test.answer, problem), problem.for_test(test.name)
    values = [found.span() for found in re.finditer(rb"\S+", answer)]

    def passes(place: int, value: bytes) -> bool:
        start, end = values[place]
        output = io.BytesIO(answer[:start] + value + answer[end:])
        try:
            return check_output(engine, problem, test, output)[0].verdict is Verdict.AC
        except MachineError:  # this says nothing about the checker
            raise
        except JudgeError:
            return False

    near = []
    places = {(len(values) - 1) * step // (_PLACES - 1) for step in range(_PLACES) if values}
    for place in sorted(places, reverse=True):
        value = answer[slice(*values[place])]
        is_number = re.fullmatch(rb"-?[0-9]{1,11}", value)
        if passes(place, b"j?nk") or (is_number and all(passes(place, x) for x in _ABSURD)):
            return f"nonsense as value {place + 1} of {len(values)} on {test.name}", []
        if is_number and 2 * place >= len(values):
            steps = (1, -1)
            near.append(any(passes(place, b"%d" % (int(value) + step)) for step in steps))
    return "", near
