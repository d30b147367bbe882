"""Tries a problem's checker, or its interactor, on outputs that it should not accept.

First the whole answer is spoiled in several ways. If a checker rejects all of those, single values
are spoiled, which catches one that reads only the start of an output.
"""

import io
import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from judge.audit.findings import (
    AcceptsDamage,
    CrashesOnDamage,
    Damage,
    Finding,
    IgnoresLaterHalf,
    IgnoresValue,
)
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.engine.runner import Runner
from judge.model.errors import JudgeError, MachineError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution, Source
from judge.model.verdict import Verdict
from judge.workspace.text import read_test_file

_MOST_TESTS = 8
_VALUES_PER_TEST = 8
_JUNK = b"junk ?! \xff\x00 -1e999\n" * 3
_JUNK_VALUE = b"j?nk"
_ABSURD_NUMBERS = (b"987654321987", b"-987654321987")
_ORDINARY_NUMBER = rb"-?[0-9]{1,11}"
"""A whole number that is shorter than the absurd ones."""


class _Probe(NamedTuple):
    """What the checker or the interactor made of one spoiled output."""

    damage: Damage
    test: str
    verdict: Verdict
    message: str


class _ValueProbes(NamedTuple):
    """What the checker made of changes to single values of one answer."""

    ignored: IgnoresValue | None = None
    """A value in whose place it accepts nonsense."""
    nudges_accepted: Sequence[bool] = ()
    """For each probed number in the later half, whether one more or one less is accepted."""


def findings(engine: Engine, problem: Problem) -> list[Finding]:
    """Returns the weaknesses of the problem's interactor, or else of its checker."""
    helper = problem.task.interactor or problem.checking.checker
    if helper is None or not problem.tests:
        return []
    program = helper.path.name
    step = math.ceil(len(problem.tests) / _MOST_TESTS)
    tests = problem.tests[::step]

    probe_test = _probe_dialogue if problem.task.has_dialogue else _probe_checker
    probes_by_damage: dict[Damage, list[_Probe]] = {}
    for probes in engine.map(partial(probe_test, engine, problem), tests):
        for probe in probes:
            probes_by_damage.setdefault(probe.damage, []).append(probe)
    weaknesses: list[Finding] = []
    for damage, probes in probes_by_damage.items():
        weaknesses += _findings_for_damage(program, damage, probes)

    accepts_damage = any(isinstance(weakness, AcceptsDamage) for weakness in weaknesses)
    if not problem.task.has_dialogue and not accepts_damage:
        weaknesses += _findings_for_values(engine, problem, program, tests)
    return weaknesses


def _check(engine: Engine, problem: Problem, test: TestCase, output: bytes) -> tuple[Verdict, str]:
    """Returns the checker's verdict and message. A failure of the checker counts as JE."""
    try:
        result, _ = check_output(engine, problem.for_test(test.name), test, io.BytesIO(output))
    except MachineError:  # this says nothing about the checker
        raise
    except JudgeError as error:
        return Verdict.JE, str(error)
    return result.verdict, result.message


def _spoiled_outputs(answer: bytes) -> Iterator[tuple[Damage, bytes]]:
    yield Damage.EMPTY, b""
    later_half = answer.split(maxsplit=len(answer.split()) // 2)[-1]
    first_half = answer.removesuffix(later_half).lstrip()
    if first_half:
        yield Damage.TRUNCATED, first_half
    yield Damage.JUNK, _JUNK
    yield Damage.JUNK_VALUES, re.sub(rb"\S+", _JUNK_VALUE, answer)


def _probe_checker(engine: Engine, problem: Problem, test: TestCase) -> list[_Probe]:
    answer = read_test_file(test.answer, problem)
    if not answer.strip():
        return []
    probes = []
    for damage, output in _spoiled_outputs(answer):
        verdict, message = _check(engine, problem, test, output)
        probes.append(_Probe(damage, test.name, verdict, message))
    return probes


def _probe_dialogue(engine: Engine, problem: Problem, test: TestCase) -> list[_Probe]:
    """Judges two small solutions: one that prints nothing, and one that prints junk."""
    probes = []
    for damage, output in ((Damage.EMPTY, b""), (Damage.JUNK, _JUNK)):
        source = Source(f"import os; os.write(1, {output!r})", "python")
        program = engine.build(problem, Solution.of(source))
        result = Runner(engine, problem, program).judge(test)
        probes.append(_Probe(damage, test.name, result.verdict, result.message))
    return probes


def _findings_for_damage(program: str, damage: Damage, probes: list[_Probe]) -> Iterator[Finding]:
    accepted = [probe for probe in probes if probe.verdict is Verdict.AC]
    # Now and then half of a right answer is itself a right answer.
    tolerated = len(probes) // 2 if damage is Damage.TRUNCATED else 0
    if len(accepted) > tolerated:
        yield AcceptsDamage(program, damage, accepted[0].test)
    crashes = [probe for probe in probes if probe.verdict is Verdict.JE]
    if crashes:
        yield CrashesOnDamage(program, damage, crashes[0].test, crashes[0].message)


def _findings_for_values(
    engine: Engine, problem: Problem, program: str, tests: Sequence[TestCase]
) -> list[Finding]:
    nudges_accepted: list[bool] = []
    for probes in list(engine.map(partial(_probe_values, engine, problem, program), tests)):
        if probes.ignored:
            return [probes.ignored]
        nudges_accepted += probes.nudges_accepted
    # One changed value may well be right too, but not every one of many.
    if len(nudges_accepted) >= _VALUES_PER_TEST and all(nudges_accepted):
        return [IgnoresLaterHalf(program)]
    return []


def _probe_values(engine: Engine, problem: Problem, program: str, test: TestCase) -> _ValueProbes:
    """Changes evenly spaced values of a test's answer, one at a time, the last first."""
    answer = read_test_file(test.answer, problem)
    spans = [match.span() for match in re.finditer(rb"\S+", answer)]

    def accepts(index: int, replacement: bytes) -> bool:
        start, end = spans[index]
        verdict, _ = _check(engine, problem, test, answer[:start] + replacement + answer[end:])
        return verdict is Verdict.AC

    nudges_accepted = []
    for index in reversed(_spread_indices(len(spans))):
        start, end = spans[index]
        value = answer[start:end]
        is_number = re.fullmatch(_ORDINARY_NUMBER, value) is not None
        ignored = _ValueProbes(IgnoresValue(program, test.name, index + 1, len(spans)))
        if accepts(index, _JUNK_VALUE):
            return ignored
        if is_number and all(accepts(index, absurd) for absurd in _ABSURD_NUMBERS):
            return ignored
        if is_number and 2 * index >= len(spans):
            neighbours = (b"%d" % (int(value) + 1), b"%d" % (int(value) - 1))
            nudges_accepted.append(any(accepts(index, neighbour) for neighbour in neighbours))
    return _ValueProbes(nudges_accepted=nudges_accepted)


def _spread_indices(count: int) -> list[int]:
    """Returns a few indices that are spread evenly from 0 to `count - 1`."""
    if count == 0:
        return []
    steps = _VALUES_PER_TEST - 1
    return sorted({(count - 1) * step // steps for step in range(steps + 1)})
