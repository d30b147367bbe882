"""Names a contest's problem as a contestant would: `1900a`, `abc300d`."""

import re

from judge.exchange.draft import safe_id

_PROBLEM_URLS = (
    # Codeforces: /contest/1900/problem/A, /gym/1900/problem/A or /problemset/problem/1900/A
    r"/(?:contest|gym|problemset/problem)/(?P<contest>\d+)/(?:problem/)?"
    r"(?P<letter>[A-Za-z]\d?)(?:[/?#]|$)",
    # AtCoder: /tasks/abc300_d
    r"/tasks/(?P<contest>[a-z]+\d+)_(?P<letter>[a-z]\d?)(?:[/?#]|$)",
)
_ATCODER_CONTEST = r"/contests/([a-z]+\d+)/"
_LABELLED_TITLE = re.compile(
    r"""
    (?: (?i:problem|task) [ ] )?
    (?P<label> [A-Z][0-9]? | Ex | [0-9]{1,2} (?=[.:][ ]) )  # A, B1, Ex or 12
    (?: [.:)][ ] | [ ][-–—][ ] )                            # as in "A. Sum" or "A - Sum"
    """,
    re.VERBOSE,
)
_LONGEST_ID = 20
_MOST_INITIALS = 12


def short_id(url: str, title: str, group: str) -> str:
    """Returns the contest and the letter or, for a problem without a letter, its title's start.

    `group` is the extension's name for the contest, as in "Codeforces - Round 900".
    """
    labelled = _LABELLED_TITLE.match(title)
    label = labelled["label"] if labelled else None
    from_url = _id_from_url(url, label)
    if from_url:
        return from_url.lower()
    if label:
        return _id_from_initials(group, label)
    return _id_from_title(title)


def _id_from_url(url: str, label: str | None) -> str | None:
    for pattern in _PROBLEM_URLS:
        problem = re.search(pattern, url)
        if not problem:
            continue
        # AtCoder lends a problem to a second contest under another letter.
        contest = re.search(_ATCODER_CONTEST, url)
        if contest and label:
            return contest[1] + label
        return problem["contest"] + problem["letter"]
    return None


def _id_from_initials(group: str, label: str) -> str:
    """Returns `r900a` for the problem A of "Codeforces - Round 900"."""
    site, _, contest = group.partition(" - ")
    words_and_numbers = re.findall(r"[^\W\d_]+|\d+", contest or site)
    initials = "".join(word if word.isdigit() else word[0] for word in words_and_numbers)
    initials = initials.lower()[:_MOST_INITIALS]
    if initials[-1:].isdigit() and not label.isdigit():  # the two cannot run into each other
        return safe_id(initials + label)
    return safe_id(f"{initials}-{label}")


def _id_from_title(title: str) -> str:
    """Returns as many whole words of the title as fit or, if not even one does, its start."""
    name = safe_id(title)
    if len(name) <= _LONGEST_ID:
        return name
    whole_words, _, _ = name[: _LONGEST_ID + 1].rpartition("-")
    return whole_words or name[:_LONGEST_ID]
