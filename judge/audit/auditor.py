"""Are a problem's tests sound, and strong enough? With `fix`, adds the ones that are missing."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from judge.audit import bounds, corpus, timing, weak_checker
from judge.audit.bounds import Bound
from judge.audit.corpus import CorpusEntry, Unanswered
from judge.audit.findings import Audit, Finding, Mutation
from judge.audit.mutation import Mutant
from judge.audit.survivors import MOST_MUTANTS, MutantRunner
from judge.authoring.answers import build_reference
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.format.validate import Reached
from judge.model.errors import JudgeError
from judge.model.events import Advanced, Stage
from judge.model.job import Job
from judge.model.problem import Problem, TestCase
from judge.model.text import shorten
from judge.model.units import count_of
from judge.model.verdict import Verdict
from judge.stress.differential import DifferentialTester
from judge.workspace import store
from judge.workspace.text import read_test_file

_FEW_INPUTS = 20
_RANDOM_TESTS = 12
_RANDOM_BYTES = 8 << 20

Target = TypeVar("Target", bound=Hashable)


def cover(
    catches: Mapping[CorpusEntry, Sequence[Target]],
) -> Iterator[tuple[CorpusEntry, list[Target]]]:
    """Yields a few entries that between them catch all, each with what it newly catches."""
    left = {each: list(targets) for each, targets in catches.items()}
    while any(left.values()):
        best = max(left, key=lambda each: (len(left[each]), -each.size))
        caught = left[best]
        yield best, caught
        left = {each: [t for t in targets if t not in caught] for each, targets in left.items()}


class Auditor:
    def __init__(self, engine: Engine, problem: Problem, seed: int, fix: bool) -> None:
        problem.chosen_tests()
        refresh(engine, problem, validate=False)  # an invalid test is a finding here
        self._engine = engine
        self._problem = problem
        self._seed = seed
        self._fix = fix
        self._validator = InputValidator(engine, problem)
        self._findings: list[Finding] = []
        self._notes: list[str] = []
        self._added: dict[str, CorpusEntry] = {}
        self._inputs: dict[bytes, str] = {}
        self._reached: Reached = set()
        self._reference = problem.reference and build_reference(engine, problem)
        self._tester = DifferentialTester(
            engine, problem, self._reference if problem.has_answers else None
        )

    def run(self) -> Audit:
        engine, problem = self._engine, self._problem
        sound = self._check_stored_tests()
        if helper := problem.interactor or problem.checker:
            self._findings += weak_checker.findings(engine, problem, helper)
        engine.emit(Stage(f"{problem.id}: timing the solutions"))
        timings = timing.measure(engine, problem)
        self._findings += timing.findings(timings)
        if self._fix and any(finding.kind == "answer" for finding in self._findings):
            self._notes.append("nothing was added, since the reference's answers are in doubt")
            self._fix = False
        if self._corpus and self._fix:  # making the corpus also checks the reference
            self._add_random_tests()
        self._check_bounds()
        mutation = self._check_mutants(sound)
        if self._added and problem.subtasks:
            self._notes.append("the new tests earn no points until you move them into subtasks")
        elif not self._added:
            self._note_surprises()
        findings, notes = tuple(self._findings), tuple(self._notes)
        return Audit(problem.id, findings, mutation, timings, notes, tuple(self._added))

    def _note_surprises(self) -> None:
        problem = self._problem
        jobs = [Job(problem, each, problem.expectation_of(each.name)) for each in problem.solutions]
        jobs = [
            j for j in jobs if j.solution != problem.reference and not j.expectation.is_too_slow
        ]
        self._notes += (
            f"{each.solution} gets {each.verdict}, not {each.expected}; see 'judge stress --save'"
            for each in judge_all(self._engine, jobs)
            if not each.ok
        )

    @cached_property
    def _corpus(self) -> list[CorpusEntry]:
        if not self._reference:
            return []
        return self._answered(corpus.gather(self._tester, self._validator, self._seed))

    def _answered(self, outcomes: Sequence[CorpusEntry | Unanswered | None]) -> list[CorpusEntry]:
        """Returns the entries that have answers, and makes a finding of the others."""
        if failures := [each for each in outcomes if isinstance(each, Unanswered)]:
            data, verdict = min(failures, key=lambda each: len(each.data))
            start = shorten(data, 200).rstrip()
            message = f"the reference gets {verdict} on a valid input, which starts\n{start}"
            remedy = "Correct the reference, or tighten the format."
            self._findings.append(
                Finding("time-limit" if verdict is Verdict.TLE else "answer", message, remedy)
            )
        return [each for each in outcomes if isinstance(each, CorpusEntry)]

    def _digest(self, test: TestCase) -> bytes:
        # Spacing makes no test a new one, unless the problem is about spacing.
        data = read_test_file(test.input, self._problem)
        if not self._problem.raw:
            data = b"\n".join(map(bytes.rstrip, data.rstrip().split(b"\n")))
        return hashlib.sha256(data).digest()

    def _check_stored_tests(self) -> list[CorpusEntry]:
        """Returns those that are valid and that the reference passes."""
        engine, problem = self._engine, self._problem
        if not (self._validator.format or problem.validators):
            self._notes.append("inputs were not checked: add 'input:' to the spec")
        if not self._reference:
            self._notes.append("answers and mutants were left out: there is no reference")

        def examine(test: TestCase) -> Finding | CorpusEntry | None:
            engine.emit(Advanced())
            if invalid := self._validator.validation_error(test, self._reached):
                remedy = "Correct the test, or the format if that is wrong."
                return Finding("invalid-input", f"{test.name}: {invalid}", remedy)
            if not self._reference:
                return None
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
        for test in problem.tests:
            first = self._inputs.setdefault(self._digest(test), test.name)
            if first != test.name:
                message = f"{test.name} has the same input as {first}"
                self._findings.append(Finding("duplicate", message, "Remove one of them."))
        return [each for each in outcomes if isinstance(each, CorpusEntry)]

    def _add(self, name: str, entry: CorpusEntry) -> bool:
        """Stores a test. Returns False if one with this input exists."""
        if self._digest(entry.test) in self._inputs:
            return False
        free = partial(store.free_name, self._problem, name, always_number=False)
        data, answer = (read_test_file(part, self._problem) for part in entry.test[1:])
        name = store.add_test(
            self._problem, free, data, None if entry.test.answer is None else answer
        ).name
        self._inputs[self._digest(entry.test)] = name
        self._added[name] = entry
        self._reached |= entry.reached
        return True

    def _add_random_tests(self) -> None:
        # Real mistakes are not all mutants of the reference.
        room = _RANDOM_BYTES
        for number, each in enumerate(corpus.large_and_varied(self._corpus, _RANDOM_TESTS), 1):
            if room > 0:
                self._add(f"random-large-{number}", each)
            room -= each.size

    def _check_bounds(self) -> None:
        format = self._validator.format
        if format is None:
            return

        def missing() -> list[Bound]:
            return [each for each in bounds.bounds_of(format) if each.mark not in self._reached]

        def build(bound: Bound) -> CorpusEntry | Unanswered | None:
            data = bounds.input_reaching(self._validator, bound, self._seed)
            return None if data is None else corpus.entry_for(self._tester, self._validator, data)

        if self._fix and self._reference and (wanted := missing()):
            stocked = frozenset().union(*(each.reached for each in self._corpus))
            built = self._engine.map(build, [b for b in wanted if b.mark not in stocked])
            options = [*self._corpus, *self._answered(list(built))]
            catches = {each: [b for b in wanted if b.mark in each.reached] for each in options}
            for entry, caught in cover(catches):
                self._add(f"bound-{caught[0].label}", entry)
        remedy = "Add a test that does" + (
            ", or tighten the format." if self._fix else "; --fix tries to."
        )
        self._findings += (
            Finding("bound", str(bound), remedy)
            for bound in missing()
            if not bounds.is_ruled_out(format, bound, self._seed)
        )

    def _check_mutants(self, sound: list[CorpusEntry]) -> Mutation:
        reference = self._problem.reference
        if not (reference and self._reference):
            return Mutation()
        if self._reference.program.language.kind != "python":
            self._notes.append(
                f"mutants were left out: the reference {reference.name} is not Python"
            )
            return Mutation()
        runner = MutantRunner(self._engine, self._problem, reference)
        try:
            chosen, available = runner.choose(self._seed)
        except SyntaxError:
            self._notes.append("mutants were left out: the reference needs a newer Python")
            return Mutation()
        if available > len(chosen):
            self._notes.append(
                f"mutants were capped: {MOST_MUTANTS} of {available}, drawn at random"
            )
        survivors = runner.survivors(chosen, [*sound, *self._added.values()])
        if survivors and len(self._corpus) < _FEW_INPUTS:
            inputs = count_of(len(self._corpus), "valid input")
            self._notes.append(
                f"the survivors were tried on only {inputs}, and may well be wrong: "
                "add 'input:' or 'generator:' to the spec"
            )
        witnesses = runner.witnesses(survivors, self._corpus) if survivors else {}
        no_difference = tuple(mutant for mutant in survivors if mutant not in witnesses)
        wrong = list(witnesses)
        if self._fix:
            wrong = self._kill(runner, witnesses)
        for mutant in wrong:
            place = f"{reference.name}:{mutant.line}"
            message = f"{place}: every test passes with\n- {mutant.before}\n+ {mutant.after}"
            self._findings.append(Finding("mutant", message, "--fix adds a test that catches it."))
        return Mutation(len(chosen), len(chosen) - len(wrong) - len(no_difference), no_difference)

    def _kill(self, runner: MutantRunner, witnesses: dict[Mutant, CorpusEntry]) -> list[Mutant]:
        """Adds tests that catch these mutants, and returns any that are left."""

        def caught_by(entry: CorpusEntry) -> list[Mutant]:
            own = (each for each in witnesses if witnesses[each] is entry)
            return list(
                dict.fromkeys([*own, *(m for m in witnesses if runner.separates(m, entry))])
            )

        options = list(dict.fromkeys(witnesses.values()))
        self._engine.emit(Stage(f"{self._problem.id}: choosing tests"))
        catches = dict(zip(options, self._engine.map(caught_by, options), strict=True))
        left = []
        for entry, caught in cover(catches):
            if not self._add(f"catches-{caught[0].kind}-line-{caught[0].line}", entry):
                left += caught
        return left
