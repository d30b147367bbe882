"""The programs of a Polygon package: checker, interactor, validators, graders and solutions."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.notes import (
    Consequence,
    UnrepresentableError,
)
from judge.exchange.polygon.package import Package, Test, by_group
from judge.model.errors import JudgeError, ToolchainMissingError

_FAILURES = ["WA", "PA", "TLE", "MLE", "OLE", "RE"]
_EXPECTATIONS: dict[str, object] = {
    "main": "AC",
    "accepted": "AC",
    "rejected": _FAILURES,
    "wrong-answer": {"required": ["WA", "PA"]},
    "presentation-error": {"required": ["WA"]},
    "time-limit-exceeded": {"required": ["TLE"]},
    "memory-limit-exceeded": {"required": ["MLE"]},
    "runtime-error": {"required": ["RE"]},
    "time-limit-exceeded-or-accepted": ["AC", "TLE"],
    "time-limit-exceeded-or-memory-limit-exceeded": ["TLE", "MLE"],
}
# For a package that names one of these but cannot build it.
_STANDARD_CHECKERS: dict[str, dict[str, object]] = {
    **{name: {} for name in ("wcmp", "ncmp", "icmp", "hcmp")},
    **{name: {"ignore_case": True} for name in ("yesno", "nyesno")},
    **{f"rcmp{digits}": {"tolerance": 10.0**-digits} for digits in (4, 6, 9)},
}
_STATEMENT_FILES = (".sty", ".tex", ".ftl")
_LANGUAGES = {"js": "javascript", "c++": "cpp"}
"""Our names for languages, where Polygon's differ."""


def mentions(draft: Draft, role: str, pattern: bytes) -> bool:
    """Says whether the source of the checker, or of the interactor, has this in it."""
    program = draft.spec.get(role, {}).get("program")
    return bool(program and re.search(pattern, (draft.folder / program).read_bytes()))


def shared_files(package: Package) -> list[Path]:
    """Returns the resources that the package's own programs may include or read."""
    listed = (
        package.path(e.get("path", "")) for e in package.root.iterfind("files/resources/file")
    )
    paths = dict.fromkeys([*listed, *sorted(package.folder.glob("files/*.h"))])
    return [path for path in paths if path.is_file() and path.suffix not in _STATEMENT_FILES]


def add_judging_programs(package: Package, draft: Draft) -> None:
    for path in shared_files(package):
        draft.add_beside_spec(path)
    if interactor := package.source(package.root.find("assets/interactor")):
        draft.spec["interactor"] = {"program": draft.add_beside_spec(interactor)}
        del draft.spec["io"]
    elif package.root.find("assets/interactor") is not None:
        raise UnrepresentableError("an interactor without its source", package.xml)
    element = package.root.find("assets/checker")
    if element is None:
        if not interactor:
            feature = "the package names no checker, and outputs are compared token by token"
            draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)
        return
    name = element.get("name", "").removeprefix("std::").removesuffix(".cpp")
    source = element.find("source")
    shipped = source is not None and package.path(source.get("path", "")).is_file()
    if name in _STANDARD_CHECKERS and not (shipped and (draft.folder / "testlib.h").exists()):
        draft.spec |= _STANDARD_CHECKERS[name]
        feature = f"the built-in comparison stands in for the checker {name}"
        draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)
    elif checker := package.source(element):
        draft.languages.detect(checker)
        draft.spec["checker"] = {"program": draft.add_beside_spec(checker)}
    else:
        raise UnrepresentableError(f"the checker '{name}' without its source", package.xml)


def group_arguments(group: str | None) -> list[str]:
    return ["--testset", "tests", *(["--group", group] if group else [])]


def add_validators(package: Package, draft: Draft, tests: list[Test], engine: Engine) -> None:
    """Adds validators that check each test as one of its group. The tests must be stored."""
    groups = by_group(tests)
    validators: list[dict[str, Any]] = []
    for element in package.root.iterfind("assets/validators/validator"):
        if not (source := package.source(element)):
            draft.lose("a validator has no source", Consequence.INPUTS_NOT_VALIDATED)
            continue
        program = {"program": draft.add_beside_spec(source)}
        general = program | {"args": group_arguments(None)}
        asks = b"group" in source.read_bytes().lower() and list(groups) != [None]
        if not asks or _takes_every_test(general, draft, engine):
            validators.append(general)
        else:
            feature = f"{source.name} fails without a group, and does not check new tests"
            draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
        validators += (
            program | {"args": group_arguments(group), "tests": names}
            for group, names in groups.items()
            if group or general not in validators
        )
    draft.spec["validator"] = validators


def _takes_every_test(validator: dict[str, Any], draft: Draft, engine: Engine) -> bool:
    draft.spec["validator"] = validator
    problem = draft.save()
    try:
        return not any(map(InputValidator(engine, problem).program_error, problem.tests))
    except (JudgeError, ToolchainMissingError):
        return False


def _language_of_type(name: str) -> str:
    # Types are written like `cpp.g++17`, `java11` and `python.pypy3`, and in globs.
    family = re.split(r"[.*\d]", name.strip())[0]
    return _LANGUAGES.get(family, family)


def _served_languages(element: Element, path: Path, draft: Draft) -> list[str]:
    named = (_language_of_type(each) for each in re.split(r"[;,]", element.get("for-types", "")))
    if languages := [each for each in named if each]:
        return languages
    if language := draft.languages.of_file(path.name):
        return [language.id]
    return [each.id for each in draft.languages.by_id.values() if each.extensions]


def add_graders(package: Package, draft: Draft) -> None:
    # These are the resources that Polygon builds or runs together with each solution.
    files: dict[str, dict[Path, Element]] = {}
    for element in package.root.iterfind("files/resources/file"):
        if any(e.get("name", "").lower() == "solution" for e in element.iterfind("assets/asset")):
            path = package.file(element)
            for language in _served_languages(element, path, draft):
                files.setdefault(language, {})[path] = element
    for language, paths in files.items():
        if language not in draft.languages.by_id:
            feature = f"the grader for {language} was left out: unknown language"
            draft.lose(feature, Consequence.SOLUTION_MAY_FAIL)
            continue
        main = _python_grader(paths, package) if language == "python" else None
        draft.supply(language, *(path for path in paths if path != main))
        if main:
            draft.copy_to(main, draft.supplied / language / "main.py")
    if "c" in files and "cpp" not in files:
        draft.supply("cpp")


def _python_grader(paths: dict[Path, Element], package: Package) -> Path | None:
    """Returns the file that runs in the solution's place, and imports it.

    Others are mere libraries.
    """
    sources = [path for path in paths if path.suffix == ".py"]
    graders = [path for path in sources if paths[path].get("main") == "true"] or [
        path for path in sources if re.search(rb"(import|from)\s+solution\b", path.read_bytes())
    ]
    if len(graders) > 1:
        raise UnrepresentableError("several Python graders", package.xml)
    return graders[0] if graders else None


def add_solutions(package: Package, draft: Draft) -> None:
    for element in package.root.iterfind("assets/solutions/solution"):
        tag = element.get("tag", "")
        if not (path := package.source(element)):
            draft.lose(f"a solution tagged '{tag}' has no source", Consequence.SOLUTION_NOT_JUDGED)
            continue
        if element.find("extra-tags/*") is not None:
            feature = f"{path.name}: its tags for single groups were ignored"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
        kind = next(element.iterfind("source")).get("type", "")
        if re.match(r"python\.(pypy)?2", kind):
            feature = f"{path.name} was left out: it is Python 2"
            draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        elif tag not in _EXPECTATIONS:
            feature = f"{path.name} was left out: it is tagged '{tag}'"
            draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        else:
            name = draft.add_solution(path, _EXPECTATIONS[tag], tag)
            detected = draft.languages.of_file(name)
            language = "pypy" if "pypy" in kind else _language_of_type(kind)
            if language in draft.languages.by_id and not (detected and detected.id == language):
                draft.spec.setdefault("languages", {})[name] = language
            elif not detected:
                feature = f"{path.name} will be skipped: unknown language"
                draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
            if tag == "main":
                draft.spec["reference"] = name
