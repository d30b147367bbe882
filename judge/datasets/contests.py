"""The readers of the sets that come from programming contests, and of the user's own rows."""

import base64
import contextlib
import json
import pickletools
import zlib
from collections.abc import Mapping
from itertools import islice
from typing import Any

from judge.datasets.nesting import load_json
from judge.datasets.reader import MEMORY_LIMIT, RowFields, RowProblem, TestTexts, program_text
from judge.model.problem import RequiredFunction, Wrapping
from judge.model.programs import Source

_USUAL_NAMES = Wrapping(has_usual_names=True)
_EITHER_STREAMS_OR_FILES = {"input": "input.txt", "output": "output.txt", "streams_too": True}
_MOST_UNPACKED_BYTES = 2 << 30
_PICKLE_BOOKKEEPING = {"PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP"}
"""The pickle opcodes that make no value."""


def _parsed(value: Any) -> Any:
    """Parses a field that may be JSON inside a string, or may have been parsed already."""
    return load_json(value) if isinstance(value, str) else value


def _zip_tests(inputs: Any, outputs: Any) -> list[tuple[Any, Any]]:
    if len(inputs) != len(outputs):
        raise ValueError(f"its inputs number {len(inputs)}, but its outputs {len(outputs)}")
    return list(zip(inputs, outputs, strict=True))


def _test_texts(tests: Any) -> TestTexts:
    """Reads a list of tests, or the parallel lists into which Hugging Face turns one."""
    if isinstance(tests, Mapping):
        return _zip_tests(tests["input"], tests["output"])
    return [(test["input"], test.get("output")) for test in tests or ()]


def _json_lines(text: str) -> list[str]:
    # Not `splitlines`, which also splits at characters that a JSON string may hold, such as U+2028.
    return [line for line in text.split("\n") if line.strip()]


def _function_problem(
    name: str, calls: list[tuple[str, str]], spec: RowFields, *, has_number_keys: bool = False
) -> RowProblem:
    """Makes a problem whose samples define a function.

    Each call is a JSON list of arguments, and the results that are right, as JSON, one to a line.
    """
    # What cannot be read must be refused here, or every sample would be blamed for it.
    for arguments, results in calls:
        if not isinstance(load_json(arguments), list):
            raise ValueError("an input of its function is no list of arguments")
        for result in _json_lines(results):
            load_json(result)
    function = RequiredFunction(name, is_strict=True, has_number_keys=has_number_keys)
    return RowProblem(list(calls), dict(spec), _USUAL_NAMES, function)


def read_apps(row: RowFields) -> RowProblem:
    """Reads a row of APPS or of TACO, which has the same fields."""
    content = _parsed(row["input_output"] or "{}")
    cases = _zip_tests(content.get("inputs", ()), content.get("outputs", ()))
    tolerance = {"absolute": 1e-8, "relative": 1e-5, "exact_integers": True}
    spec = {"time_limit": 4, "memory_limit": MEMORY_LIMIT, "tolerance": tolerance}
    if content.get("fn_name"):
        calls = [(json.dumps(arguments), _apps_results(result)) for arguments, result in cases]
        return _function_problem(content["fn_name"], calls, spec, has_number_keys=True)

    if "skill_types" in row:  # TACO, whose harness also tries a program with these files
        spec["io"] = _EITHER_STREAMS_OR_FILES
    tests: TestTexts = [(_apps_text(data), _apps_text(answer)) for data, answer in cases]
    return RowProblem(tests, spec, _USUAL_NAMES._replace(may_return=True))


def _apps_results(result: object) -> str:
    """Returns the right results of a call. APPS may have wrapped the real one in a list of one."""
    if isinstance(result, list) and len(result) == 1:
        return f"{json.dumps(result)}\n{json.dumps(result[0])}"
    return json.dumps(result)


def _apps_text(value: object) -> str:
    """Returns an input or an answer, which APPS stores as a text or as a list of lines."""
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    return text.removesuffix("\n") + "\n"


def read_code_contests(row: RowFields) -> RowProblem:
    tests: TestTexts = []
    for field in ("public_tests", "private_tests", "generated_tests"):
        tests += _test_texts(row.get(field))
    duration = row.get("time_limit") or {}
    seconds = int(duration.get("seconds") or 0) + (duration.get("nanos") or 0) / 1e9
    mebibytes = int(row.get("memory_limit_bytes") or 0) >> 20
    spec: dict[str, object] = {
        "time_limit": seconds or 10,
        "memory_limit": f"{mebibytes}MiB" if mebibytes else MEMORY_LIMIT,
        "ignore_case": True,
        "tolerance": {"absolute": 1e-5},
    }
    files = {"input": row.get("input_file") or None, "output": row.get("output_file") or None}
    if any(files.values()):
        spec["io"] = {**files, "streams_too": True}
    return RowProblem(tests, spec)


def read_live_code_bench(row: RowFields) -> RowProblem:
    public = _parsed(row["public_test_cases"])
    private = row.get("private_test_cases") or "[]"
    if isinstance(private, str) and not private.lstrip().startswith("["):
        private = _unpickled_text(private)
    tests = _test_texts([*public, *_parsed(private)])
    spec: dict[str, object] = {"time_limit": 6, "memory_limit": MEMORY_LIMIT}
    function = _parsed(row.get("metadata") or {}).get("func_name")
    if not function:
        return RowProblem(tests, {**spec, "compare": "decimal-lines"}, _USUAL_NAMES)
    calls = []
    for data, answer in tests:
        arguments = ",".join(_json_lines(data))  # the set has one on each line
        calls.append((f"[{arguments}]", " ".join(_json_lines(str(answer)))))
    return _function_problem(function, calls, spec)


def _unpickled_text(packed: str) -> str:
    """Returns the text in a compressed, base64-encoded pickle.

    Loading a pickle could run any code, so its opcodes are only inspected.
    """
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(packed), _MOST_UNPACKED_BYTES)
    if not unpacker.eof:
        raise ValueError("its private tests are cut short, or unpack to more than 2 GiB")
    operations = (
        (opcode.name, argument)
        for opcode, argument, _ in pickletools.genops(data)
        if opcode.name not in _PICKLE_BOOKKEEPING
    )
    match list(islice(operations, 2)):
        case [(name, text)] if "UNICODE" in name:
            return str(text)
    raise ValueError("its private tests are a pickle of more than a text")


def read_open_r1(row: RowFields) -> RowProblem:
    if row.get("interaction_format"):
        raise ValueError("it is interactive, and the set has no interactor")
    spec = {"time_limit": row.get("time_limit"), "memory_limit": row.get("memory_limit")}
    if row.get("input_mode") == "file":
        spec["io"] = _EITHER_STREAMS_OR_FILES
    if row.get("generated_checker"):
        code = f"{program_text('open_r1.py')}\nmain({row['generated_checker']!r})\n"
        program = Source(code, "python")
        spec["checker"] = {"program": program, "protocol": "cms"}
    else:
        spec["compare"] = "yes-no"
    tests = _test_texts(row["official_tests"] or row.get("examples"))
    lacks_tests = (
        not row["official_tests"]
        or row.get("official_tests_complete") is False
        or row.get("generated_tests")  # those are published in other files
    )
    if lacks_tests:
        warning = "some problems have only a part of their tests here, so wrong samples may pass"
        return RowProblem(tests, spec, warning=warning)
    return RowProblem(tests, spec)


def read_own_row(row: RowFields) -> RowProblem:
    """Reads tests with keys of the spec."""
    spec = {key: value for key, value in row.items() if key not in ("id", "tests")}
    if row.get("function"):
        return RowProblem(list(map(_own_call, row["tests"])), spec, _USUAL_NAMES)
    tests = _test_texts(row["tests"])
    if spec.get("compare") == "json":
        for _, answer in tests:
            _refuse_deep_lines(answer or "")
    return RowProblem(tests, spec)


def _own_call(test: RowFields) -> tuple[str, str]:
    """Reads a list of arguments and a result, or the texts of a call and of its value."""
    arguments, result = test["input"], test["output"]
    if isinstance(arguments, str):
        return arguments, result if isinstance(result, str) else json.dumps(result)
    if not isinstance(arguments, list):
        raise ValueError("an input of its function is no list of arguments")
    return json.dumps(arguments), json.dumps(result)


def _refuse_deep_lines(text: str) -> None:
    for line in _json_lines(text):
        with contextlib.suppress(json.JSONDecodeError):  # the comparison reports that
            load_json(line)
