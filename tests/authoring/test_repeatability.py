"""A generator that does not repeat its output for the same seed is named."""

import pytest

from tests.support import COUNTER, SUM

BY_SECOND = "import time; print(int(time.time()), 1)"
BY_ENTROPY = "import os; print(int.from_bytes(os.urandom(6), 'big'), 1)"


def with_generator(ws, spec, generator):
    return ws.problem(spec, solutions={"reference.py": SUM}, beside={"g.py": generator})


@pytest.mark.parametrize("generator", [BY_SECOND, BY_ENTROPY])
def test_generate_warns_each_time(ws, generator):
    with_generator(ws, "generate: {x: g.py}", generator)
    for _ in range(2):
        assert "g.py does not repeat" in ws.judge("generate").stderr


def test_a_seeded_generator_is_not_named(ws):
    with_generator(ws, "generate: {x: g.py}", COUNTER)
    assert "does not repeat" not in ws.judge("generate").stderr


@pytest.mark.parametrize("spec", ["generate: {x: g.py}", "generator: g.py"])
def test_it_is_a_finding_of_an_audit(ws, spec):
    [audit] = with_generator(ws, spec, BY_ENTROPY).json("audit", code=1)["problems"]
    assert "generator" in [finding["kind"] for finding in audit["findings"]]
