"""Reads in solutions' sources, of any language, what they expect of the input."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from judge.format.generate.proposer import Vocabulary

_FIRST_READ = (
    r"cin\s*((?:>>\s*\w+\s*)+);"
    r"|scanf\s*\(\s*\"[^\"]*\"((?:\s*,\s*&\w+)+)\s*\)"
    r"|(?m:^)\s*((?:\w+\s*,\s*)*\w+)\s*=\s*(?:map\(\s*)?int\b.*(?:input|readline)"
    r"|\bint\s+(\w+)\s*=\s*\w+\.nextInt"
)
_CASES = (
    r"while\s*\(\s*(?:--\s*)?(?:[tT]{1,2}|tc|tests?|cases)\s*(?:--|\))"
    r"|for \w+ in range\((?:1, *)?(?:int\(input\(\)\)|[tT]\b)"
    r".*\n(?:.*\n){0,3}?.*(?:input|readline|solve)"
)
_READS_TO_THE_END = r"while\s*\(\s*(?:~?scanf|(?:std::)?(?:cin|getline))|\w+ in sys\.stdin|EOFError"
_READS_TEXT = (
    r"\bstring\s+\w+\s*[;,(][^\n]*\n?[^\n]*cin|%s|=\s*input\(\)(?:\.r?strip\(\))?\s*(?m:$)"
)
_CAPACITY = r"(?:\[|const\s+\w+\s+\w+\s*=|#define\s+\w+)\s*(\d{2,7}|\de\d)"
_MOST_KNOWN = 200


class Clues(NamedTuple):
    first_names: tuple[str, ...] = ()
    """The variables that are read first."""
    has_cases: bool = False
    reads_to_the_end: bool = False
    reads_text: bool = False
    capacity: int | None = None
    """The least size of a fixed array, rounded down, which a count should not pass."""


def clues_in(sources: Iterable[str]) -> Clues:
    code = "\n".join(source[:100_000] for source in sources)
    first = re.search(_FIRST_READ, code)
    names = re.findall(r"\b[a-zA-Z]\w{0,9}\b", next(filter(None, first.groups()))) if first else []
    sizes = [int(float(each)) for each in re.findall(_CAPACITY, code)]
    capacity = min((str(each - 1) for each in sizes if 50 < each < 10**7), key=int, default="")
    return Clues(
        tuple(names),
        bool(re.search(_CASES, code)),
        bool(re.search(_READS_TO_THE_END, code)),
        bool(re.search(_READS_TEXT, code)),
        int(capacity[0].ljust(len(capacity), "0")) if capacity else None,
    )


def vocabulary_of(sources: Iterable[str], inputs: Iterable[bytes]) -> Vocabulary:
    """Returns the sources' literals, and the words and numbers at the start of the inputs."""
    code = "\n".join(source[:100_000] for source in sources)
    quoted = (a or b for a, b in re.findall(r"\"([^\"\n]{1,40})\"|'([^'\n]{1,40})'", code))
    tokens = [word for data in inputs for word in data[:2000].decode(errors="replace").split()]
    words = (word for word in (*quoted, *tokens) if len(word) <= 40)
    literals = re.findall(r"(?<![\w.])-?\d{1,18}(?![\d.])", " ".join([code, *tokens]))
    return Vocabulary(
        tuple(dict.fromkeys(words))[:_MOST_KNOWN],
        tuple(dict.fromkeys(map(int, literals)))[:_MOST_KNOWN],
    )
