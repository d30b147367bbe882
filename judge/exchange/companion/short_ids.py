"""Names a contest's problem as a contestant would: `1900a`, `abc300d`."""

import re

from judge.exchange.draft import safe_id

_ADDRESSES = (
    r"/(?:contest|gym|problemset/problem)/(\d+)/(?:problem/)?([A-Za-z]\d?)(?:[/?#]|$)",
    r"/tasks/([a-z]+\d+)_([a-z]\d?)(?:[/?#]|$)",
)
_LETTER = r"(?:(?i:problem|task) )?([A-Z][0-9]?|Ex|[0-9]{1,2}(?=[.:] ))(?:[.:)] | [-–—] )"
_LONGEST = 20


def short_id(url: str, title: str, group: str) -> str:
    """Returns the contest and the letter or, for a problem without a letter, its title's start."""
    letter = re.match(_LETTER, title)
    for pattern in _ADDRESSES:
        if found := re.search(pattern, url):
            # AtCoder lends a problem to a second contest under another letter.
            contest = re.search(r"/contests/([a-z]+\d+)/", url)
            return (contest[1] + letter[1] if contest and letter else found[1] + found[2]).lower()
    if not letter:
        name = safe_id(title)
        return (
            name
            if len(name) <= _LONGEST
            else name[: _LONGEST + 1].rpartition("-")[0] or name[:_LONGEST]
        )
    site, _, contest_name = group.partition(" - ")
    words = re.findall(r"[^\W\d_]+|\d+", contest_name or site)
    initials = "".join(word if word.isdigit() else word[0] for word in words).lower()[:12]
    # A separator is needed only where the letter would run into what stands before it.
    joint = "" if initials[-1:].isdigit() and not letter[1].isdigit() else "-"
    return safe_id(initials + joint + letter[1])
