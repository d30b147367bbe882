"""Makes random inputs, with a generator or from the input format.

Each input is described by a `Draw`, which has a seed of its own. So inputs can be made on any
worker and in any order, and any one of them can be made again.
"""

import contextlib
import math
import random
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from judge.authoring import generators
from judge.authoring.generators import GeneratorRequest
from judge.authoring.samples import source_texts, stored_inputs
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.format.generate import generator as generate
from judge.format.generate.proposer import LARGEST_SIZE, Vocabulary, Wish
from judge.format.generate.sorted_columns import keys_of_sorted_columns
from judge.format.infer.clues import vocabulary_of
from judge.format.shrink.by_choices import Generated
from judge.format.syntax.tree import Format, Frame, Item, ItemKind, OneOf, Repeat, statements
from judge.format.validate.marks import MAX, SIZE_PREFIX, Mark
from judge.format.validate.validator import InvalidInputError, read_values
from judge.format.worst_cases.catalogue import WorstCase, worst_cases
from judge.format.worst_cases.family import InputFamily, Uniform
from judge.format.worst_cases.layout import Layout
from judge.format.worst_cases.sizes import plan_sizes
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper, Solution
from judge.stress.apart import computed_apart
from judge.stress.format_work import is_read_back, made_input
from judge.stress.threshold_inputs import ThresholdInputs
from judge.workspace.text import read_test_file

_SEED_STRIDE = 1_000_003
"""The distance between the first seeds of two searches, so that they try different inputs."""
SEED_COUNT = 1 << 31
"""A seed must fit a generator's 32-bit `int`."""

# Among the small draws, every fourth is a variation of a stored test.
_VARIATION_PERIOD = 4
_LARGEST_VARIATION_SIZE = 8
_ORIGINALS_BYTES = 20_000
_ORIGINAL_DIVISOR = 7
"""The seeds of variations are all 4 apart. Dividing them first lets every stored test come up."""

_SHARE_SORTED_LIKE_TESTS = 0.5

_FEWEST_SCREENED_VALUES = 20_000
_SCREENING_DIVISOR = 10
_LARGEST_SCREENING_SIZE = 10_000
"""A quadratic solution already takes a time that stands out at this size."""

_USUAL_DIFFERENT_ROUNDS = 10_000
_PROBE_SIZE = 200
_LARGEST_UNPROBED_SIZE = 1024

# An input from this size on is made and read in another process, which takes about 0.1 s to start.
_FEWEST_VALUES_APART = 100_000
_FEWEST_BYTES_APART = 1_000_000
_LARGEST_UNPLANNED_SIZE = 1024
"""Draws up to this size are many and mostly quick, so their values are not counted first."""

_FIX_GENERATOR = "Correct the generator."


class Lopsided(NamedTuple):
    """One count at its maximum and the others small, as in very many queries on a tiny array."""

    mark: Mark
    """The count or the length that is at its maximum."""
    other_sizes: int


class Draw(NamedTuple):
    """Everything that is needed to make one input, or to make it again."""

    seed: int
    size: int
    """Roughly how long its lists are. It is 0 for a generator, which chooses its own sizes."""
    reach: int | None = None
    """A cap on its numbers, if larger ones are too hard for the reference, or are a guess."""
    original: int | None = None
    """The index of the stored input of which it is a variation, if it is one."""
    worst_case: WorstCase | None = None
    """The known worst case that it is an instance of, if it is one."""
    is_exact: bool = False
    """Whether its lists have exactly that size, and uniform values unless it is a worst case."""
    omitted_line: int | None = None
    """The index of the line that its family leaves out of each `one of`, if any."""
    different_rounds: int | None = _USUAL_DIFFERENT_ROUNDS
    """After so many rounds, a repeat may be filled up with copies. None forbids that."""
    is_sorted_like_tests: bool = False
    """Whether the columns that all the stored tests have in order are put in order."""
    lopsided: Lopsided | None = None
    """If set, only one count is large."""
    is_skewed: bool = False
    """Whether its counts and numbers get random proportions (see `worst_cases/proportions.py`)."""
    tweaks: tuple[int, ...] = ()
    """The seeds of some changes to those proportions or, if it is not skewed, to the usual ones."""
    side_of_threshold: int | None = None
    """If set, one of its numbers is moved to this side of a place where the answer changes."""
    most_values: int = LARGEST_SIZE
    """A limit on its values in all, since a table of that size has far more than a list."""
    is_for_limits: bool = False
    """Whether the solution is to be run on it even if it is too hard for the reference."""

    @property
    def family(self) -> type[InputFamily] | None:
        """The family that makes its input, unless that has values in random styles."""
        if self.worst_case:
            return self.worst_case.family
        return Uniform if self.is_exact else None

    @property
    def has_proportions(self) -> bool:
        """Whether some counts may be below their maxima, and some numbers in a narrower range."""
        return self.is_skewed or bool(self.tweaks)

    @property
    def description(self) -> str:
        """The words for its worst case, or "" if it has none or narrower numbers belie them."""
        if self.worst_case is None:
            return ""
        is_narrowed = self.has_proportions or self.reach is not None
        if is_narrowed and self.worst_case.family.needs_whole_range:
            return ""
        return self.worst_case.description


class InputSource(NamedTuple):
    """Turns draws into inputs for one problem."""

    engine: Engine
    problem: Problem
    validator: InputValidator
    generator: Helper | None
    """The program that prints the inputs. If None, they are made from the validator's format."""
    originals: tuple[Frame, ...] = ()
    """The values of the small stored inputs, of which variations are made."""
    sorted_keys: frozenset[int] = frozenset()
    """The keys of the columns that those inputs have in order."""
    vocabulary: Vocabulary = Vocabulary()
    """Words and numbers from the tests and the solutions, which are worth trying."""
    deadline: Callable[[float], float] = lambda began: math.inf
    """Maps the time at which an input was begun to the time at which it is given up."""
    worst_cases: tuple[WorstCase, ...] = ()
    """The known worst cases that fit the format, the most promising first."""
    screening_size: int = 0
    """The medium size at which hard inputs are timed first, or 0 if the largest are quick."""
    climbs: bool = False
    """Whether its large inputs grow step by step, since the format's bounds are only a guess."""
    has_growing_numbers: bool = False
    """Whether its numbers grow step by step, for the same reason."""
    outgrows_reference: bool = False
    """Whether it still makes some of the largest inputs when the reference cannot answer those."""
    thresholds: ThresholdInputs | None = None
    """What makes the draws at a threshold, if there can be any."""

    @classmethod
    def of(
        cls, engine: Engine, problem: Problem, validator: InputValidator, *others: Solution
    ) -> "InputSource":
        """Returns a source that learns from the problem's tests and solutions, and the `others`."""
        tests = stored_inputs(problem, _ORIGINALS_BYTES)
        inputs = [read_test_file(test.input, problem) for test in tests]
        originals = []
        if validator.format:
            for data in inputs:
                with contextlib.suppress(InvalidInputError):
                    originals.append(read_values(validator.format, data))
        vocabulary = vocabulary_of(source_texts(engine.languages, problem, *others), inputs)
        generator = problem.inputs.generator
        source = cls(engine, problem, validator, generator, tuple(originals), vocabulary=vocabulary)
        if validator.format is None:
            return source
        return source._replace(
            sorted_keys=keys_of_sorted_columns(validator.format, originals),
            worst_cases=tuple(worst_cases(validator.format)),
            screening_size=_screening_size(validator.format),
        )

    @property
    def has_time(self) -> bool:
        """Whether an input that is begun now would get any time."""
        now = time.monotonic()
        return self.deadline(now) > now

    @property
    def size_marks(self) -> list[Mark]:
        """The marks for the maximum of each count and each length that can vary."""
        format = self.validator.format
        assert format
        marks = []
        for item in format.items():
            is_size = item.name in format.sizing_names or item.kind is ItemKind.WORD
            is_fixed = item.low is item.high or item.low.least == item.high.most
            if is_size and not is_fixed:
                marks.append((item.key, MAX))
        repeats = [part for part in statements(format.body) if isinstance(part, Repeat)]
        lists: list[Item | Repeat] = [*format.items(), *repeats]
        for part in lists:
            if part.largest_size:
                marks.append((part.key, SIZE_PREFIX + MAX))
        return marks

    def draw(self, search_seed: int, index: int) -> Draw:
        """Returns the draw with this index in a search. Later draws tend to be larger."""
        seed = (search_seed * _SEED_STRIDE + index) % SEED_COUNT
        if self.generator:
            return Draw(seed, size=0)
        chance = random.Random(seed)
        size = generate.size_at(index, chance)
        is_turn_of_variation = (index + 1) % _VARIATION_PERIOD == 0
        if self.originals and is_turn_of_variation and size <= _LARGEST_VARIATION_SIZE:
            return Draw(seed, size, original=seed // _ORIGINAL_DIVISOR % len(self.originals))
        # The order may be a promise of the problem, or an accident that hides a missing sort.
        return Draw(seed, size, is_sorted_like_tests=chance.random() < _SHARE_SORTED_LIKE_TESTS)

    def probed(self, draw: Draw, is_valid: Callable[[Generated], bool]) -> Draw | None:
        """Returns a large draw in a form whose small version `is_valid`, if it has one.

        A large input that the validators refuse is a waste of seconds. They may refuse nearly every
        line of one kind, such as the removal of a random element, so each kind is left out in turn.
        They may also refuse the copies of rounds with which a long list is filled up, or want the
        lines in the order that the stored tests have.
        """
        if draw.size <= _LARGEST_UNPROBED_SIZE or not self.problem.inputs.validators:
            return draw
        for form in self._forms_of(draw):
            probe = form._replace(size=_PROBE_SIZE, lopsided=None)
            if form.different_rounds:
                probe = probe._replace(different_rounds=_PROBE_SIZE // 2)
            if is_valid(self.make_unvalidated(probe)):
                return form
        return None

    def _forms_of(self, draw: Draw) -> list[Draw]:
        assert self.validator.format
        forms = [draw]
        if draw.family:
            parts = statements(self.validator.format.body)
            kinds = max((len(part.lines) for part in parts if isinstance(part, OneOf)), default=0)
            forms += [draw._replace(omitted_line=kind) for kind in range(kinds)]
        forms.append(draw._replace(different_rounds=None))
        if self.sorted_keys and not draw.worst_case:  # sorting would undo a worst case
            forms.append(draw._replace(different_rounds=None, is_sorted_like_tests=True))
        return forms

    def make(self, draw: Draw, record: bool = False) -> Generated | None:
        """Returns a valid input, or None if the format made one that a validator refuses.

        An invalid input from a generator is a UsageError. With `record`, a Python generator's
        random choices are kept.
        """
        generated = self.make_unvalidated(draw, record=record)
        reason = self.validation_error(generated)
        if not reason:
            return generated
        if self.generator:
            message = f"the generator printed an invalid input for seed {draw.seed}: {reason}"
            raise UsageError(message, _FIX_GENERATOR, self.generator.path)
        return None

    def make_unvalidated(self, draw: Draw, record: bool = False) -> Generated:
        """Returns the draw's input. Raises OutOfBudgetError if the deadline passes first."""
        if self.generator is None:
            return self._from_format(draw)
        try:
            request = GeneratorRequest(draw.seed, record=record)
            return generators.generate(self.engine, self.problem, self.generator, request)
        except JudgeError as error:
            message = f"the generator fails with seed {draw.seed}: {error}"
            raise UsageError(message, _FIX_GENERATOR, self.generator.path) from None

    def _from_format(self, draw: Draw) -> Generated:
        if draw.side_of_threshold is not None:
            assert self.thresholds
            data = self.thresholds.one_side(draw.seed, draw.side_of_threshold, draw.reach)
            return Generated(data)
        format = self.validator.format
        assert format
        deadline = partial(self.deadline, time.monotonic())
        wish = self._wish_for(draw)
        original = None if draw.original is None else self.originals[draw.original]
        make = partial(made_input, format, draw.seed, wish, draw.family, original)
        if _is_slow_to_make(format, draw):
            return Generated(computed_apart(make, deadline))
        return Generated(make(deadline))

    def _wish_for(self, draw: Draw) -> Wish:
        wish = Wish(draw.size, draw.reach, vocabulary=self.vocabulary, is_exact=draw.is_exact)
        wish = wish._replace(omitted_line=draw.omitted_line, different_rounds=draw.different_rounds)
        wish = wish._replace(tweaks=draw.tweaks, most_values=draw.most_values)
        if draw.is_sorted_like_tests:
            wish = wish._replace(keys_to_sort=self.sorted_keys)
        if draw.is_skewed:
            wish = wish._replace(proportions_seed=draw.seed)
        if draw.lopsided and not draw.family:
            wish = wish._replace(size=draw.lopsided.other_sizes, pins=dict([draw.lopsided.mark]))
        return wish

    def fits_format(self, data: bytes) -> bool:
        """Says whether the format, if there is one, accepts an input that this source has made."""
        format = self.validator.format
        if format is None:
            return True
        read = partial(is_read_back, format, read_test_file(data, self.problem))
        if len(data) < _FEWEST_BYTES_APART:
            return read()
        return computed_apart(read, deadline=lambda: math.inf)

    def validation_error(self, generated: Generated) -> str | None:
        """Returns why the format or a validator refuses the input, or None."""
        test = TestCase("", generated.data)
        return self.format_error(generated) or self.validator.program_error(test)

    def format_error(self, generated: Generated) -> str | None:
        """Checks a generator's input against the format. The format's own inputs need no check."""
        if self.generator is None:
            return None
        reason = self.validator.format_error(TestCase("", generated.data))
        if not reason and not generated.data:
            return "it is empty"
        return reason


def _is_slow_to_make(format: Format, draw: Draw) -> bool:
    """Says whether the format has room for so many values that another process pays."""
    if draw.size <= _LARGEST_UNPLANNED_SIZE:
        return False
    plan = plan_sizes(Layout(format), Wish(draw.size))
    # `total_values` counts a line of several columns as one value.
    return max(plan.total_values, sum(plan.occurrences.values())) >= _FEWEST_VALUES_APART


def _screening_size(format: Format) -> int:
    plan = plan_sizes(Layout(format), Wish(LARGEST_SIZE))
    if plan.total_values < _FEWEST_SCREENED_VALUES:
        return 0
    tenth = min(plan.largest_count, plan.total_values) // _SCREENING_DIVISOR
    return min(tenth, _LARGEST_SCREENING_SIZE)
