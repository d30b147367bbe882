"""Imports the checker, the interactor and the validators of a Polygon package."""

from typing import Any
from xml.etree.ElementTree import Element

from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.notes import Consequence, UnrepresentableError
from judge.exchange.polygon.package import PolygonPackage, PolygonTest, names_by_group
from judge.model.errors import JudgeError, ToolchainMissingError

_STANDARD_CHECKERS: dict[str, dict[str, object]] = {
    "wcmp": {},
    "ncmp": {},
    "icmp": {},
    "hcmp": {},
    "yesno": {"ignore_case": True},
    "nyesno": {"ignore_case": True},
    "rcmp4": {"tolerance": 1e-4},
    "rcmp6": {"tolerance": 1e-6},
    "rcmp9": {"tolerance": 1e-9},
}
"""The spec's keys that stand in for each of testlib's checkers, if a package cannot build it."""


def add_judging_programs(package: PolygonPackage, draft: Draft) -> None:
    """Adds the interactor and the checker, with the files that they may include."""
    for path in package.shared_files():
        draft.add_beside_spec(path)
    interactor = package.root.find("assets/interactor")
    checker = package.root.find("assets/checker")
    if interactor is not None:
        _add_interactor(package, draft, interactor)
    if checker is not None:
        _add_checker(package, draft, checker)
    if interactor is None and checker is None:
        feature = "the package names no checker, and outputs are compared token by token"
        draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)


def _add_interactor(package: PolygonPackage, draft: Draft, element: Element) -> None:
    source = package.source(element)
    if source is None:
        raise UnrepresentableError("an interactor without its source", package.xml)
    draft.spec["interactor"] = {"program": draft.add_beside_spec(source)}
    del draft.spec["io"]  # a solution talks to the interactor on its standard streams


def _add_checker(package: PolygonPackage, draft: Draft, element: Element) -> None:
    name = element.get("name", "").removeprefix("std::").removesuffix(".cpp")
    can_be_built = _has_source_file(package, element) and (draft.folder / "testlib.h").exists()
    if name in _STANDARD_CHECKERS and not can_be_built:
        draft.spec |= _STANDARD_CHECKERS[name]
        feature = f"the built-in comparison stands in for the checker {name}"
        draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)
        return
    source = package.source(element)
    if source is None:
        raise UnrepresentableError(f"the checker '{name}' without its source", package.xml)
    draft.languages.detect(source)  # raises if its language is unknown
    draft.spec["checker"] = {"program": draft.add_beside_spec(source)}


def _has_source_file(package: PolygonPackage, program: Element) -> bool:
    source = program.find("source")
    return source is not None and package.path(source.get("path", "")).is_file()


def group_arguments(group: str | None) -> list[str]:
    """Returns the arguments by which Polygon tells a testlib program which group a test is in."""
    arguments = ["--testset", "tests"]
    if group:
        arguments += ["--group", group]
    return arguments


def add_validators(
    package: PolygonPackage, draft: Draft, tests: list[PolygonTest], engine: Engine
) -> None:
    """Adds the validators. The tests must be stored already.

    Each gets an entry for the tests of each group, with that group as an argument. If it works
    without a group, it also gets an entry for all tests, which covers those that are added later.
    """
    groups = names_by_group(tests)
    has_groups = list(groups) != [None]
    entries: list[dict[str, Any]] = []
    for element in package.root.iterfind("assets/validators/validator"):
        source = package.source(element)
        if source is None:
            draft.lose("a validator has no source", Consequence.INPUTS_NOT_VALIDATED)
            continue
        program = draft.add_beside_spec(source)
        general = {"program": program, "args": group_arguments(None)}
        may_need_group = has_groups and b"group" in source.read_bytes().lower()
        needs_group = may_need_group and not _accepts_every_test(general, draft, engine)
        if needs_group:
            feature = f"{source.name} fails without a group, and does not check new tests"
            draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
        else:
            entries.append(general)
        for group, names in groups.items():
            if group or needs_group:
                entries.append({"program": program, "args": group_arguments(group), "tests": names})
    draft.spec["validator"] = entries


def _accepts_every_test(validator: dict[str, Any], draft: Draft, engine: Engine) -> bool:
    """Makes this entry the draft's only validator, and runs it on the tests."""
    draft.spec["validator"] = validator
    problem = draft.save()
    try:
        checker = InputValidator(engine, problem)
        return not any(checker.program_error(test) for test in problem.tests)
    except (JudgeError, ToolchainMissingError):
        return False
