"""Reads in solutions' sources what they expect of the input.

This only looks for common idioms of C, C++, Java and Python, so a clue is a hint and no more.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from judge.format.generate.proposer import Vocabulary

# Each alternative has one group, which holds the variables.
_FIRST_READ = (
    r"cin\s*((?:>>\s*\w+\s*)+);"  # cin >> n >> m;
    r"|scanf\s*\(\s*\"[^\"]*\"((?:\s*,\s*&\w+)+)\s*\)"  # scanf("%d", &n)
    r"|(?m:^)\s*((?:\w+\s*,\s*)*\w+)\s*=\s*(?:map\(\s*)?int\b.*(?:input|readline)"  # Python
    r"|\bint\s+(\w+)\s*=\s*\w+\.nextInt"  # int n = in.nextInt()
)
_LOOP_OVER_CASES = (
    r"while\s*\(\s*(?:--\s*)?(?:[tT]{1,2}|tc|tests?|cases)\s*(?:--|\))"  # while (t--)
    r"|for \w+ in range\((?:1, *)?(?:int\(input\(\)\)|[tT]\b)"  # for _ in range(t):
    r".*\n(?:.*\n){0,3}?.*(?:input|readline|solve)"  # which reads within four lines
)
_READS_TO_THE_END = r"while\s*\(\s*(?:~?scanf|(?:std::)?(?:cin|getline))|\w+ in sys\.stdin|EOFError"
_READS_TEXT = (
    r"\bstring\s+\w+\s*[;,(][^\n]*\n?[^\n]*cin"  # string s; cin >> s;
    r"|%s"
    r"|=\s*input\(\)(?:\.r?strip\(\))?\s*(?m:$)"  # s = input()
)
_SIZE = r"(\d{2,7}|\de\d)\b"
_ARRAY_SIZE = r"\[\s*" + _SIZE
_CONSTANT = r"(?:const(?:expr)?\s+[\w ]*?(\w+)\s*=|#define\s+(\w+))\s*" + _SIZE
_TYPED_MAIN = r"\b(?:int|void) +[mM]ain\b"
_WIDE_INTEGER = r"\blong\b|int64|int128|BigInteger"
_WIDE_TYPE = r"(?:unsigned )?(?:long long|long|u?int64_t)(?: int)?"
# Each alternative has one group, which holds the alias.
_WIDE_ALIAS = (
    rf"\busing (\w+) ?= ?{_WIDE_TYPE};"  # using ll = long long;
    rf"|\btypedef {_WIDE_TYPE} (\w+);"  # typedef long long ll;
    rf"|#define (\w+) {_WIDE_TYPE}"  # #define ll long long
)
_VARIABLE = r"\b[a-zA-Z]\w{0,9}\b"
_STRING_LITERAL = r"\"([^\"\n]{1,40})\"|'([^'\n]{1,40})'"
_INTEGER_LITERAL = r"(?<![\w.])-?\d{1,18}(?![\d.])"

_SOURCE_CHARACTERS_READ = 100_000
_INPUT_BYTES_READ = 2000
_LONGEST_WORD = 40
_MOST_KNOWN = 200
_PLAUSIBLE_CAPACITIES = range(51, 10**7)


class Clues(NamedTuple):
    """What the sources suggest about the input."""

    first_names: tuple[str, ...] = ()
    """The variables that are read first."""
    has_cases: bool = False
    """Whether the input starts with a number of test cases."""
    reads_to_the_end: bool = False
    reads_text: bool = False
    """Whether something is read as a string, so that digits may be a word."""
    capacity: int | None = None
    """The least size of a fixed array, rounded down, which a count should not pass."""
    has_only_32_bits: bool = False
    """Whether a source is in a language with fixed integers, and none uses a 64-bit type."""
    strings: frozenset[str] = frozenset()
    """The string literals. A word of the input that is among them is probably a keyword."""


def clues_in(sources: Iterable[str]) -> Clues:
    code = _joined(sources)
    return Clues(
        first_names=_first_names(code),
        has_cases=bool(re.search(_LOOP_OVER_CASES, code)),
        reads_to_the_end=bool(re.search(_READS_TO_THE_END, code)),
        reads_text=bool(re.search(_READS_TEXT, code)),
        capacity=_capacity(code),
        has_only_32_bits=_has_only_32_bits(code),
        strings=frozenset(_strings_in(code)),
    )


def vocabulary_of(sources: Iterable[str], inputs: Iterable[bytes]) -> Vocabulary:
    """Returns the sources' literals, and the words and numbers at the start of the inputs."""
    code = _joined(sources)
    tokens = []
    for data in inputs:
        tokens += data[:_INPUT_BYTES_READ].decode(errors="replace").split()
    words = [word for word in _strings_in(code) + tokens if len(word) <= _LONGEST_WORD]
    numbers = map(int, re.findall(_INTEGER_LITERAL, " ".join([code, *tokens])))
    return Vocabulary(
        words=tuple(dict.fromkeys(words))[:_MOST_KNOWN],
        numbers=tuple(dict.fromkeys(numbers))[:_MOST_KNOWN],
    )


def _joined(sources: Iterable[str]) -> str:
    return "\n".join(source[:_SOURCE_CHARACTERS_READ] for source in sources)


def _strings_in(code: str) -> list[str]:
    return [double or single for double, single in re.findall(_STRING_LITERAL, code)]


def _first_names(code: str) -> tuple[str, ...]:
    match = re.search(_FIRST_READ, code)
    if match is None:
        return ()
    return tuple(re.findall(_VARIABLE, _captured(match)))


def _has_only_32_bits(code: str) -> bool:
    if not re.search(_TYPED_MAIN, code):
        return False
    # Contestants' templates define `ll` whether or not the solution needs it.
    mentions = Counter(re.findall(r"\w+", code))
    mentions.subtract(map(_captured, re.finditer(_WIDE_ALIAS, code)))

    def kept_if_mentioned(definition: re.Match[str]) -> str:
        return definition[0] if mentions[_captured(definition)] > 0 else ""

    return not re.search(_WIDE_INTEGER, re.sub(_WIDE_ALIAS, kept_if_mentioned, code))


def _captured(match: re.Match[str]) -> str:
    """Returns the one group that took part, for a pattern with a group in each alternative."""
    return "".join(match.groups(default=""))


def _capacity(code: str) -> int | None:
    """Returns the size of the smallest array, cut to one digit: `int a[305]` gives 300."""
    written_sizes = re.findall(_ARRAY_SIZE, code)
    for constant, macro, value in re.findall(_CONSTANT, code):
        # Other constants are such things as a modulus or an infinity.
        if re.search(rf"\[[^\]\n]*\b{constant or macro}\b", code):
            written_sizes.append(value)
    sizes = [int(float(size)) for size in written_sizes]
    plausible = [size for size in sizes if size in _PLAUSIBLE_CAPACITIES]
    if not plausible:
        return None
    # A program that counts from 1 pads its arrays, so a round size is itself an allowed count.
    digits = str(min(plausible))
    return int(digits[0].ljust(len(digits), "0"))
