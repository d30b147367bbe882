"""Runs the steps of an audit in order. With `fix`, the steps add the tests that are missing."""

from judge.audit import checks, stored_tests, timing, weak_checker
from judge.audit.coverage import Coverage
from judge.audit.findings import (
    Audit,
    AuditLog,
    FindingKind,
    FixNote,
    MutantCounts,
    UnrepeatableGenerator,
)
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
from judge.stress.differential import DifferentialTester


class Auditor:
    """The audit of one problem. Creating it writes stale tests and builds the reference."""

    def __init__(self, engine: Engine, problem: Problem, seed: int, *, fix: bool) -> None:
        problem.require_judgeable()
        refresh(engine, problem, validate=False)  # an invalid test is a finding here
        self._engine = engine
        self._problem = problem
        self._seed = seed
        self._fix = fix
        self._log = AuditLog()
        self._suite = Suite(problem, InputValidator(engine, problem))
        self._reference = None
        if problem.solution_rules.reference:
            self._reference = build_reference(engine, problem)

    def run(self) -> Audit:
        engine, problem, log = self._engine, self._problem, self._log
        notes = []

        reached = stored_tests.check(engine, self._suite, self._reference, log)
        self._check_generators()
        log.extend(checks.findings(engine, problem))
        log.extend(weak_checker.findings(engine, problem))
        if self._fix and any(finding.kind is FindingKind.ANSWER for finding in log.findings):
            notes.append(FixNote.ANSWERS_IN_DOUBT)
            self._fix = False

        mutant_counts = self._check_coverage(reached)
        self._note_subtasks_without_conditions()
        results = SolutionCheck(engine, problem, self._suite, self._seed).run(log, fix=self._fix)

        engine.emit(Stage(f"{problem.id}: timing the solutions"))
        timings = timing.measure(engine, self._suite.problem)
        log.extend(timing.findings(timings))
        if self._added_tests_without_points():
            notes.append(FixNote.TESTS_WITHOUT_POINTS)

        return Audit(
            problem=problem.id,
            findings=tuple(log.findings),
            unchecked=tuple(dict.fromkeys(log.unchecked)),
            mutants=mutant_counts,
            timings=timings,
            added=tuple(self._suite.added),
            notes=tuple(notes),
            results=results,
        )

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

    def _check_coverage(self, reached: Reached) -> MutantCounts:
        """Checks bounds and mutants for each subtask that has a condition, and then for all tests.

        Returns the counts for all tests. `reached` holds the bounds that the stored tests reach.
        """
        engine, problem = self._engine, self._problem
        answerer = self._reference if problem.has_answers else None
        tester = DifferentialTester(engine, problem, answerer)
        subtasks = [subtask for subtask in problem.scoring.subtasks if subtask.condition]
        parts = [
            Coverage(tester, self._suite, subtask, self._seed, fix=self._fix)
            for subtask in (*subtasks, None)
        ]
        for part in parts:
            part.gather_corpus()
            if self._fix:
                part.add_random_tests()
            part.check_bounds(reached)

        counts = MutantCounts()
        reference = problem.solution_rules.reference
        if reference:
            engine.emit(Stage(f"{problem.id}: building mutants"))
            mutants = mutants_of(engine, problem, reference, self._seed, self._log)
            for part in parts:
                counts = part.check_mutants(mutants, reference.name)  # the last is for all tests

        for part in parts:
            self._log.extend(part.log.findings)
            self._log.unchecked += part.log.unchecked
        return counts

    def _note_subtasks_without_conditions(self) -> None:
        """A single such subtask is the whole problem, but of several the audit knows nothing."""
        subtasks = self._problem.scoring.subtasks
        names = [subtask.name for subtask in subtasks if subtask.points and not subtask.condition]
        if len(names) > 1:
            self._log.skip(f"the subtasks {', '.join(names)}", "they have no 'require:'")

    def _added_tests_without_points(self) -> bool:
        globs = [glob for subtask in self._problem.scoring.subtasks for glob in subtask.tests]
        return bool(globs) and not all(matches(name, globs) for name in self._suite.added)
