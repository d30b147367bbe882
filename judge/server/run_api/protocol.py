"""The JSON of SandboxFusion's `/run_code`."""

import base64
import json
from pathlib import PurePosixPath
from typing import Any

from judge.app.run_service import OrderReport, RunOrder, Step
from judge.model.programs import Source
from judge.model.text import shorten
from judge.model.units import MIB

Json = dict[str, Any]

_LANGUAGE_IDS = {"nodejs": "javascript"}
_USUAL_TIMEOUT_S = 10
_LONGEST_TIMEOUT_S = 600
_MIB_WITHOUT_A_LIMIT = 4096
_MOST_MIB = 1 << 20
_MOST_FILES = 200
_LONGEST_NAME_BYTES = 200


class BadRequestError(Exception):
    """A request cannot be carried out. The message says why."""


def order_in(body: bytes) -> RunOrder:
    """Reads a request. Raises BadRequestError."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        raise BadRequestError("The body is not JSON.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("code"), str):
        raise BadRequestError("The body must be an object with the text 'code'.")
    language = _field(fields, "language", str, "python")
    mebibytes = _field(fields, "memory_limit_MB", int | float, 0)
    return RunOrder(
        Source(fields["code"], _LANGUAGE_IDS.get(language, language)),
        stdin=_field(fields, "stdin", str, "").encode(errors="replace"),
        compile_s=_timeout(fields, "compile_timeout"),
        run_s=_timeout(fields, "run_timeout"),
        memory_bytes=int(
            MIB * (min(mebibytes, _MOST_MIB) if mebibytes > 0 else _MIB_WITHOUT_A_LIMIT)
        ),
        files=_files(_field(fields, "files", dict, {})),
        fetched=tuple(_paths(_field(fields, "fetch_files", list, []))),
    )


def _field(fields: Json, name: str, kind: Any, default: Any) -> Any:
    value = fields.get(name)
    if value is None:
        return default
    if not isinstance(value, kind) or isinstance(value, bool):
        raise BadRequestError(f"'{name}' has the wrong type.")
    return value


def _timeout(fields: Json, name: str) -> float:
    seconds = _field(fields, name, int | float, _USUAL_TIMEOUT_S)
    if not 0 < seconds <= _LONGEST_TIMEOUT_S:
        raise BadRequestError(f"'{name}' must be above 0, and at most {_LONGEST_TIMEOUT_S}.")
    return float(seconds)


def _files(encoded: Json) -> dict[str, bytes]:
    files = {}
    for path, content in zip(_paths(list(encoded)), encoded.values(), strict=True):
        try:
            if content is not None:
                files[str(PurePosixPath(path))] = base64.b64decode(
                    "".join(content.split()), validate=True
                )
        except (ValueError, TypeError, AttributeError):
            raise BadRequestError(f"The file {path!a} is not in base64.") from None
    for path in files:
        if any(str(parent) in files for parent in PurePosixPath(path).parents):
            raise BadRequestError(f"The folder of {path!a} is also given as a file.")
    return files


def _paths(names: list[Any]) -> list[str]:
    if len(names) > _MOST_FILES:
        raise BadRequestError(f"There may be at most {_MOST_FILES} files.")
    for name in names:
        if not isinstance(name, str) or not _is_inside_folder(name):
            raise BadRequestError(f"{shorten(str(name))!a} is no file inside the working folder.")
    return names


def _is_inside_folder(name: str) -> bool:
    if not name.isprintable() or len(name.encode()) > _LONGEST_NAME_BYTES or name.endswith("/"):
        return False
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def response_of(report: OrderReport) -> Json:
    has_succeeded = report.run is not None and report.run.exit_code == 0
    return {
        "status": "Success" if has_succeeded else "Failed",
        "message": "",
        "compile_result": _step_fields(report.build),
        "run_result": _step_fields(report.run),
        "executor_pod_name": None,
        "files": {name: base64.b64encode(data).decode() for name, data in report.files.items()},
    }


def error_response(message: str) -> Json:
    """Returns the response for a failure of the server's own."""
    return {**response_of(OrderReport(None, None)), "status": "SandboxError", "message": message}


def _step_fields(step: Step | None) -> Json | None:
    if step is None:
        return None
    return {
        "status": "TimeLimitExceeded" if step.exit_code is None else "Finished",
        "execution_time": step.wall_s,
        "cpu_time": step.cpu_s,
        "return_code": step.exit_code,
        "stdout": step.stdout,
        "stderr": step.stderr,
    }
