"""The parts of `judge.format` agree with each other on randomly built formats."""

import random
import subprocess
import sys
import zlib

import pytest

from judge.exchange.kattis.writer.format_program import validator_source
from judge.format.budget import OutOfBudgetError
from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.infer.clues import Clues
from judge.format.infer.draft import drafts
from judge.format.shrink.by_format import Shrinker
from judge.format.syntax.tree import CHOSEN
from judge.format.validate.validator import InvalidInputError, read_values, validate
from judge.format.worst_cases.catalogue import generate_in_family, worst_cases
from judge.format.worst_cases.family import Uniform
from tests.format.random_formats import random_format, random_format_with_distinct_field
from tests.format.test_format import complaint, parsed

SHORT_FORMAT_SEEDS = [seed for seed in range(120) if random_format(seed).count("\n") < 3]


def formats(plain, with_distinct_field):
    """Runs a test on so many random formats of each kind, as `text` and `seed`."""
    cases = [pytest.param(random_format(seed), seed, id=str(seed)) for seed in range(plain)]
    for seed in range(with_distinct_field):
        text = random_format_with_distinct_field(seed)
        cases.append(pytest.param(text, seed, id=f"distinct-{seed}"))
    return pytest.mark.parametrize(("text", "seed"), cases)


def damaged(data, chance):
    position = chance.randrange(len(data))
    replacement = chance.choice([b"", b"0", b"9", b"-", b" ", b"\n", b"a"])
    return data[:position] + replacement + data[position + 1 :]


@formats(150, 60)
def test_what_is_generated_or_mutated_reads_back_the_same(text, seed):
    format = parsed(text)
    for size in (0, 2, 9):
        frame = generate(format, seed, Wish(size))
        mutant = generate(format, seed, Wish(size), original=frame)
        for made in (frame, mutant):
            validate(format, format.render(made))
            assert read_values(format, format.render(made)) == made


@formats(60, 30)
def test_what_is_shrunk_validates_still_fails_and_is_no_larger(text, seed):
    format = parsed(text)
    start = generate(format, seed, Wish(3))
    failing = [format.render(start)]
    tried = []

    def first_failing(inputs):
        for position, data in enumerate(inputs):
            validate(format, data)
            tried.append(data)
            if len(tried) > 60:
                raise OutOfBudgetError
            if zlib.crc32(data) % 5 == 0:
                failing.append(data)
                return position
        return None

    shrunk = Shrinker(format, start, first_failing).shrink()
    assert format.render(shrunk) == failing[-1]
    assert count_symbols(shrunk) <= count_symbols(start)


def count_symbols(value, words=("left", "right", "yes", "no", "add")):
    """Counts the numbers, letters and choices in a frame."""
    if isinstance(value, dict):
        return sum(count_symbols(inner) for key, inner in value.items() if key != CHOSEN)
    if isinstance(value, list):
        return sum(map(count_symbols, value))
    return len(value) if isinstance(value, str) and value not in words else 1


@pytest.mark.parametrize("seed", SHORT_FORMAT_SEEDS)
def test_inferred_formats_accept_their_samples_and_can_be_generated(seed):
    original = parsed(random_format(seed))
    samples = [original.render(generate(original, seed + size, Wish(size))) for size in (1, 2, 3)]
    for draft in map(parsed, drafts(samples, Clues())):
        for data in (*samples, draft.render(generate(draft, seed, Wish(4)))):
            validate(draft, data)


def test_most_short_formats_get_a_draft():
    formats = [parsed(random_format(seed)) for seed in SHORT_FORMAT_SEEDS[:20]]
    samples = [format.render(generate(format, 0, Wish(2))) for format in formats]
    assert sum(bool(drafts([data], Clues())) for data in samples) >= 15


@formats(60, 20)
def test_the_fast_paths_and_the_full_reader_give_the_same_verdict(text, seed):
    valid = parsed(text).render(generate(parsed(text), seed, Wish(6)))
    chance = random.Random(seed)
    for _ in range(10):
        data = damaged(valid, chance)
        try:
            read_values(parsed(text), data)
            expected = None
        except InvalidInputError as error:
            expected = str(error)
        assert complaint(text, data) == expected


@formats(4, 1)
def test_the_exported_validator_gives_the_same_verdict(tmp_path, text, seed):
    program = tmp_path / "format.py"
    program.write_text(validator_source(parsed(text)))
    valid = parsed(text).render(generate(parsed(text), seed, Wish(3)))
    for data in (valid, damaged(valid, random.Random(seed))):
        done = subprocess.run([sys.executable, "-IS", program], input=data, capture_output=True)
        message = complaint(text, data)
        assert done.returncode == (43 if message else 42)
        assert done.stderr.decode().strip() == (message or "").strip()


@formats(80, 30)
def test_every_worst_case_that_fits_reads_back_the_same(text, seed):
    format = parsed(text)
    for case in worst_cases(format):
        for size in (0, 3):
            frame = generate_in_family(format, case.family, seed, Wish(size))
            assert read_values(format, format.render(frame)) == frame, case.name


@formats(80, 30)
def test_every_skewed_input_reads_back_the_same(text, seed):
    format = parsed(text)
    for number, family in enumerate([Uniform, *(case.family for case in worst_cases(format))]):
        frame = generate_in_family(
            format, family, seed, Wish(3, proportions_seed=seed * 100 + number)
        )
        assert read_values(format, format.render(frame)) == frame, family
