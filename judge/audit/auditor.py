"""Are a problem's tests sound, and strong enough? With `fix`, adds the ones that are missing."""

import re
from collections.abc import Sequence
from pathlib import Path

from judge.audit import checks, timing, weak_checker
from judge.audit.corpus import CorpusEntry
from judge.audit.coverage import Coverage
from judge.audit.findings import Audit, Finding, Mutation
from judge.audit.mutants.building import mutants_of
from judge.audit.suite import Suite
from judge.authoring import repeatability
from judge.authoring.answers import build_reference
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.format.validate.validator import Reached
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.job import Job
from judge.model.names import matches
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.stress.stress_test import StressTest

_STRESS_S = 10


class Auditor:
    def __init__(self, engine: Engine, problem: Problem, seed: int, fix: bool) -> None:
        problem.chosen_tests()
        refresh(engine, problem, validate=False)  # an invalid test is a finding here
        self._engine = engine
        self._problem = problem
        self._seed = seed
        self._fix = fix
        self._validator = InputValidator(engine, problem)
        self._suite = Suite(problem, self._validator)
        self._findings: list[Finding] = []
        self._notes: list[str] = []
        self._unchecked: list[str] = []
        self._reference = problem.solution_rules.reference and build_reference(engine, problem)
        self._tester = DifferentialTester(
            engine, problem, self._reference if problem.has_answers else None
        )

    def run(self) -> Audit:
        engine, problem, suite = self._engine, self._problem, self._suite
        reached = self._check_stored_tests()
        self._check_generators()
        self._findings += checks.findings(engine, problem)
        if helper := problem.task.interactor or problem.checking.checker:
            self._findings += weak_checker.findings(engine, problem, helper)
        if self._fix and any(finding.kind == "answer" for finding in self._findings):
            self._notes.append("nothing was added, since the reference's answers are in doubt")
            self._fix = False
        mutation = self._check_coverage(reached)
        results = self._check_solutions()
        engine.emit(Stage(f"{problem.id}: timing the solutions"))
        timings = timing.measure(engine, suite.problem)
        self._findings += timing.findings(timings)
        globs = [glob for subtask in problem.scoring.subtasks for glob in subtask.tests]
        if globs and not all(matches(name, globs) for name in suite.added):
            self._notes.append("some new tests earn no points: give the subtasks a 'require:'")
        findings, unchecked = tuple(self._findings), tuple(dict.fromkeys(self._unchecked))
        notes = (*(f"not checked: {each}" for each in unchecked), *self._notes)
        added = tuple(suite.added)
        return Audit(problem.id, findings, mutation, timings, notes, added, unchecked, results)

    def _check_stored_tests(self) -> Reached:
        """Returns the bounds that they reach."""
        engine, problem = self._engine, self._problem
        reached: Reached = set()
        if not self._validator.format:
            what = "bounds" if problem.inputs.validators else "inputs and bounds"
            self._unchecked.append(f"{what}: add 'input:' to the spec")
        if not self._reference:
            self._unchecked.append("answers and mutants: there is no reference")

        def examine(test: TestCase) -> Finding | CorpusEntry:
            engine.emit(Advanced())
            if invalid := self._validator.validation_error(test, reached):
                remedy = "Correct the test, or the format if that is wrong."
                return Finding("invalid-input", f"{test.name}: {invalid}", remedy)
            if not self._reference:
                return CorpusEntry(test, 0, 0)
            result = self._reference.judge(test)
            if result.verdict is Verdict.AC:
                size = test.input.stat().st_size if isinstance(test.input, Path) else 0
                return CorpusEntry(test, size, result.time_s)
            if result.verdict is Verdict.JE:
                raise JudgeError(f"on {test.name}, {result.message}")
            message = f"{test.name}: the reference gets {result.verdict}: {result.message}"
            if result.verdict is Verdict.TLE:
                return Finding("time-limit", message, "Raise the limit, or speed it up.")
            return Finding("answer", message, "Correct the stored answer, or the reference.")

        engine.emit(Stage(f"{problem.id}: checking the stored tests", len(problem.tests)))
        outcomes = list(engine.map(examine, problem.tests))
        self._findings += (each for each in outcomes if isinstance(each, Finding))
        self._suite.sound += (each for each in outcomes if isinstance(each, CorpusEntry))
        self._findings += (
            Finding("duplicate", f"{name} has the same input as {first}", "Remove one of them.")
            for name, first in self._suite.duplicates()
        )
        return reached

    def _check_generators(self) -> None:
        engine, problem = self._engine, self._problem
        paths = list(repeatability.unrepeatable_tests(engine, problem))
        generator = problem.inputs.generator
        if generator and generator.path not in paths:
            try:
                if not repeatability.is_repeatable(engine, problem, generator, self._seed):
                    paths.append(generator.path)
            except JudgeError as error:
                self._unchecked.append(f"whether {generator.path.name} repeats: {error}")
        for path in paths:
            message = f"{path.name} does not repeat its output for the same seed"
            self._findings.append(Finding("generator", message, repeatability.REMEDY))

    def _check_coverage(self, reached: Reached) -> Mutation:
        """Audits each subtask that has a condition, then the whole. Returns the whole's mutants."""
        engine, problem = self._engine, self._problem
        parts = [
            Coverage(self._tester, self._suite, subtask, self._seed, self._fix)
            for subtask in (*(each for each in problem.scoring.subtasks if each.condition), None)
        ]
        for part in parts:
            if part.corpus and self._fix:
                part.add_random_tests()
            part.check_bounds(reached)
        mutation = Mutation()
        if problem.solution_rules.reference:
            engine.emit(Stage(f"{problem.id}: building mutants"))
            mutants, unchecked = mutants_of(
                engine, problem, problem.solution_rules.reference, self._seed
            )
            self._unchecked += unchecked
            *_, mutation = (part.check_mutants(mutants) for part in parts)
        self._findings += (each for part in parts for each in part.findings)
        self._unchecked += (each for part in parts for each in part.unchecked)
        if (
            len(
                unstated := [
                    s.name for s in problem.scoring.subtasks if s.points and not s.condition
                ]
            )
            > 1
        ):
            self._unchecked.append(f"the subtasks {', '.join(unstated)}: they have no 'require:'")
        return mutation

    def _judge(self, solutions: Sequence[Solution]) -> list[SolutionResult]:
        problem = self._suite.problem
        self._engine.emit(Stage(f"{problem.id}: judging the solutions"))
        jobs = [Job(problem, each, problem.expectation_of(each.name)) for each in solutions]
        return list(judge_all(self._engine, jobs))

    def _check_solutions(self) -> tuple[SolutionResult, ...]:
        problem = self._problem
        results = dict(zip(problem.solutions, self._judge(problem.solutions), strict=True))
        can_search = (
            self._fix and self._reference and (problem.inputs.format or problem.inputs.generator)
        )
        for solution, result in results.items() if can_search else ():
            if not result.ok and result.verdict is Verdict.AC:
                # The test that catches one may well catch the next.
                [results[solution]] = self._judge([solution])
                if results[solution].verdict is Verdict.AC and self._catch(solution):
                    [results[solution]] = self._judge([solution])
        for solution, result in results.items():
            expectation = problem.expectation_of(solution.name)
            is_timed = result.verdict is Verdict.AC and expectation.is_too_slow
            if result.verdict is Verdict.JE and not result.ok:
                message = f"{solution.name} could not be judged: {result.message}"
                remedy = "Mend the checker, the interactor or the machine."
                self._findings.append(Finding("solution", message, remedy))
            elif result.verdict is Verdict.SKIP:
                self._unchecked.append(f"{solution.name}: {result.message}")
            elif not (result.ok or is_timed or solution == problem.solution_rules.reference):
                got = result.verdict + f" {result.score:g}" * bool(expectation.score)
                remedy = "Add a test that catches it, as --fix tries to, or correct 'expect:'."
                message = f"{solution.name} gets {got}, not {result.expected}"
                self._findings.append(Finding("solution", message, remedy))
        return tuple(results.values())

    def _catch(self, solution: Solution) -> bool:
        """Adds a test that a wrong solution fails, if a stress test finds one."""
        try:
            test = StressTest(self._engine, self._problem, solution, ())
            found = test.run(self._seed, _STRESS_S).counterexample
        except UsageError as error:
            self._unchecked.append(f"{solution.name}: {error.problem}")
            return False
        if found is None:
            return False
        case = TestCase("", found.input, found.expected if self._problem.has_answers else None)
        name = re.sub(r"\W+", "-", Path(solution.name).stem)[:80]
        return self._suite.add(f"catches-{name}", CorpusEntry(case, len(found.input), 0))
