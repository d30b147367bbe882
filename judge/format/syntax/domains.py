"""Parses an item's domain: what follows its colon, and says which values it may take."""

import re
from typing import NamedTuple

from judge.format.syntax import operators, patterns
from judge.format.syntax.expression import LONGEST_LIST, Expression
from judge.format.syntax.position import FormatPosition
from judge.format.syntax.scanner import Scanner
from judge.format.syntax.tree import Item, ItemKind

_REAL = r"(?P<whole>-?[0-9]{1,100})\.(?P<fraction>[0-9]{1,100})"
_WORDS_WITH_BARS = r"[^\s,|]+(?:\s*\|\s*[^\s,|]+)+"
_RANGE_OR_POWER = (
    r"[\w)](?:\.{2,3}|…)[-\w(]"  # 1..9
    r"|^-?[0-9]+(?:\^|\*10\^)[0-9]+$"  # 10^5 and 2*10^5
)
_RANGE_IN_BRACKETS = (
    r"\w *(?:\.{2,3}|…) *-?\w"  # [1..9]
    r"|^-?[0-9]+(?:-[1-9][0-9]+|-10\^[0-9]+|,-?[0-9][0-9^]+)$"  # [1-100], [1-10^5] and [1,100]
)
_CLASS_CONTENT = r"(?:\\.|[^\]\\])+"
_CLASS = rf"\[{_CLASS_CONTENT}\]"
_LETTER_OR_SPAN = r"\\?(.)(?:-\\?(.))?"
# A regular expression between slashes, unless it is a choice such as `/|\`. No text can be read in
# two ways here, or a pattern without its closing slash would take for ever.
_PATTERN = rf"/((?:\\.|{_CLASS}|(?!{_CLASS})[^/\\|]|(?<!/)\|)+)/(?=\s|,|$)(?!\s*\|)"


class _RangeEnd(NamedTuple):
    """One end of a range as it was written. A real is scaled by its own number of decimals."""

    bound: Expression
    decimals: int

    def scaled_to(self, decimals: int) -> Expression:
        if decimals == self.decimals:
            return self.bound
        factor = operators.number(10 ** (decimals - self.decimals))
        return operators.combine("*", self.bound, factor)._replace(text=self.bound.text)


def read_domain(scanner: Scanner, item: Item) -> Item:
    """Returns the item with the kind and the bounds that come next in the line."""
    place = scanner.next_place()
    if scanner.take(r"permutation\b(?!\s*\|)"):
        if not item.size or item.largest_size:
            raise item.place.error("a permutation needs a size", f"Write '{item.name}[n]: ...'.")
        return item._replace(kind=ItemKind.PERMUTATION, high=item.size, distinct=True)
    if scanner.take(r"brackets\s*(?=\{)"):
        brackets = item._replace(kind=ItemKind.WORD, options=("(", ")"), balanced=True)
        return _read_length(scanner, brackets)
    if scanner.take(r"\["):
        listing = scanner.expect(rf"({_CLASS_CONTENT})\]", "characters and ']'")[1]
        word = item._replace(kind=ItemKind.WORD, options=_letters_of_class(listing, place))
        return _read_length(scanner, word)
    if pattern := scanner.take(_PATTERN):
        return _with_pattern(item, pattern[1], place)
    if options := _read_choices(scanner):
        return item._replace(kind=ItemKind.CHOICE, options=options)
    return _read_ranges(scanner, item)


def check_satisfiable(item: Item, place: FormatPosition) -> None:
    """Raises UsageError if it is plain that no value can fit the item."""
    if item.kind is ItemKind.PERMUTATION:
        return
    is_word = item.kind is ItemKind.WORD
    if item.low.least > item.high.most or (is_word and item.high.most < 0):
        raise place.error(f"no value fits {item.text}", "Put the lower bound first.")
    if is_word and item.low.least > LONGEST_LIST:
        raise place.error("this length is absurdly large")
    if item.is_spaced and (item.size or item.options == (" ",)):
        raise place.error("a text with spaces is one value, and needs other characters too")
    if item.distinct and item.size and item.size.least > _most_distinct_values(item):
        raise place.error(f"{item.text} does not hold {item.size.text} distinct values")


def _most_distinct_values(item: Item) -> int:
    if item.kind is ItemKind.NUMBER:
        return item.high.most - item.low.least + 1
    if item.kind is ItemKind.CHOICE:
        return len(item.options)
    return LONGEST_LIST


def _with_pattern(item: Item, pattern: str, place: FormatPosition) -> Item:
    try:
        shortest, longest = patterns.lengths(pattern)
    except (re.error, OverflowError) as error:
        raise place.error(f"not a regular expression: {error}") from None
    low, high = operators.number(shortest), operators.number(longest)
    return item._replace(kind=ItemKind.WORD, pattern=pattern, low=low, high=high)


def _read_choices(scanner: Scanner) -> tuple[str, ...]:
    """Reads words such as `add|del`. Reads nothing if they are ranges, as in `0 | 5..9`."""
    start = scanner.column
    match = scanner.take(_WORDS_WITH_BARS)
    if match is None:
        return ()
    words = tuple(dict.fromkeys(word.strip() for word in match[0].split("|")))
    if any(re.search(_RANGE_OR_POWER, word) for word in words) or scanner.take(r"\.\."):
        scanner.column = start
        return ()
    return words


def _read_length(scanner: Scanner, item: Item) -> Item:
    """Reads a word's length, `{6}` or `{1..n}`. Without one, the word is a single letter."""
    if not scanner.take(r"\{"):
        return item
    low = scanner.expression()
    high = scanner.expression() if scanner.take(r"\.\.") else low
    scanner.expect(r"\}", "'}'", "Write a length as {6} or {1..n}.")
    return item._replace(low=low, high=high)


def _read_ranges(scanner: Scanner, item: Item) -> Item:
    """Reads one range of numbers or several, and any `decimals N` after them."""
    written = _read_range_ends(scanner)
    decimals = max(end.decimals for ends in written for end in ends)
    place = scanner.next_place()
    at_most = scanner.take(r"decimals\s+([0-9]{1,2})\b")
    if at_most:
        if int(at_most[1]) < decimals:
            raise place.error("the bounds have more decimals than that")
        decimals = int(at_most[1])
    ranges = tuple((low.scaled_to(decimals), high.scaled_to(decimals)) for low, high in written)
    return item._replace(
        low=operators.combine_all("min", [low for low, _ in ranges]),
        high=operators.combine_all("max", [high for _, high in ranges]),
        ranges=ranges if len(ranges) > 1 else (),
        decimals=decimals,
        exact=at_most is None,
    )


def _read_range_ends(scanner: Scanner) -> list[tuple[_RangeEnd, _RangeEnd]]:
    """Reads ranges with `|` between them. Among several, a single number is a range too."""
    ranges: list[tuple[_RangeEnd, _RangeEnd]] = []
    while not ranges or scanner.take(r"\|"):
        low = _read_end(scanner)
        if not ranges:
            scanner.expect(r"(?=\.\.|\|)", "'..'", "Write a range as 1..100.")
        high = _read_end(scanner) if scanner.take(r"\.\.") else low
        ranges.append((low, high))
    return ranges


def _read_end(scanner: Scanner) -> _RangeEnd:
    if real := scanner.take(_REAL):
        scaled = int(real["whole"] + real["fraction"])
        return _RangeEnd(operators.number(scaled, text=real[0]), len(real["fraction"]))
    return _RangeEnd(scanner.expression(), decimals=0)


def _letters_of_class(listing: str, place: FormatPosition) -> tuple[str, ...]:
    """Expands what stands between the brackets of a class: `a-c_` gives a, b, c and _."""
    if listing.startswith("^") or re.search(r"\\[A-Za-z]", listing):
        fix = "List the characters, as in [a-z0-9]; write \\^ for a ^ that comes first."
        raise place.error("a class has no negation and no shorthands", fix)
    if re.search(_RANGE_IN_BRACKETS, listing):
        fix = "Write a range of numbers as 1..100, without brackets, and of letters as [a-z]."
        raise place.error(f"[{listing}] looks like a range, but would be a list of characters", fix)
    letters: list[str] = []
    for first, last in re.findall(_LETTER_OR_SPAN, listing):
        last = last or first
        if last < first:
            raise place.error(f"{first}-{last} runs backwards")
        letters += map(chr, range(ord(first), ord(last) + 1))
    if not "".join(letters).isprintable():  # of all blanks, only the space is printable
        raise place.error("a word cannot hold control characters")
    return tuple(dict.fromkeys(letters))
