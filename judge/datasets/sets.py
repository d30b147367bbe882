"""Makes a problem of a data set's row. Each set is one function."""

import base64
import contextlib
import hashlib
import json
import pickletools
import zlib
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from judge.datasets import wrapping
from judge.datasets.nesting import load_json
from judge.model.programs import Source

Fields = Mapping[str, Any]
PROOF = "tests-ended-"
_MEMORY = "2GiB"
_LARGEST_BYTES = 2 << 30
_ONLY_TEXT = {"PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP"}


class Task(NamedTuple):
    tests: list[tuple[str, str | None]]
    spec: dict[str, object]
    wrap: Callable[[str], str] = str
    """Makes a program of a sample in Python."""
    needs_python: bool = False
    doubt: str = ""


def _read(value: Any) -> Any:
    return load_json(value) if isinstance(value, str) else value


def _side_by_side(inputs: Any, outputs: Any) -> list[tuple[Any, Any]]:
    if len(inputs) != len(outputs):
        raise ValueError(f"its inputs number {len(inputs)}, but its outputs {len(outputs)}")
    return list(zip(inputs, outputs, strict=True))


def _pairs(tests: Any) -> list[tuple[str, str | None]]:
    """Takes a list of tests, or the parallel lists into which Hugging Face turns one."""
    if isinstance(tests, Mapping):
        return _side_by_side(tests["input"], tests["output"])
    return [(each["input"], each.get("output")) for each in tests or ()]


def _calls(
    name: str, cases: Iterable[tuple[str, str]], spec: Fields, has_number_keys: bool = False
) -> Task:
    def wrap(code: str) -> str:
        return wrapping.with_caller(wrapping.with_usual_names(code, name), name, has_number_keys)

    cases = list(cases)
    # What cannot be read must be refused here, or every sample would be blamed for it.
    for arguments, answers in cases:
        if not isinstance(load_json(arguments), list):
            raise ValueError("an input of its function is no list of arguments")
        for answer in answers.splitlines():
            load_json(answer)
    return Task([*cases], {**spec, "compare": "json"}, wrap, needs_python=True)


def apps(row: Fields) -> Task:
    """Reads APPS and TACO."""
    tests = _read(row["input_output"] or "{}")
    cases = _side_by_side(tests.get("inputs", ()), tests.get("outputs", ()))
    tolerance = {"absolute": 1e-8, "relative": 1e-5, "exact_integers": True}
    spec: dict[str, object] = {"time_limit": 4, "memory_limit": _MEMORY, "tolerance": tolerance}
    if tests.get("fn_name"):
        # A right result may be wrapped in a list of one.
        options = ([r, *(r if isinstance(r, list) and len(r) == 1 else ())] for _, r in cases)
        answers = ("\n".join(map(json.dumps, each)) for each in options)
        calls = zip((json.dumps(arguments) for arguments, _ in cases), answers, strict=True)
        return _calls(tests["fn_name"], calls, spec, has_number_keys=True)

    def text(part: object) -> str:
        whole = "\n".join(map(str, part)) if isinstance(part, list) else str(part)
        return whole.removesuffix("\n") + "\n"

    def wrap(code: str) -> str:
        return wrapping.with_usual_names(wrapping.with_returns_as_exits(code))

    return Task([(text(data), text(answer)) for data, answer in cases], spec, wrap)


def code_contests(row: Fields) -> Task:
    tests = [
        t for kind in ("public", "private", "generated") for t in _pairs(row.get(f"{kind}_tests"))
    ]
    limit = row.get("time_limit") or {}
    files = {"input": row.get("input_file") or None, "output": row.get("output_file") or None}
    spec = {
        "time_limit": int(limit.get("seconds") or 0) + (limit.get("nanos") or 0) / 1e9 or 10,
        "memory_limit": f"{int(row.get('memory_limit_bytes') or 0) >> 20 or 2048}MiB",
        "ignore_case": True,
        "tolerance": {"absolute": 1e-5},
        "io": files | {"streams_too": True} if any(files.values()) else None,
    }
    return Task(tests, spec)


def _unpickled(packed: str) -> str:
    """Returns the text in a pickle, which is only taken apart and never loaded."""
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(packed), _LARGEST_BYTES)
    if not unpacker.eof:
        raise ValueError("its private tests are cut short, or unpack to more than 2 GiB")
    operations = ((op.name, value) for op, value, _ in pickletools.genops(data))
    texts = list(islice((each for each in operations if each[0] not in _ONLY_TEXT), 2))
    if len(texts) != 1 or "UNICODE" not in texts[0][0]:
        raise ValueError("its private tests are a pickle of more than a text")
    return str(texts[0][1])


def live_code_bench(row: Fields) -> Task:
    private = row.get("private_test_cases") or "[]"
    is_packed = isinstance(private, str) and not private.lstrip().startswith("[")
    tests = _pairs(
        [*_read(row["public_test_cases"]), *_read(_unpickled(private) if is_packed else private)]
    )
    spec: dict[str, object] = {"time_limit": 6, "memory_limit": _MEMORY}
    if name := _read(row.get("metadata") or {}).get("func_name"):
        calls = (
            (f"[{','.join(data.strip().splitlines())}]", " ".join(str(answer).splitlines()))
            for data, answer in tests
        )
        return _calls(name, calls, spec)
    return Task(tests, spec | {"compare": "decimal-lines"}, wrapping.with_usual_names)


def open_r1(row: Fields) -> Task:
    if row.get("interaction_format"):
        raise ValueError("it is interactive, and the set has no interactor")
    spec = {"time_limit": row.get("time_limit"), "memory_limit": row.get("memory_limit")}
    if row.get("input_mode") == "file":
        spec["io"] = {"input": "input.txt", "output": "output.txt", "streams_too": True}
    if checker := row.get("generated_checker"):
        program = Source(wrapping.as_cms_checker(checker), "python")
        spec["checker"] = {"program": program, "protocol": "cms"}
    else:
        spec["compare"] = "yes-no"
    doubt = "some problems have only a part of their tests here, so wrong samples may pass"
    tests = _pairs(row["official_tests"] or row.get("examples"))
    is_whole = row["official_tests"] and row.get("official_tests_complete") is not False
    if is_whole and not row.get("generated_tests"):
        return Task(tests, spec)
    return Task(tests, spec, doubt=doubt)


def human_eval(row: Fields) -> Task:
    prompt, tests, name = (row[key] + "" for key in ("prompt", "test", "entry_point"))

    def wrap(code: str) -> str:
        return wrapping.with_tests(prompt, code, tests, name)

    proof = f"{PROOF}{hashlib.sha256(tests.encode()).hexdigest()[:16]}"
    return Task([(proof, proof)], {"time_limit": 3, "memory_limit": _MEMORY}, wrap, True)


def own(row: Fields) -> Task:
    """Reads tests with keys of the spec. With `function`, each input is a list of arguments."""
    spec = {key: value for key, value in row.items() if key not in ("id", "tests", "function")}
    if name := row.get("function"):
        return _calls(
            name, ((json.dumps(t["input"]), json.dumps(t["output"])) for t in row["tests"]), spec
        )
    tests = _pairs(row["tests"])
    if spec.get("compare") == "json":
        for _, answers in tests:
            _refuse_deep_lines(answers or "")
    return Task(tests, spec)


def _refuse_deep_lines(text: str) -> None:
    for line in text.splitlines():
        with contextlib.suppress(json.JSONDecodeError):  # the comparison reports that
            load_json(line)


SETS: dict[str, tuple[str, Callable[[Fields], Task]]] = {
    "input_output": ("APPS or TACO", apps),
    "public_tests": ("CodeContests", code_contests),
    "public_test_cases": ("LiveCodeBench", live_code_bench),
    "official_tests": ("open-r1", open_r1),
    "entry_point": ("HumanEval", human_eval),
    "tests": ("tests and a spec", own),
}
"""By the field that tells it from the others: a set's name, and its reader."""


def id_of(row: Fields, position: int) -> str:
    keys = ("question_id", "task_id", "problem_id", "id", *["name"] * ("public_tests" in row))
    return str(next((row[key] for key in keys if row.get(key) is not None), position))
