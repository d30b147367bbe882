"""Takes the code out of a chat model's answer."""

import re
import textwrap

# A fence ends its line, but for the name of a language and any attributes of the block. Models also
# put one straight after a sentence, or after the last line of code.
_FENCE = re.compile(
    r"(?m)(?:^(?P<indent>[ \t]*)|(?<![`~]))(?P<marks>`{3,9}|~{3,9})"
    r"[ \t]*(?P<language>[\w+#.-]+(?: \w+=\S+)*)?[ \t]*\r?$"
)
_LANGUAGE_ON_ITS_OWN_LINE = re.compile(r"\A\s*(python3?|cpp|c\+\+|java|javascript|rust|go)\r?\n")


def has_fence(text: str) -> bool:
    return "```" in text and _FENCE.search(text) is not None


def last_block(text: str) -> str:
    """Returns the last fenced block. A text without a fence is taken as code.

    A block may lack its closing fence, if the model was cut off. It may lack the opening one, if
    the prompt ended with that.
    """
    block = None
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence["marks"].startswith(opening["marks"]) and not fence["language"]:
            block = _inside(opening, text[: fence.start()])
            opening = None
    if opening and opening["language"]:
        return _inside(opening, text)
    if block is not None:
        return block
    if opening is None:
        return text
    before = text[: opening.start()]
    is_introduction = not before.strip() or before.rstrip().endswith((":", "."))
    return _inside(opening, text) if is_introduction else before


def _inside(opening: re.Match[str], text: str) -> str:
    code = text[opening.end() + 1 :]
    if not opening["language"]:
        code = _LANGUAGE_ON_ITS_OWN_LINE.sub("", code)
    return textwrap.dedent(code) if opening["indent"] else code  # as in an item of a list
