"""Turns a result into the compressed JSON that the store keeps, and back.

This is a released format: whatever an earlier release wrote must still be readable.
"""

import json
import zlib
from typing import Any

from judge.model.results import Evidence, Snippet, SolutionResult, SubtaskResult, TestResult
from judge.model.unknown import Unknown
from judge.model.verdict import Verdict

_Fields = dict[str, Any]

_NOT_STORED = ("output", "unchecked", "hints")
"""`unchecked` follows from `unknown`, and the text of each hint is also in the message."""


def encode_result(result: SolutionResult) -> bytes:
    fields = _fields_of(result)
    fields["tests"] = [_encode_test(test) for test in result.tests]
    fields["subtasks"] = [subtask._asdict() for subtask in result.subtasks]
    return zlib.compress(json.dumps(fields).encode(), level=1)


def _fields_of(result: SolutionResult | TestResult) -> _Fields:
    fields = {name: value for name, value in vars(result).items() if name not in _NOT_STORED}
    # A final result has no `unknown`, and so keeps exactly the form of version 2.
    if fields["unknown"] is None:
        del fields["unknown"]
    return fields


def _encode_test(test: TestResult) -> _Fields:
    fields = _fields_of(test)
    if test.evidence:
        fields["evidence"] = _encode_evidence(test.evidence)
    return fields


def _encode_evidence(evidence: Evidence) -> _Fields:
    fields: _Fields = {}
    for name, value in evidence._asdict().items():
        if isinstance(value, Snippet):
            fields[name] = value._asdict()
        elif value:
            fields[name] = value
    return fields


def decode_result(details: bytes) -> SolutionResult:
    fields = json.loads(zlib.decompress(details))
    fields["tests"] = [_decode_test(test) for test in fields["tests"]]
    fields["subtasks"] = [SubtaskResult(**_with_types(subtask)) for subtask in fields["subtasks"]]
    return SolutionResult(**_with_types(fields))


def _decode_test(fields: _Fields) -> TestResult:
    if fields["evidence"]:
        fields["evidence"] = _decode_evidence(fields["evidence"])
    fields["unchecked"] = fields.get("unknown") == Unknown.NO_ANSWER
    return TestResult(**_with_types(fields))


def _decode_evidence(fields: _Fields) -> Evidence:
    for name, value in fields.items():
        if isinstance(value, dict):
            fields[name] = Snippet(**_with_types(value))
    return Evidence(**_with_types(fields))


def _with_types(fields: _Fields) -> _Fields:
    """Restores the types that JSON loses: tuples and enumerations."""
    for name, value in fields.items():
        if isinstance(value, list):
            fields[name] = tuple(value)
    if "verdict" in fields:
        fields["verdict"] = Verdict(fields["verdict"])
    if fields.get("unknown"):
        fields["unknown"] = Unknown(fields["unknown"])
    return fields
