"""Formats that would take too much time, memory or stack are refused, or handled quickly."""

import itertools
import re
import warnings

import pytest

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.syntax.matching import SlowPatternError, fits_pattern
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt
from tests.format.test_format import parsed


def test_nested_repeats_refuse_an_invalid_word():
    with pytest.raises(InvalidInputError):
        validate(parsed("s: /([a-z]+,?)+/"), b"apple,banana,cherry,damson,elderberry,grape,Kiwi")


@pytest.mark.parametrize("words", [[b"a" * 80 + b"b"], [b"a" * 22 + b"c"] * 100_000])
def test_backtracking_on_one_word_or_many_is_refused(words):
    with pytest.raises(SlowPatternError, match="of 's' backtracks"):
        validate(parsed("s[1..10^5]: /(a|aa)+|a+c/"), b" ".join(words))


def test_backtracking_is_refused_when_generating():
    with pytest.raises(SlowPatternError):
        generate(parsed("s: /(?=(a|aa)+$)a{80}b/"), 1, Wish(3))


def test_many_words_and_long_words_are_not_refused():
    format = parsed("s[1..10^6]: /(a|bc)*/")
    with pytest.raises(InvalidInputError, match="value 50002"):
        validate(format, b"abc " * 50_000 + b"abc" * 100_000 + b" x")


def test_nested_repeats_make_words_of_a_modest_size():
    format = parsed("s: /(((a*b)*c)*d)*/")
    assert all(len(format.render(generate(format, n, Wish(1000)))) < 50_000 for n in range(5))


@pytest.mark.parametrize("pattern", ["[[:alpha:]]", "a{e}", r"a\{e}", "[:a:]+", "a{,2}", "a{}"])
def test_patterns_mean_what_they_do_in_python(pattern):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        [item] = parsed(f"s: /{pattern}/").items()
        words = ["a{e}", "a{}", *map("".join, itertools.product(["", *"ab:]\\"], repeat=2))]
        for word in words:
            assert fits_pattern(item, word) == bool(re.fullmatch(pattern, word)), word


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s: /" + "(" * 5000 + "a" + ")" * 5000 + "/", "nested too deeply"),
        ("s: /" + "(" * 100 + "a" + ")" * 100 + "/", "nested too deeply"),
        ("s: /((a?){9999}){9999}/", "too large"),
        ("s: /" + "[a]" * 200, "expected"),
        ("n: 1.." + "(" * 5000 + "1" + ")" * 5000, "absurdly long"),
        ("n: 1..9 where " + "not " * 5000 + "n > 1", "absurdly long"),
        ("repeat 2: " * 5000 + "n: 1..9", "nested too deeply"),
    ],
    ids=range(7),
)
def test_extreme_formats_are_refused(text, message):
    with pytest.raises(UsageError, match=message):
        parsed(text)


def test_a_condition_of_many_parts_does_not_make_a_deep_expression():
    condition = ", ".join(f"n != {k}" for k in range(1, 2000))
    format = parse_format(Excerpt("n: 1..2000"), Excerpt(condition))
    validate(format, b"2000")
    with pytest.raises(InvalidInputError, match="n = 1999"):
        validate(format, b"1999")


def test_many_ranges_do_not_make_a_deep_expression():
    format = parsed("n: 1..9, x: " + " | ".join(f"n+{k}..n+{k}" for k in range(2000)))
    validate(format, b"1 2000")
    with pytest.raises(InvalidInputError):
        validate(format, b"1 2001")
