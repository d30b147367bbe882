"""Takes the code out of a chat model's answer."""

import re
import textwrap

_FENCE = re.compile(r"(?m)^([ \t]*)(`{3,}|~{3,})[ \t]*([\w+#.-]*)[ \t]*\r?$")


def has_fence(text: str) -> bool:
    return _FENCE.search(text) is not None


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
        elif fence[2].startswith(opening[2]) and not fence[3]:
            block = _inside(opening, text[: fence.start()])
            opening = None
    if opening and opening[3]:
        return _inside(opening, text)
    if opening and block is None:
        inside = _inside(opening, text)
        return inside if inside.strip() else text[: opening.start()]
    return text if block is None else block


def _inside(opening: re.Match[str], text: str) -> str:
    code = text[opening.end() + 1 :]
    return textwrap.dedent(code) if opening[1] else code  # as in an item of a list
