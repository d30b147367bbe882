"""A problem, as read from its spec and its tests."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.model.errors import UsageError, suggest
from judge.model.expectation import Expectation
from judge.model.names import best_match, is_sample, matches
from judge.model.units import MIB

Mode = Literal[
    "tokens", "lines", "unordered-lines", "exact", "numbers", "json", "decimal-lines", "yes-no"
]
Protocol = Literal["testlib", "kattis", "cms"]
Scoring = Literal["min", "sum", "prefix"]

NOWHERE = Path(os.devnull)
"""The folder of what is in no file. Nothing can lie in it."""


class Limits(NamedTuple):
    """What a solution may use on one test: CPU time, peak resident memory and output."""

    time_s: float = 2.0
    memory_bytes: int = 256 * MIB
    output_bytes: int = 64 * MIB


class Scale(NamedTuple):
    """A language's change to a limit: `3x+2` is Scale(3, 2)."""

    factor: float = 1.0
    extra: float = 0.0

    def of(self, limit: float) -> float:
        return limit * self.factor + self.extra


class LanguageLimits(NamedTuple):
    time: Scale = Scale()
    memory: Scale = Scale()


class Tolerance(NamedTuple):
    absolute: float = 0.0
    relative: float = 0.0
    exact_integers: bool = False
    """Whether a number that the answer writes as an integer must be met exactly."""


class Comparison(NamedTuple):
    mode: Mode = "tokens"
    ignore_case: bool = False
    tolerance: Tolerance | None = None


class Source(NamedTuple):
    """A program given as text, with the id or the name of its language."""

    code: str
    language: str


class Helper(NamedTuple):
    """A program that comes with a problem: checker, interactor, validator or generator."""

    path: Path
    protocol: Protocol = "testlib"
    args: tuple[str, ...] = ()
    full_points: float = 1.0
    """What a test is worth in its points; with 0, any that it gives are full marks."""
    time_s: float = 10.0
    tests: tuple[str, ...] = ("*",)
    """The tests that a validator applies to."""
    source: Source | None = None
    """Its text, if it is in no file; `path` then only names it."""
    feedback: Mapping[str, bytes] | None = None
    """In a pass of a multi-pass problem, the files that it kept from the last."""
    is_protocol_stated: bool = False
    """Whether the user named the protocol, as opposed to it being the default."""


class Override(NamedTuple):
    """How some tests are checked differently from the rest. None leaves a setting as it is."""

    tests: tuple[str, ...]
    comparison: Comparison | None = None
    args: tuple[str, ...] | None = None
    full_points: float | None = None


class Excerpt(NamedTuple):
    """Text from a spec, and the line of the file on which it starts."""

    text: str
    path: Path | None = None
    line: int = 1


class Subtask(NamedTuple):
    name: str
    points: float
    tests: tuple[str, ...]
    requires: tuple[str, ...] = ()
    scoring: Scoring = "min"
    lenient: bool = False
    """Whether partial points are enough for the subtasks that require it."""
    condition: Excerpt | None = None
    """What its inputs must satisfy, beyond the format."""


class TestCase(NamedTuple):
    """An input and its answer: files, or bytes for a test that is not stored."""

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


class Solution(NamedTuple):
    """A source file, or a folder of them."""

    name: str
    path: Path
    language: str | None = None
    """The language to take in place of the extension's."""
    source: Source | None = None
    """Its text, if it is in no file; `path` then only names it."""

    @classmethod
    def of(
        cls, program: Source | str | os.PathLike[str], language: str | None = None
    ) -> "Solution":
        """Returns the solution in this text, file or folder."""
        if isinstance(program, Source):
            return cls("solution", NOWHERE / "solution", language, program)
        return cls(os.path.basename(os.path.abspath(program)), Path(program), language)


@dataclass(frozen=True)
class Problem:
    """Everything needed to judge a solution."""

    id: str
    tests_folder: Path
    title: str = ""
    source: str = ""
    limits: Limits = field(default_factory=Limits)
    language_limits: Mapping[str, LanguageLimits] = field(default_factory=dict)
    comparison: Comparison = field(default_factory=Comparison)
    raw: bool = False
    encoding: str | None = None
    """That of the test files which are not UTF-8, if the user has stated it."""
    input_file: str | None = None
    output_file: str | None = None
    streams_too: bool = False
    """Whether a solution may use the standard streams in place of the named files."""
    checker: Helper | None = None
    interactor: Helper | None = None
    interactive: bool = False
    """Whether it is known to be interactive, even if it has no interactor yet."""
    answers_optional: bool = False
    overrides: tuple[Override, ...] = ()
    supplied: Path | None = None
    scoring: Scoring = "min"
    subtasks: tuple[Subtask, ...] = ()
    input_format: Excerpt | None = None
    validators: tuple[Helper, ...] = ()
    generator: Helper | None = None
    generate: Mapping[str, Helper] = field(default_factory=dict)
    expect: Mapping[str, Expectation] = field(default_factory=dict)
    languages: Mapping[str, str] = field(default_factory=dict)
    """The language of solutions, by name or glob, in place of their extension's."""
    reference: Solution | None = None
    solutions: tuple[Solution, ...] = ()
    tests: tuple[TestCase, ...] = ()
    spec_path: Path | None = None
    """None for a plain folder of tests."""
    workspace: Path | None = None
    """The folder whose `judge.yaml` applies."""
    warnings: tuple[str, ...] = ()
    unused: tuple[Path, ...] = ()
    """The files among its tests that are part of no test."""
    private: tuple[Path, ...] = ()
    """Where its answers and solutions really lie; no program may read these."""
    owner: Path | None = None
    """The source file near which its tests were found, if it has no folder of its own."""
    test_prefix: str = ""
    """How a new test's name must start, to be found with the others."""
    origin: str = ""
    """Where the tests of a source file were found, in words."""
    passes: int = 1
    """How often a solution may be run for one test."""
    points: float | None = None
    """What it is worth in a class, if not its highest score."""
    about: Mapping[str, Any] = field(default_factory=dict)
    """Its credits, licence and the like, under the keys of the Kattis format."""

    @property
    def folder(self) -> Path:
        """Returns where its spec, statement and own programs lie."""
        return self.spec_path.parent if self.spec_path else self.tests_folder

    @property
    def has_dialogue(self) -> bool:
        """Says whether a program of its own answers the solution, and so judges it unaided."""
        return bool(self.interactor) or self.passes > 1

    @property
    def max_score(self) -> float:
        return sum(subtask.points for subtask in self.subtasks) if self.subtasks else 100.0

    @property
    def has_answers(self) -> bool:
        # An interactor alone needs none, and nor does the checker of several passes.
        return self.passes == 1 and (not self.interactor or bool(self.checker))

    @property
    def judging_programs(self) -> list[Helper]:
        """Returns its checker and its interactor, where it has them."""
        return [helper for helper in (self.checker, self.interactor) if helper]

    def is_unchecked(self, test: TestCase) -> bool:
        """Says whether a test is only an input, on which a solution is run to see its output."""
        return self.answers_optional and test.answer is None and self.has_answers

    def chosen_tests(self, globs: Sequence[str] = ()) -> list[TestCase]:
        """Returns the tests that fit the globs, or all. Raises UsageError if there are none."""
        if self.interactive and not self.interactor:
            fix = "Play it by hand with 'judge try FILE', or give --interactor PROGRAM."
            raise UsageError(f"{self.id} is interactive, and has no interactor", fix)
        if self.owner and not self.tests:
            stem = f"{self.owner.stem}-"
            fix = (
                f"Paste one with 'judge add-test {self.owner}', or save {stem}1.in and {stem}1.out."
            )
            raise UsageError("has no tests", fix, self.owner)
        if not self.tests:
            fix = "Add one with 'judge add-test', or put NAME.in and NAME.out there."
            raise UsageError("there are no tests here", fix, self.tests_folder)
        tests = [test for test in self.tests if not globs or any(map(test.is_chosen_by, globs))]
        if not tests:
            fix = suggest(globs[0], (test.name for test in self.tests))
            raise UsageError(f"no test of {self.id} fits {', '.join(globs)}", fix)
        return tests

    def limits_for(self, language: str) -> Limits:
        change = self.language_limits.get(language)
        if change is None:
            return self.limits
        return self.limits._replace(
            time_s=change.time.of(self.limits.time_s),
            memory_bytes=round(change.memory.of(self.limits.memory_bytes)),
        )

    def expectation_of(self, solution: str) -> Expectation:
        return best_match(solution, self.expect) or Expectation()

    def for_test(self, name: str) -> "Problem":
        """Returns this problem with the first override that fits the test applied."""
        change = next((each for each in self.overrides if matches(name, each.tests)), None)
        if change is None:
            return self
        points = change.full_points

        def changed(helper: Helper | None) -> Helper | None:
            return helper and helper._replace(
                args=helper.args if change.args is None else change.args,
                full_points=helper.full_points if points is None else points,
            )

        return replace(
            self,
            comparison=change.comparison or self.comparison,
            checker=changed(self.checker),
            interactor=changed(self.interactor),
        )
