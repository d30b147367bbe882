"""The reader of HumanEval+ and MBPP+.

A row has only arguments. The answers come from its canonical solution, which is run in the sandbox.
The original inputs make the test `base`, and the added ones the test `plus`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from judge.datasets.mbpp_arguments import restored_arguments
from judge.datasets.reader import RowFields, RowProblem, program_text, require_texts
from judge.model.problem import RequiredFunction, Wrapping

_TEST_S = 60
_CALL_S = 1.0
_USUAL_TOLERANCE = 1e-6

# For these tasks EvalPlus accepts more than the canonical result. Each call is put inside a
# function of `programs/evalplus.py`, which gives all the accepted results one form.
_MBPP_ORACLES = {
    **dict.fromkeys(("similar_elements", "find_char_long", "common_in_nested_lists"), "as_set"),
    **dict.fromkeys(("extract_singly", "larg_nnum", "intersection_array"), "as_set"),
    **dict.fromkeys(("find_dissimilar", "Diff"), "as_set"),
    **dict.fromkeys(("check_str", "text_match_three", "text_starta_endb"), "is_found"),
    "are_equivalent": "anything",
}
_MBPP_ORACLES_WITH_ARGUMENTS = {
    "sum_div": "or_zero",
    "surface_Area": "or_by_height",
    "digit_distance_nums": "or_padded",
}
# Written out, their results would take up to 700 MB, or minutes for the digits.
_WITH_HUGE_RESULTS = (
    *("combinations_colors", "string_sequence", "tri", "make_a_pile"),
    *("starts_one_ends", "special_factorial"),
)


def read_evalplus(row: RowFields) -> RowProblem:
    require_texts(row, "prompt", "canonical_solution", "entry_point")
    name, task_id = row["entry_point"], str(row.get("task_id"))
    reference = row["prompt"] + row["canonical_solution"]
    tolerance = row.get("atol") or _USUAL_TOLERANCE
    is_mbpp = task_id.startswith("Mbpp/")
    call, prelude = _call_and_prelude(name, is_mbpp, reference, tolerance)

    def calls(inputs: Iterable[Any]) -> str:
        if is_mbpp:
            inputs = (
                restored_arguments(int(task_id.removeprefix("Mbpp/")), each) for each in inputs
            )
        return "".join(call(", ".join(map(repr, arguments))) + "\n" for arguments in inputs)

    tests = {kind: calls(row[f"{kind}_input"]) for kind in ("base", "plus")}
    spec: dict[str, object] = {
        "time_limit": _TEST_S,
        "memory_limit": "4GiB",
        "output_limit": "1GiB",
        "tolerance": {"absolute": tolerance, "relative": 1e-7, "exact_integers": True},
    }
    return RowProblem(
        {kind: (text, "") for kind, text in tests.items() if text},
        spec,
        Wrapping(prompt=row["prompt"], whole_if=rf"^def +{name} *\("),
        RequiredFunction(
            name, prelude=prelude, is_strict=True, may_be_method=False, call_limit_s=_CALL_S
        ),
        reference,
    )


def _call_and_prelude(
    name: str, is_mbpp: bool, reference: str, tolerance: float
) -> tuple[Callable[[str], str], str]:
    """Returns what writes a call from its arguments, and the code that such calls need."""
    oracles = program_text("evalplus.py")
    if is_mbpp and name in _MBPP_ORACLES:
        return lambda arguments: f"{_MBPP_ORACLES[name]}({name}({arguments}))", oracles
    if is_mbpp and name in _MBPP_ORACLES_WITH_ARGUMENTS:
        oracle = _MBPP_ORACLES_WITH_ARGUMENTS[name]
        prelude = f"{oracles}\nset_canonical({reference!r}, {name!r})\n"
        return lambda arguments: f"{oracle}({name}({arguments}), {arguments})", prelude
    if name in _WITH_HUGE_RESULTS:
        return lambda arguments: f"in_brief({name}({arguments}))", oracles
    if not is_mbpp and name == "find_zero":
        return lambda arguments: f"is_root({name}({arguments}), {arguments}, {tolerance})", oracles
    return lambda arguments: f"{name}({arguments})", 'inf, nan = float("inf"), float("nan")'
