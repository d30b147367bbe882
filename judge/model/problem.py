"""A problem, as read from its spec and its tests.

A `Problem` is a few groups of settings, each of which answers one question: how a solution meets a
test (`Task`), how its output is judged (`Checking`), what the tests are worth (`Scoring`), and so
on. All are immutable, so a changed problem is a copy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.model.checking import Checking, Comparison
from judge.model.errors import UsageError, suggest
from judge.model.expectation import Expectation
from judge.model.limits import LanguageLimits, Limits
from judge.model.names import best_match, is_sample, matches
from judge.model.programs import Helper, Solution

ScoringMethod = Literal["min", "sum", "prefix"]

DEFAULT_MAX_SCORE = 100.0
"""What a problem without subtasks is worth."""


class Excerpt(NamedTuple):
    """A piece of text from a spec, with the file and the line on which it starts."""

    text: str
    path: Path | None = None
    line: int = 1


class TestCase(NamedTuple):
    """A test. Its input and its answer are files or, for a test that is not stored, bytes."""

    name: str
    input: Path | bytes
    answer: Path | bytes | None = None

    @property
    def is_sample(self) -> bool:
        return is_sample(self.name)

    def is_chosen_by(self, glob: str) -> bool:
        """Says whether a glob fits the test's name, or is the name of its input file."""
        is_file_name = isinstance(self.input, Path) and self.input.name == glob
        return is_file_name or matches(self.name, [glob])


class TaskKind(Enum):
    """The ways in which a solution can meet a test."""

    PLAIN = "plain"
    """It reads an input and writes an output."""
    INTERACTIVE = "interactive"
    """It talks to an interactor."""
    MULTI_PASS = "multi-pass"
    """It is run several times, each time on an input that the checker or interactor hands on."""
    FUNCTION = "function"
    """It defines a Python function, which is called."""


class RequiredFunction(NamedTuple):
    """The Python function that a solution must define."""

    name: str
    forbidden: tuple[str, ...] = ()
    """The functions, methods and modules that the solution may not use."""
    prelude: str = ""
    """Code that runs before the solution. Both the solution and the tests can use its names."""
    is_strict: bool = False
    """Whether all the solution's top level must run without an error, as data sets demand."""
    may_be_method: bool = True
    """Whether it may be in a class `Solution`, as on LeetCode."""
    has_number_keys: bool = False
    """Whether a first argument such as {"1": 2} stands for {1: 2}, as in APPS."""
    asserted: tuple[str, ...] = ()
    """If the tests are a data set's assertions, and not calls, the functions that they use."""
    call_limit_s: float = 0.0
    """If not 0, the CPU time that each of a test's calls may take."""


class Wrapping(NamedTuple):
    """What a data set's harness puts around a sample to make a program of it."""

    language: str = "python"
    """The language of the samples that are wrapped. Python stands for PyPy too."""
    prompt: str = ""
    """The start of the program, which a sample completes."""
    whole_if: str = ""
    """A regular expression that shows a sample to be a whole program, which needs no prompt."""
    closed_blocks: int = 0
    """How many of the prompt's braces are closed by `tests`, and so not by a whole program."""
    tests: str = ""
    """The end of the program."""
    edits: tuple[tuple[str, str], ...] = ()
    """Regular expressions, each with its replacement, that are applied to the program last."""
    has_usual_names: bool = False
    """Whether a Python sample may use names such as `List` and `deque` without importing them."""
    may_return: bool = False
    """Whether a bare `return` outside a function exits."""

    @property
    def allows_other_languages(self) -> bool:
        """Says whether a sample in another language can do without it."""
        return not (self.prompt or self.tests)


class Task(NamedTuple):
    """How a solution gets a test's input and gives its output."""

    input_file: str | None = None
    """The file that the solution reads. If None, it reads standard input."""
    output_file: str | None = None
    """The file that the solution writes. If None, it writes to standard output."""
    streams_too: bool = False
    """Whether a solution may use the standard streams in place of the named files."""
    interactor: Helper | None = None
    is_marked_interactive: bool = False
    """Whether the spec says `interactive: true`, which it may do before it has an interactor."""
    passes: int = 1
    """The most times that a solution may be run for one test."""
    supplied: Path | None = None
    """The folder of graders and other files that are added to every solution."""
    function: RequiredFunction | None = None
    wrapping: Wrapping | None = None

    @property
    def kind(self) -> TaskKind:
        if self.is_multi_pass:
            return TaskKind.MULTI_PASS
        if self.interactor:
            return TaskKind.INTERACTIVE
        if self.function:
            return TaskKind.FUNCTION
        return TaskKind.PLAIN

    @property
    def is_multi_pass(self) -> bool:
        return self.passes > 1

    @property
    def is_interactive(self) -> bool:
        """Says whether solutions are written to talk to an interactor, present or not."""
        return self.interactor is not None or self.is_marked_interactive

    @property
    def lacks_interactor(self) -> bool:
        """Says whether the problem cannot be judged until somebody writes its interactor."""
        return self.is_marked_interactive and self.interactor is None

    @property
    def has_dialogue(self) -> bool:
        """Says whether one of the problem's programs responds to what the solution prints."""
        return self.kind in (TaskKind.INTERACTIVE, TaskKind.MULTI_PASS)

    @property
    def uses_named_files(self) -> bool:
        return bool(self.input_file or self.output_file)


class Subtask(NamedTuple):
    """A group of tests that is worth some points."""

    name: str
    points: float
    tests: tuple[str, ...]
    """Globs for the names of its tests."""
    requires: tuple[str, ...] = ()
    """The subtasks that a solution must pass before this one earns it any points."""
    scoring: ScoringMethod = "min"
    lenient: bool = False
    """Whether partial points on this subtask are enough for the subtasks that require it."""
    condition: Excerpt | None = None
    """The spec's `require`: what this subtask's inputs must satisfy, beyond the input format."""


class Scoring(NamedTuple):
    """What the tests are worth."""

    method: ScoringMethod = "min"
    """How the results of tests are combined, where no subtask has a method of its own."""
    subtasks: tuple[Subtask, ...] = ()
    points: float | None = None
    """What the problem is worth in a class. If None, it is worth its highest score."""

    @property
    def is_all_or_nothing(self) -> bool:
        return self.method == "min" and not self.subtasks


class Inputs(NamedTuple):
    """What a valid input looks like, and how new inputs are made."""

    format: Excerpt | None = None
    validators: tuple[Helper, ...] = ()
    generator: Helper | None = None
    """The program that makes random inputs for `stress` and `audit`."""
    generated: Mapping[str, Helper] = {}
    """The spec's `generate`: for each generated test's name, the command that prints its input."""


class TestFiles(NamedTuple):
    """How the files of the tests are read, and how they were found."""

    raw: bool = False
    """Whether they are used byte for byte, without undoing CRLF or a byte-order mark."""
    encoding: str | None = None
    """Encoding of test files that are not UTF-8, from `--encoding` or `judge.yaml`."""
    prefix: str = ""
    """What a new test's name must start with, so that it is found with the others."""
    origin: str = ""
    """For the tests of a source file, a phrase that says where they were found."""
    unused: tuple[Path, ...] = ()
    """The files in the folder of tests that are part of no test."""


class SolutionRules(NamedTuple):
    """What the spec says about particular solutions."""

    reference: Solution | None = None
    """The solution whose outputs are taken as the answers."""
    expect: Mapping[str, Expectation] = {}
    """The expected result of each solution, by its name or a glob."""
    languages: Mapping[str, str] = {}
    """The language of a solution, by its name or a glob, in place of its extension's."""


class Location(NamedTuple):
    """Where a problem lies on disk."""

    spec_path: Path | None = None
    """Its `problem.yaml` in a workspace. None for a plain folder of tests."""
    workspace: Path | None = None
    """The folder whose `judge.yaml` applies to it."""
    private: tuple[Path, ...] = ()
    """The real paths of its answers and solutions, which no program may read."""
    owner: Path | None = None
    """The source file near which its tests were found, if it has no folder of its own."""


class Credits(NamedTuple):
    """Where a problem comes from. No verdict depends on this."""

    source: str = ""
    about: Mapping[str, Any] = {}
    """Its authors, licence and the like, under the keys of the Kattis format."""


@dataclass(frozen=True)
class Problem:
    """Everything that is needed to judge a solution."""

    id: str
    tests_folder: Path
    title: str = ""
    credits: Credits = field(default_factory=Credits)
    limits: Limits = field(default_factory=Limits)
    language_limits: Mapping[str, LanguageLimits] = field(default_factory=dict)
    task: Task = field(default_factory=Task)
    checking: Checking = field(default_factory=Checking)
    scoring: Scoring = field(default_factory=Scoring)
    inputs: Inputs = field(default_factory=Inputs)
    tests: tuple[TestCase, ...] = ()
    test_files: TestFiles = field(default_factory=TestFiles)
    solutions: tuple[Solution, ...] = ()
    solution_rules: SolutionRules = field(default_factory=SolutionRules)
    location: Location = field(default_factory=Location)
    warnings: tuple[str, ...] = ()
    """The oddities that were noticed while it was loaded."""

    @property
    def folder(self) -> Path:
        """Returns the folder that holds its spec, its statement and its own programs."""
        spec_path = self.location.spec_path
        return spec_path.parent if spec_path else self.tests_folder

    @property
    def max_score(self) -> float:
        if not self.scoring.subtasks:
            return DEFAULT_MAX_SCORE
        return sum(subtask.points for subtask in self.scoring.subtasks)

    @property
    def has_answers(self) -> bool:
        """Says whether its tests have answer files, which a dialogue usually does without."""
        if self.task.kind is TaskKind.INTERACTIVE:
            return self.checking.checker is not None
        return not self.task.has_dialogue

    @property
    def judging_programs(self) -> list[Helper]:
        """Returns its checker and its interactor, where it has them."""
        return [helper for helper in (self.checking.checker, self.task.interactor) if helper]

    def is_unchecked(self, test: TestCase) -> bool:
        """Says whether a test lacks the answer that its output would be compared with."""
        return self.checking.answers_optional and test.answer is None and self.has_answers

    def require_judgeable(self) -> None:
        """Raises UsageError if the problem has no tests, or lacks the interactor that it needs."""
        if self.task.lacks_interactor:
            fix = "Play it by hand with 'judge try FILE', or give --interactor PROGRAM."
            raise UsageError(f"{self.id} is interactive, and has no interactor", fix)
        if self.tests:
            return
        owner = self.location.owner
        if owner:
            name = f"{owner.stem}-1"
            fix = f"Paste one with 'judge add-test {owner}', or save {name}.in and {name}.out."
            raise UsageError("has no tests", fix, owner)
        fix = "Add one with 'judge add-test', or put NAME.in and NAME.out there."
        raise UsageError("there are no tests here", fix, self.tests_folder)

    def chosen_tests(self, globs: Sequence[str] = ()) -> list[TestCase]:
        """Returns the tests that fit the globs, or all. Raises UsageError if there are none."""
        self.require_judgeable()
        if not globs:
            return list(self.tests)
        tests = [test for test in self.tests if any(map(test.is_chosen_by, globs))]
        if not tests:
            fix = suggest(globs[0], (test.name for test in self.tests))
            raise UsageError(f"no test of {self.id} fits {', '.join(globs)}", fix)
        return tests

    def limits_for(self, language: str) -> Limits:
        """Returns the limits of a solution in the language with this id."""
        change = self.language_limits.get(language)
        return change.applied_to(self.limits) if change else self.limits

    def expectation_of(self, solution: str) -> Expectation:
        """Returns the result that the stored solution of this name should get."""
        return best_match(solution, self.solution_rules.expect) or Expectation()

    def for_test(self, name: str) -> "Problem":
        """Returns this problem with the first override that fits the test applied."""
        override = self.checking.override_for(name)
        if override is None:
            return self
        checker, interactor = self.checking.checker, self.task.interactor
        problem = self.with_comparison(override.comparison or self.checking.comparison)
        if checker:
            problem = problem.with_checker(override.applied_to(checker))
        if interactor:
            problem = problem.with_interactor(override.applied_to(interactor))
        return problem

    def with_comparison(self, comparison: Comparison) -> "Problem":
        return replace(self, checking=self.checking._replace(comparison=comparison))

    def with_checker(self, checker: Helper | None) -> "Problem":
        return replace(self, checking=self.checking._replace(checker=checker))

    def with_interactor(self, interactor: Helper | None) -> "Problem":
        return replace(self, task=self.task._replace(interactor=interactor))

    def with_reference(self, reference: Solution | None) -> "Problem":
        return replace(self, solution_rules=self.solution_rules._replace(reference=reference))

    def hiding(self, paths: Sequence[Path]) -> "Problem":
        """Returns this problem with further paths that no program may read."""
        private = (*self.location.private, *paths)
        return replace(self, location=self.location._replace(private=private))
