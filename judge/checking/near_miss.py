"""Tells when a wrong output differs from its answer in one harmless-looking way only."""

import re

from judge.checking.compare import compare
from judge.checking.numbers import is_close
from judge.model.checking import Comparison, Tolerance
from judge.model.text import shorten

NO_BREAK_SPACE = "\xa0".encode()
ACCEPT_PROMPTS = "print only the answer, unless the problem has 'compare: numbers'"

_USUAL = Tolerance(1e-6, 1e-6)
_PROMPT_WORDS = rb"(?i)\b(enter|input|type|insert|press|please)\b"


def near_miss(answer: bytes, output: bytes, comparison: Comparison) -> str:
    """Returns one line on the only way in which the two differ; nothing if there are others."""

    def equal(left: bytes, right: bytes, how: Comparison) -> bool:
        return not compare(lambda: iter([left]), lambda: iter([right]), how)

    if comparison.mode == "json":
        return ""
    if not comparison.ignore_case and equal(answer, output, comparison._replace(ignore_case=True)):
        return "only the letter case differs; if any will do, give --ignore-case"
    if NO_BREAK_SPACE in answer or NO_BREAK_SPACE in output:
        left, right = (text.replace(NO_BREAK_SPACE, b" ") for text in (answer, output))
        if equal(left, right, comparison):
            side = "answer" if NO_BREAK_SPACE in answer else "output"
            return f"only no-break spaces differ: the {side} has them, as text from a web page does"
    wanted, given = answer.split(), output.split()
    if wanted == given:
        return "only spaces and line ends differ; --compare tokens ignores them"
    return _decimals(wanted, given, comparison) or _prompt(wanted, output, comparison)


def _decimals(wanted: list[bytes], given: list[bytes], comparison: Comparison) -> str:
    if len(wanted) != len(given):
        return ""
    places = 6
    for ours, theirs in zip(wanted, given, strict=True):
        if ours == theirs or (b"." in ours + theirs and is_close(ours, theirs, _USUAL)):
            continue
        fewer, more = sorted(len(number.partition(b".")[2]) for number in (ours, theirs))
        if not (0 < fewer < more and is_close(ours, theirs, Tolerance(0.5 * 10**-fewer))):
            return ""
        places = min(places, fewer)
    if comparison.tolerance:
        return "only the last decimals differ, but by more than the tolerance"
    return f"only the decimals differ; if an error is allowed, give --tolerance 1e-{places}"


def _prompt(wanted: list[bytes], output: bytes, comparison: Comparison) -> str:
    """Returns a hint if the answer is all there, among words that ask for something."""
    missing, extra = list(wanted), []
    if wanted and re.fullmatch(rb"[-0-9.]+", wanted[0]):  # a prompt may end in a letter
        output = re.sub(rb"(?<=[a-zA-Z\x80-\xff])(?=-?[0-9]+\b(?![:?>]))", b" ", output)
    if not re.search(rb"[:?>]", b"".join(wanted)):
        output = re.sub(rb"[:?>]+", rb"\g<0> ", output)
    for word in reversed(output.split()):
        if missing and word == missing[-1]:
            missing.pop()
        else:
            extra.append(word)
    text = b" ".join(reversed(extra))
    asks = re.search(rb"[:?>]( |$)", text) and not re.search(rb"[0-9](?![:?>])", text)
    if missing or not wanted or not (asks or re.search(_PROMPT_WORDS, text)):
        return ""
    shown = shorten(text, 40)
    advice = "a number in it counts as output" if comparison.mode == "numbers" else ACCEPT_PROMPTS
    return f'the answer is there, but so is a prompt or a label, "{shown}"; {advice}'
