"""Parses what follows an item's colon: the values that it may take."""

import re

from judge.format.syntax import expression, patterns
from judge.format.syntax.expression import MOST_VALUES, Expression
from judge.format.syntax.scanner import Scanner
from judge.format.syntax.tree import Item, Place

_REAL = r"(-?)([0-9]{1,100})\.([0-9]{1,100})"
_NO_WORD = r"[\w)](?:\.{2,3}|…)[-\w(]|^-?[0-9]+(?:\^|\*10\^)[0-9]+$"
_RANGE_AS_CLASS = r"\w *(?:\.{2,3}|…) *-?\w|^-?[0-9]+(?:-[1-9][0-9]+|-10\^[0-9]+|,-?[0-9][0-9^]+)$"
_CLASS = r"\[(?:\\.|[^\]\\])+\]"
# No text can be read in two ways here, or a pattern without its closing slash would take for ever.
_PATTERN = rf"/((?:\\.|{_CLASS}|(?!{_CLASS})[^/\\|]|(?<!/)\|)+)/(?=\s|,|$)(?!\s*\|)"


def read_domain(scanner: Scanner, item: Item) -> Item:
    place = scanner.place
    if scanner.take(r"permutation\b(?!\s*\|)"):
        if not item.size or item.largest_size:
            raise item.place.error("a permutation needs a size", f"Write '{item.name}[n]: ...'.")
        return item._replace(kind="permutation", high=item.size, distinct=True)
    if scanner.take(r"brackets\s*(?=\{)"):
        return _with_length(scanner, item._replace(kind="word", options=("(", ")"), balanced=True))
    if scanner.take(r"\["):
        letters = _letters(scanner.need(r"((?:\\.|[^\]\\])+)\]", "characters and ']'")[1], place)
        return _with_length(scanner, item._replace(kind="word", options=letters))
    if pattern := scanner.take(_PATTERN):
        try:
            low, high = map(expression.number, patterns.lengths(pattern[1]))
        except (re.error, OverflowError) as error:
            raise place.error(f"not a regular expression: {error}") from None
        return item._replace(kind="word", pattern=pattern[1], low=low, high=high)
    start = scanner.position
    if words := scanner.take(r"[^\s,|]+(?:\s*\|\s*[^\s,|]+)+"):
        options = tuple(dict.fromkeys(word.strip() for word in words[0].split("|")))
        if not (any(map(re.compile(_NO_WORD).search, options)) or scanner.take(r"\.\.")):
            return item._replace(kind="choice", options=options)
    scanner.position = start
    return _with_ranges(scanner, item)


def _with_length(scanner: Scanner, item: Item) -> Item:
    if not scanner.take(r"\{"):
        return item
    low = scanner.expression()
    high = scanner.expression() if scanner.take(r"\.\.") else low
    scanner.need(r"\}", "'}'", "Write a length as {6} or {1..n}.")
    return item._replace(low=low, high=high)


def _with_ranges(scanner: Scanner, item: Item) -> Item:
    ends: list[tuple[Expression, int]] = []
    while not ends or scanner.take(r"\|"):
        ends.append(_bound(scanner))
        if len(ends) == 1 and not scanner.take(r"(?=\|)"):
            scanner.need(r"(?=\.\.)", "'..'", "Write a range as 1..100.")
        ends.append(_bound(scanner) if scanner.take(r"\.\.") else ends[-1])
    decimals = max(each for _, each in ends)
    place = scanner.place
    if at_most := scanner.take(r"decimals\s+([0-9]{1,2})\b"):
        if int(at_most[1]) < decimals:
            raise place.error("the bounds have more decimals than that")
        decimals = int(at_most[1])
    scaled = [end if own == decimals else _scaled(end, decimals - own) for end, own in ends]
    lows, highs = scaled[::2], scaled[1::2]
    item = item._replace(low=lows[0], high=highs[0], decimals=decimals, exact=not at_most)
    if len(lows) == 1:
        return item
    low, high = _extreme("min", lows), _extreme("max", highs)
    return item._replace(low=low, high=high, ranges=tuple(zip(lows, highs, strict=True)))


def _extreme(function: str, ends: list[Expression]) -> Expression:
    """Returns the `min` or `max` of the ends as a balanced tree, which stays shallow."""
    if len(ends) == 1:
        return ends[0]
    middle = len(ends) // 2
    left, right = _extreme(function, ends[:middle]), _extreme(function, ends[middle:])
    return expression.combine(function, left, right)


def _scaled(end: Expression, shift: int) -> Expression:
    return expression.combine("*", end, expression.number(10**shift))._replace(text=end.text)


def _bound(scanner: Scanner) -> tuple[Expression, int]:
    if real := scanner.take(_REAL):
        return expression.number(int("".join(real.groups())), real[0]), len(real[3])
    return scanner.expression(), 0


def _letters(listing: str, place: Place) -> tuple[str, ...]:
    if listing.startswith("^") or re.search(r"\\[A-Za-z]", listing):
        fix = "List the characters, as in [a-z0-9]; write \\^ for a ^ that comes first."
        raise place.error("a class has no negation and no shorthands", fix)
    if re.search(_RANGE_AS_CLASS, listing):
        fix = "Write a range of numbers as 1..100, without brackets, and of letters as [a-z]."
        raise place.error(f"[{listing}] looks like a range, but would be a list of characters", fix)
    letters: list[str] = []
    for first, last in re.findall(r"\\?(.)(?:-\\?(.))?", listing):
        if last and last < first:
            raise place.error(f"{first}-{last} runs backwards")
        letters += map(chr, range(ord(first), ord(last or first) + 1))
    if not all(
        letter.isprintable() and (letter == " " or not letter.isspace()) for letter in letters
    ):
        raise place.error("a word cannot hold control characters")
    return tuple(dict.fromkeys(letters))


def check_satisfiable(item: Item, place: Place) -> None:
    if item.kind == "permutation":
        return
    if item.low.least > item.high.most or (item.kind == "word" and item.high.most < 0):
        raise place.error(f"no value fits {item.text}", "Put the lower bound first.")
    if item.kind == "word" and item.low.least > MOST_VALUES:
        raise place.error("this length is absurdly large")
    if item.is_spaced and (item.size or item.options == (" ",)):
        raise place.error("a text with spaces is one value, and needs other characters too")
    room = {"number": item.high.most - item.low.least + 1, "choice": len(item.options)}
    if item.distinct and item.size and item.size.least > room.get(item.kind, MOST_VALUES):
        raise place.error(f"{item.text} does not hold {item.size.text} distinct values")
