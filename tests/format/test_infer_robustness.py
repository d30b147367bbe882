"""Drafting copes with nested, awkward and large inputs."""

import random

import pytest

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.infer import reader
from judge.format.infer.clues import Clues
from judge.format.infer.draft import drafts, narrow_draft
from judge.format.validate.validator import validate
from tests.format.test_format import complaint, parsed
from tests.format.test_infer import drafted


def as_input(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def case_with_a_tree(chance, n, q):
    edges = [(chance.randint(1, v - 1), v) for v in range(2, n + 1)]
    queries = [(chance.randint(1, n), chance.randint(1, n)) for _ in range(q)]
    return [(n, q), *edges, chance.sample(range(1, n + 1), n), *queries]


@pytest.mark.parametrize(
    "sample",
    [
        "3|4 2|1 2|2 3|2 4|3 1 4 2|1 3|2 4|2 1|1 2|2 1|1 2|"
        "6 3|1 2|1 3|3 4|3 5|5 6|6 2 4 1 3 5|1 6|2 2|3 5",
        "2|4|1 2|2 3|2 4|3 1 4 2|2|1 3|2 4|5|1 2|1 3|3 4|3 5|2 4 1 3 5|3|1 5|2 2|3 5",
    ],
)
def test_cases_that_each_hold_a_tree_a_permutation_and_queries(sample):
    lines = drafted(sample)[0].splitlines()
    assert lines[1] == "repeat t:" and lines[3].startswith("  tree n")
    assert lines[4] == "  a[n]: permutation" and lines[-2].startswith("  repeat m")


def test_the_first_case_may_be_a_tree_without_edges():
    assert drafted("3|1|4|2 1|2 3|2 4|5|1 2|1 3|3 4|3 5")[0].endswith("  n: 1..5\n  tree n")


def test_a_kind_of_query_may_first_appear_in_a_later_case():
    draft = drafted("2|3|add 50|add 70|add 60|4|pop|add 90|pop|add 80")[0]
    assert draft.endswith('one of:\n      "add", x: 50..90\n      "pop"')


def test_a_column_of_integers_stays_one_beside_a_column_of_reals():
    for draft in drafted("5 3|1 2 0.5|4 5 0.75|2 3 0.15", "3 3|3 1 0.45|1 2 0.9|2 3 0.35"):
        assert complaint(draft, b"3 3\n1.5 2.5 0.5\n1 2 0.5\n2 3 0.5\n")


@pytest.mark.parametrize(
    ("words", "allowed", "refused"),
    [
        ("9:05 12:30 7:45", "17:35", ":1:2"),
        ("Alice Bob Carol", "Bolo", "lBo"),
        ("A1 C12 B7", "B15", "1A"),
        ("1/2 13/40 7/9", "1/9", "//"),
        ("? 15 7 ? 120", "19", "1?"),
        ("-1000000000000000000 5 7", "-12", "1-"),
        ("123456789012345678901234 923456789012345678901", "1" * 22, "0" * 22),
    ],
)
def test_words_keep_their_shape(words, allowed, refused):
    found = drafted(*words.split())
    assert not complaint(found[-1], allowed.encode())
    assert all(complaint(draft, refused.encode()) for draft in found)


@pytest.mark.parametrize("seed", range(12))
def test_ragged_lines_give_drafts_that_work_or_none(seed):
    chance = random.Random(seed)
    pool = chance.sample(["0", "1", "1", "2", "2", "3", "-0", "1.5", "a-1", "Ab", "/", "\\"], 4)
    rows = [chance.choices(pool, k=chance.randint(1, 3)) for _ in range(chance.randint(2, 9))]
    for draft in map(parsed, drafts([as_input(rows)], Clues())):
        validate(draft, as_input(rows))
        validate(draft, draft.render(generate(draft, seed, Wish(4))))


def large_input(kind):
    chance = random.Random(1)
    n = 8000
    if kind == "array":
        return as_input([[2 * n], [chance.randint(1, 10**6) for _ in range(2 * n)]])
    if kind == "grid":
        return as_input([[900, 700], *(["".join(chance.choices(".#", k=700))] for _ in range(900))])
    if kind == "tree":
        return as_input(case_with_a_tree(chance, n, n // 2))
    if kind == "ragged":
        return as_input([1] * chance.randint(1, 3) for _ in range(n))
    cases = [
        case_with_a_tree(chance, chance.randint(3, 9), chance.randint(1, 5)) for _ in range(900)
    ]
    return as_input([[len(cases)], *(row for case in cases for row in case)])


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        ("array", "a[n]: 1..1000000"),
        ("grid", "s: [#.]{m}"),
        ("tree", "tree n where u < v\na[n]: permutation"),
        ("cases", "  tree n where u < v\n  a[n]: permutation"),
        ("ragged", "a[1..3]: 1..1"),
    ],
)
def test_a_large_input_is_skimmed(monkeypatch, kind, part):
    blocks_read = []
    read_block = reader.ShapeReader.read_block

    def counted_read(*arguments):
        blocks_read.append(None)
        return read_block(*arguments)

    monkeypatch.setattr(reader.ShapeReader, "read_block", counted_read)
    data = large_input(kind)
    draft = narrow_draft([data], Clues())
    assert part in draft.text and draft.checked_inputs == 0
    assert draft.is_shapeless == (kind == "ragged")
    assert len(blocks_read) < 200_000
    validate(parsed(draft.text), data)


def test_a_large_input_raises_the_bounds_that_small_ones_give():
    draft = narrow_draft([b"2\n5 5\n", large_input("array")], Clues())
    assert draft == ("n: 2..16000\na[n]: 1..1000000", 1, False)


def test_infer_says_what_it_has_not_read_or_understood(ws):
    ws.files(".", {"a.py": "print(0)", "a-1.in": large_input("ragged").decode(), "a-1.out": "0"})
    warnings = ws.judge("infer", "a.py").stderr
    assert "no structure was found" in warnings and "1 test may break this format" in warnings
