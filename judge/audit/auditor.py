"""Runs the steps of an audit in order. With `fix`, the steps add the tests that are missing.

The most valuable steps come first, and each takes at most a share of the time that is left. The
mutants come last, since they can use up any amount of it.
"""

import time
from collections.abc import Iterator

from judge.audit import checks, stored_tests, timing, weak_checker
from judge.audit.budget import Budget
from judge.audit.coverage import Coverage
from judge.audit.findings import (
    Audit,
    AuditLog,
    EmptySubtask,
    FindingKind,
    FixNote,
    MutantCounts,
    UnrepeatableGenerator,
)
from judge.audit.large_inputs import can_be_large
from judge.audit.reference_mutants import mutants_of
from judge.audit.solutions import SolutionCheck
from judge.audit.suite import Suite
from judge.authoring import repeatability
from judge.authoring.answers import build_reference
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.format.validate.validator import Reached
from judge.model.errors import JudgeError
from judge.model.events import Stage
from judge.model.names import matches
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.time_limit import Timings
from judge.stress.differential import DifferentialTester

# The most that each step may take of the time that is left when it begins.
_RANDOM_INPUTS_SHARE = 0.25
_THRESHOLDS_SHARE = 0.2
_LARGE_INPUTS_SHARE = 0.6
_BOUNDS_SHARE = 0.5
_CATCHING_SHARE = 0.6

_WEIGHT_OF_ALL_TESTS = 3
"""Within a step, the whole problem gets as much time as this many subtasks."""


class Auditor:
    """The audit of one problem. Creating it writes stale tests and builds the reference."""

    def __init__(
        self, engine: Engine, problem: Problem, seed: int, seconds: float, *, fix: bool
    ) -> None:
        self._budget = Budget.of(seconds)
        refresh(engine, problem, validate=False)  # an invalid test is a finding here
        self._engine = engine
        self._problem = problem
        self._seed = seed
        self._fix = fix
        self._log = AuditLog()
        self._notes: list[FixNote] = []
        self._validator = InputValidator(engine, problem)
        self._suite = Suite(problem, self._validator)
        self._solutions = SolutionCheck(engine, problem, self._suite, seed)
        self._judging_s = 0.0
        self._reference = None
        if problem.solution_rules.reference:
            self._reference = build_reference(engine, problem)

    def run(self) -> Audit:
        log = self._log
        reached = stored_tests.check(self._engine, self._suite, self._reference, log, self._budget)
        if self._fix and any(finding.kind is FindingKind.ANSWER for finding in log.findings):
            self._notes.append(FixNote.ANSWERS_IN_DOUBT)
            self._fix = False
        self._check_helpers()

        parts = self._parts()
        self._check_inputs(parts, reached)
        self._note_subtasks_without_conditions()
        tests_judged = len(self._suite.problem.tests)
        timings = self._check_solutions()
        mutant_counts = self._check_mutants(parts)
        results = self._final_results(tests_judged)
        log.extend(timing.findings(timings))
        self._note_missing_slow_solution(timings)
        if self._added_tests_without_points():
            self._notes.append(FixNote.TESTS_WITHOUT_POINTS)

        return Audit(
            problem=self._problem.id,
            findings=tuple(log.findings),
            unchecked=tuple(dict.fromkeys(log.unchecked)),
            mutants=mutant_counts,
            timings=timings,
            added=tuple(self._suite.added),
            notes=tuple(self._notes),
            results=results,
        )

    def _check_helpers(self) -> None:
        if self._budget.is_spent:
            self._log.skip_for_time("any generators, checks and checker")
            return
        self._check_generators()
        self._log.extend(checks.findings(self._engine, self._problem))
        self._log.extend(weak_checker.findings(self._engine, self._problem))

    def _check_generators(self) -> None:
        """Finds the generators that do not repeat their output for the same seed."""
        engine, problem = self._engine, self._problem
        paths = list(repeatability.unrepeatable_tests(engine, problem))
        generator = problem.inputs.generator
        if generator and generator.path not in paths:
            try:
                if not repeatability.is_repeatable(engine, problem, generator, self._seed):
                    paths.append(generator.path)
            except JudgeError as error:
                self._log.skip(f"whether {generator.path.name} repeats", str(error))
        self._log.extend(UnrepeatableGenerator(path.name) for path in paths)

    def _parts(self) -> list[Coverage]:
        """Returns the coverage of each subtask that has a condition, and last that of all tests."""
        engine, problem = self._engine, self._problem
        answerer = self._reference if problem.has_answers else None
        tester = DifferentialTester(engine, problem, answerer)
        subtasks = [subtask for subtask in problem.scoring.subtasks if subtask.condition]
        return [
            Coverage(tester, self._suite, subtask, self._seed, self._log, fix=self._fix)
            for subtask in (*subtasks, None)
        ]

    def _check_inputs(self, parts: list[Coverage], reached: Reached) -> None:
        """Compares the tests with the inputs that are possible. `reached` holds their bounds."""
        if self._budget.is_spent:  # perhaps not all tests have been read
            self._log.skip_for_time("random inputs, large inputs and bounds")
            return
        if self._reference:
            for part, budget in _with_budgets(parts, self._budget.share(_RANDOM_INPUTS_SHARE)):
                part.draw_random_inputs(budget)
            if self._fix:
                *_, whole = parts
                whole.add_threshold_tests(self._budget.share(_THRESHOLDS_SHARE))
            for part, budget in _with_budgets(parts, self._budget.share(_LARGE_INPUTS_SHARE)):
                part.check_large_tests(budget)
        for part, budget in _with_budgets(parts, self._budget.share(_BOUNDS_SHARE)):
            part.check_bounds(reached, budget)

    def _check_solutions(self) -> Timings:
        """Judges and times the stored solutions, unless a subtask has no tests to score them by."""
        engine, problem, log = self._engine, self._problem, self._log
        if self._suite.empty_subtasks():
            return Timings(problem.limits.time_s, slowest_accepted=None, fastest_too_slow=None)
        started = time.monotonic()
        self._solutions.judge(self._budget)
        self._judging_s = time.monotonic() - started
        if self._fix:
            self._solutions.catch_wrong_ones(log, self._budget.share(_CATCHING_SHARE))
        engine.emit(Stage(f"{problem.id}: timing the solutions"))
        return timing.measure(engine, self._suite.problem, log, self._budget)

    def _check_mutants(self, parts: list[Coverage]) -> MutantCounts:
        """Runs the mutants on the tests of each part, and returns the counts for all tests."""
        engine, problem = self._engine, self._problem
        counts = MutantCounts()
        reference = problem.solution_rules.reference
        if reference is None:
            return counts
        # If tests are added, the solutions must be judged once more.
        available = self._budget.reserving(self._judging_s) if self._fix else self._budget
        if available.is_spent:
            self._log.skip_for_time("mutants")
            return counts
        engine.emit(Stage(f"{problem.id}: building mutants"))
        mutants = mutants_of(engine, problem, reference, self._seed, self._log)
        for part, budget in _with_budgets(parts, available):
            counts = part.check_mutants(mutants, reference.name, budget)
        return counts

    def _final_results(self, tests_judged: int) -> tuple[SolutionResult, ...]:
        """Logs the solutions' results on the final tests, or the subtasks that prevent them."""
        empty_subtasks = self._suite.empty_subtasks()
        if empty_subtasks:
            can_generate = bool(self._reference and self._validator.format) and not self._fix
            for subtask in empty_subtasks:
                can_be_filled = can_generate and subtask.condition is not None
                self._log.add(EmptySubtask(subtask.name, subtask.tests, can_be_filled))
            self._log.skip("solutions", "they cannot be scored while a subtask has no tests")
            return ()
        if len(self._suite.problem.tests) > tests_judged:
            self._solutions.judge(Budget.of(2 * self._judging_s + self._budget.seconds_left))
        return self._solutions.report(self._log)

    def _note_missing_slow_solution(self, timings: Timings) -> None:
        """Only a slow solution can show that the tests and the limit would stop one."""
        format = self._validator.format
        problem = self._problem
        expectations = [problem.expectation_of(solution.name) for solution in problem.solutions]
        has_slow_one = timings.fastest_too_slow or any(each.is_too_slow for each in expectations)
        if format and can_be_large(format) and not has_slow_one:
            reason = "none is stored; add one, and give it TLE under 'expect:'"
            self._log.skip("slow solutions", reason)

    def _note_subtasks_without_conditions(self) -> None:
        """A single such subtask is the whole problem, but of several the audit knows nothing."""
        subtasks = self._problem.scoring.subtasks
        names = [subtask.name for subtask in subtasks if subtask.points and not subtask.condition]
        if len(names) > 1:
            self._log.skip(f"the subtasks {', '.join(names)}", "they have no 'require:'")

    def _added_tests_without_points(self) -> bool:
        globs = [glob for subtask in self._problem.scoring.subtasks for glob in subtask.tests]
        return bool(globs) and not all(matches(name, globs) for name in self._suite.added)


def _with_budgets(parts: list[Coverage], step: Budget) -> Iterator[tuple[Coverage, Budget]]:
    """Yields each part with its share of a step's time. The last is the whole problem."""
    *subtasks, whole = parts
    for position, part in enumerate(subtasks):
        yield part, step.share(1 / (len(subtasks) - position + _WEIGHT_OF_ALL_TESTS))
    yield whole, step
