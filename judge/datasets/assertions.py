"""The readers of HumanEval and MBPP, whose tests are Python assertions."""

import re

from judge.datasets.reader import (
    ASSERTIONS_HOLD,
    MEMORY_LIMIT,
    RowFields,
    RowProblem,
    require_texts,
)
from judge.model.problem import RequiredFunction, Wrapping

_HUMAN_EVAL_S = 3
_MBPP_S = 10
_PLUS_TESTS_S = 60
_SIGN_OF_PLUS_TESTS = "def assertion(out, exp, atol)"
"""EvalPlus also publishes its tests in the shape of the original sets, as one long assertion."""


def asserted_function(*names: str, prelude: str = "") -> RequiredFunction:
    return RequiredFunction(
        names[0], prelude=prelude, is_strict=True, may_be_method=False, asserted=names
    )


def read_human_eval(row: RowFields) -> RowProblem:
    require_texts(row, "prompt", "test", "entry_point")
    name, tests = row["entry_point"], row["test"]
    if not re.search(r"(?m)^def check\b", tests):
        raise ValueError("its test defines no function check, as HumanEval's do")
    seconds = _PLUS_TESTS_S if _SIGN_OF_PLUS_TESTS in tests else _HUMAN_EVAL_S
    return RowProblem(
        [(f"{tests}\ncheck({name})\n", ASSERTIONS_HOLD)],
        {"time_limit": seconds, "memory_limit": MEMORY_LIMIT},
        Wrapping(prompt=row["prompt"]),
        asserted_function(name),
    )


def read_mbpp(row: RowFields) -> RowProblem:
    """Reads a row of the full or the sanitized set. Each assertion is one test."""
    assertions = list(row["test_list"])
    names = _functions_under_test(row.get("code") or "", "\n".join(assertions))
    seconds = _MBPP_S
    if row.get("test"):
        assertions.append(row["test"])
        seconds = _PLUS_TESTS_S
    setup = row.get("test_setup_code") or ""  # it may use the sample's classes, so it comes after
    warning = ""
    if row.get("challenge_test_list"):
        warning = "MBPP's challenge_test_list is not run, as in the published scores"
    return RowProblem(
        [(f"{setup}\n{assertion}\n", ASSERTIONS_HOLD) for assertion in assertions],
        {"time_limit": seconds, "memory_limit": MEMORY_LIMIT},
        function=asserted_function(*names, prelude="\n".join(row.get("test_imports") or ())),
        warning=warning,
    )


def _functions_under_test(reference: str, assertions: str) -> list[str]:
    """Returns the reference's functions that the assertions call. MBPP does not name them."""
    defined = set(re.findall(r"(?m)^def +(\w+)", reference))
    called = dict.fromkeys(re.findall(r"(?<![\w.])(\w+) *\(", assertions))
    names = [name for name in called if name in defined]
    if not names:
        raise ValueError("its assertions call no function that its code defines")
    return names
