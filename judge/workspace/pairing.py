"""Pairs test files whose names follow no fixed pattern, by the words in them."""

import re
from collections.abc import Iterable, Iterator

_INPUT = "inputs|input|stdin|inp|in"
_ANSWER = (
    "outputs|output|stdout|out|answers|answer|ans|expected|expect|exp|correct|result|res|sol|ok"
)
# A word stands between signs or digits, or starts the name, as in `inputA.txt`.
_ROLE = (
    rf"(?i:(?<![a-z])(?:({_INPUT})|{_ANSWER}))(?![a-z])"
    rf"|(?<=[a-z])(?:(Input|In)|Output|Out|Answer|Ans)(?![a-z])"
    r"|(?i:(?<![^/])(?:(input)|output))"
)
_DATA = rf"(?i)(?:^|/)[^./]*$|\.(?:txt|dat|data|[0-9]+|{_INPUT}|{_ANSWER})$"


def pair_by_words(paths: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Yields a test's name, input and answer wherever two paths differ only in their role."""
    groups: dict[str, list[tuple[str, str, str]]] = {}
    for path in paths:
        if re.search(_DATA, path):
            stem = re.sub(r"(?i)\.(txt|dat|data)$", "", path)
            roles = [
                "input" if any(each.groups()) else "answer" for each in re.finditer(_ROLE, stem)
            ]
            parts = (part.strip(" ._-") for part in re.sub(_ROLE, "", stem).split("/"))
            name = re.sub(r"([ ._-])[ ._-]+", r"\1", "/".join(filter(None, parts))) or "test"
            key = re.sub(r"[ ._-]", "", name.casefold())
            groups.setdefault(key, []).append((roles[-1] if roles else "", name, path))
    for key, files in groups.items():
        inputs, answers, plain = (
            [(name, path) for role, name, path in files if role == wanted]
            for wanted in ("input", "answer", "")
        )
        # `3.txt` beside `3.ans` is an input, but `a.txt` or `notes2.txt` may be anything.
        numbered = re.search("[0-9]", last := key.rpartition("/")[2])
        by_extension = any(not path.lower().endswith(".txt") for _, path in answers)
        if numbered and (by_extension or re.match("(test|case|sample|example|data|t)?[0-9]", last)):
            inputs = inputs or plain
        if len(inputs) == len(answers) == 1:
            yield *inputs[0], answers[0][1]
