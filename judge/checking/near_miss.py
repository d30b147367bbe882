"""Recognises a wrong output that differs from its answer in only one harmless-looking way.

Such an output is still wrong, but its author is better helped by "only the letter case differs"
than by the first token that differs.
"""

import operator
import re
from itertools import takewhile

from judge.checking.compare import compare
from judge.checking.extraction import extracted_pair
from judge.checking.numbers import is_close
from judge.model.checking import Comparison, Tolerance
from judge.model.hints import Hint, HintKind
from judge.model.text import shorten

NO_BREAK_SPACE = "\xa0".encode()
ACCEPT_PROMPTS = "print only the answer, unless the problem has 'extract:'"

_USUAL_DECIMALS = 6
_USUAL_TOLERANCE = Tolerance(1e-6, 1e-6)
_PROMPT_WORDS = rb"(?i)\b(enter|input|type|insert|press|please)\b"
_PROMPT_MARKS = rb"[:?>]+"
# The gap in `sum12`, but not that in `num1:`, where the digit is part of a label.
_BETWEEN_LETTER_AND_NUMBER = rb"(?<=[a-zA-Z\x80-\xff])(?=-?[0-9]+\b(?![:?>]))"
# Words up to a colon or a question mark, but not up to the colon of `12:30`.
_PROMPT = rb"(?m)(?:^|(?<=[:?>]))[^\n:?>]{0,200}[a-zA-Z\x80-\xff][^\n:?>]{0,20}(?<![0-9]{2})[:?>]+"
_WORD_OR_NUMBER = rb"[a-z\x80-\xff]+|-?[0-9]+(?:\.[0-9]+)?"
_LONGEST_WORDY_TEXT = 20_000
_FEWEST_WORDS_OF_A_SENTENCE = 2
_SHORTEST_MISSPELT_WORD = 4


def near_miss(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    """Returns a hint about the only way in which a wrong output differs from its answer."""
    if comparison.mode == "json":
        return None
    rules = [_letter_case, _no_break_spaces, _spacing]
    if comparison.extract:
        rules += [_spacing_of_matches, _decimals_of_matches]
    else:
        rules += [_decimals, _prompt, _other_prompt, _spelling]
    for rule in rules:
        hint = rule(answer, output, comparison)
        if hint:
            return hint
    return None


def _is_accepted(answer: bytes, output: bytes, comparison: Comparison) -> bool:
    return compare(lambda: iter([answer]), lambda: iter([output]), comparison) is None


def _letter_case(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    if comparison.ignore_case:
        return None
    if not _is_accepted(answer, output, comparison._replace(ignore_case=True)):
        return None
    text = "only the letter case differs; if any will do, give --ignore-case"
    return Hint(HintKind.LETTER_CASE, text)


def _no_break_spaces(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    if NO_BREAK_SPACE not in answer and NO_BREAK_SPACE not in output:
        return None
    plain_answer = answer.replace(NO_BREAK_SPACE, b" ")
    plain_output = output.replace(NO_BREAK_SPACE, b" ")
    if not _is_accepted(plain_answer, plain_output, comparison):
        return None
    side = "answer" if NO_BREAK_SPACE in answer else "output"
    text = f"only no-break spaces differ: the {side} has them, as text from a web page does"
    return Hint(HintKind.NO_BREAK_SPACES, text)


def _spacing(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    if answer.split() != output.split():
        return None
    return Hint(HintKind.SPACING, "only spaces and line ends differ; --compare tokens ignores them")


def _spacing_of_matches(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    single_spaced = re.sub(rb"[ \t]+", b" ", output)
    if not _is_accepted(answer, single_spaced, comparison._replace(ignore_case=True)):
        return None
    return Hint(HintKind.SPACING, "only spaces differ; 'extract:' could allow them with \\s+")


def _decimals_of_matches(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    return _decimals(*extracted_pair(answer, output, comparison), comparison)


def _decimals(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    expected_tokens, actual_tokens = answer.split(), output.split()
    if len(expected_tokens) != len(actual_tokens):
        return None
    fewest_decimals = _USUAL_DECIMALS
    for expected, actual in zip(expected_tokens, actual_tokens, strict=True):
        if expected != actual:
            decimals = _decimals_in_agreement(expected, actual)
            if decimals is None:
                return None
            fewest_decimals = min(fewest_decimals, decimals)
    if comparison.tolerance:
        text = "only the last decimals differ, but by more than the tolerance"
    else:
        option = f"--tolerance 1e-{fewest_decimals}"
        text = f"only the decimals differ; if an error is allowed, give {option}"
    return Hint(HintKind.DECIMALS, text)


def _decimals_in_agreement(expected: bytes, actual: bytes) -> int | None:
    """Returns to how many decimals two reals agree, if they are close, or equal once rounded."""
    if b"." in expected + actual and is_close(expected, actual, _USUAL_TOLERANCE):
        return _USUAL_DECIMALS
    counts = [len(number.partition(b".")[2]) for number in (expected, actual)]
    fewer = min(counts)
    if 0 < fewer < max(counts) and is_close(expected, actual, Tolerance(0.5 * 10**-fewer)):
        return fewer
    return None


def _prompt(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    """Recognises an output that holds the whole answer among words that ask for input."""
    expected_tokens = answer.split()
    if not expected_tokens:
        return None
    extra = _words_besides(expected_tokens, _with_prompts_set_apart(output, answer))
    if extra is None or not _looks_like_a_prompt(extra):
        return None
    advice = "a number in it counts as output" if comparison.mode == "numbers" else ACCEPT_PROMPTS
    text = f'the answer is there, but so is a prompt or a label, "{shorten(extra, 40)}"; {advice}'
    return Hint(HintKind.PROMPT, text)


def _other_prompt(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    """Recognises an answer that holds a prompt, and an output that has another one, or none."""
    if max(len(answer), len(output)) > _LONGEST_WORDY_TEXT:
        return None
    rest_of_answer, prompts = re.subn(_PROMPT, b" ", answer)
    expected = rest_of_answer.split()
    if not prompts or not expected:
        return None
    actual = re.sub(_PROMPT, b" ", output).split()
    before = b"".join(actual[: -len(expected)])  # a prompt that ends in no mark
    if actual[-len(expected) :] != expected or re.search(rb"[0-9]", before):
        return None
    return Hint(HintKind.PROMPT, "only a prompt or a label differs; 'extract:' can leave those out")


def _spelling(answer: bytes, output: bytes, comparison: Comparison) -> Hint | None:
    """Recognises a sentence with the right numbers, whose words are off by a letter or so."""
    if max(len(answer), len(output)) > _LONGEST_WORDY_TEXT:
        return None
    expected, actual = (re.findall(_WORD_OR_NUMBER, text.lower()) for text in (answer, output))
    words = [word for word in expected if len(word) > 2 and word[:1].isalpha()]
    if len(words) < _FEWEST_WORDS_OF_A_SENTENCE or not re.search(rb"[a-z] [a-z]", answer):
        return None
    if len(expected) != len(actual) or not all(map(_is_nearly_same_word, expected, actual)):
        return None
    return Hint(HintKind.SPELLING, "only spelling or punctuation differs")


def _is_nearly_same_word(expected: bytes, actual: bytes) -> bool:
    if expected == actual:
        return True
    if re.search(rb"[0-9]", expected) or len(expected) < _SHORTEST_MISSPELT_WORD:
        return False
    # What is left between the common start and end may be one letter, or two that are swapped.
    for _ in range(2):
        common = sum(takewhile(bool, map(operator.eq, expected, actual)))
        expected, actual = expected[common:][::-1], actual[common:][::-1]
    return max(len(expected), len(actual)) == 1 or (len(expected) == 2 and expected == actual[::-1])


def _with_prompts_set_apart(output: bytes, answer: bytes) -> bytes:
    """Puts a space after each prompt, which a program prints without a line end: `Sum:3`."""
    if re.fullmatch(rb"[-0-9.]+", answer.split(None, 1)[0]):
        output = re.sub(_BETWEEN_LETTER_AND_NUMBER, b" ", output)
    if not re.search(_PROMPT_MARKS, answer):
        output = re.sub(_PROMPT_MARKS, rb"\g<0> ", output)
    return output


def _words_besides(expected_tokens: list[bytes], output: bytes) -> bytes | None:
    """Returns the output without the expected tokens, or None unless it has them all in order."""
    missing = list(expected_tokens)
    extra = []
    for word in reversed(output.split()):  # from the end, because prompts come first
        if missing and word == missing[-1]:
            missing.pop()
        else:
            extra.append(word)
    if missing:
        return None
    return b" ".join(reversed(extra))


def _looks_like_a_prompt(text: bytes) -> bool:
    if re.search(_PROMPT_WORDS, text):
        return True
    has_label = re.search(rb"[:?>]( |$)", text) is not None
    has_values = re.search(rb"[0-9](?![:?>])", text) is not None  # as debugging output has
    return has_label and not has_values
