"""Recognises a Polygon package, and imports its parts in order."""

from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.notes import Consequence, UnrepresentableError
from judge.exchange.polygon.package import PolygonPackage
from judge.exchange.polygon.programs import add_judging_programs, add_validators
from judge.exchange.polygon.scores import add_scores
from judge.exchange.polygon.solutions import add_graders, add_solutions
from judge.exchange.polygon.tests import store_tests
from judge.model.units import MIB


def is_polygon_package(folder: Path) -> bool:
    return (folder / "problem.xml").is_file()


def import_polygon(folder: Path, draft: Draft, engine: Engine) -> None:
    """Fills the draft. Programs come before tests, since missing tests are made by running them."""
    package = PolygonPackage(folder)
    if package.judging.get("run-count", "1") != "1":
        raise UnrepresentableError("a problem whose solutions run twice", package.xml)
    draft.used.add(package.xml)
    _add_description(package, draft)
    _add_limits_and_files(package, draft)
    _note_other_testsets(package, draft)
    tests = package.tests()
    add_judging_programs(package, draft)
    add_graders(package, draft)
    add_solutions(package, draft)
    store_tests(package, draft, tests, engine)
    add_scores(package, draft, tests, engine)
    add_validators(package, draft, tests, engine)


def _add_description(package: PolygonPackage, draft: Draft) -> None:
    """Adds the title, in English if there is one, the URL and the statement."""
    names = package.root.iterfind("names/name")
    titles = {name.get("language"): name.get("value") for name in names}
    if titles:
        draft.spec["title"] = titles.get("english") or next(iter(titles.values()))
    draft.spec["source"] = package.root.get("url")
    statement = package.folder / "statement-sections"
    if statement.is_dir():
        draft.add_beside_spec(statement)


def _add_limits_and_files(package: PolygonPackage, draft: Draft) -> None:
    milliseconds = package.number(package.testset.findtext("time-limit"), "time-limit")
    memory_bytes = package.number(package.testset.findtext("memory-limit"), "memory-limit")
    draft.spec["time_limit"] = f"{milliseconds:.0f}ms"
    draft.spec["memory_limit"] = f"{memory_bytes / MIB:g}MiB"
    draft.spec["io"] = {}
    for direction in ("input", "output"):
        name = package.judging.get(f"{direction}-file", "")
        if name not in ("", "stdin", "stdout"):
            draft.spec["io"][direction] = name


def _note_other_testsets(package: PolygonPackage, draft: Draft) -> None:
    for testset in package.root.iterfind("judging/testset"):
        if testset is not package.testset:
            feature = f"the testset '{testset.get('name')}' was left out"
            draft.lose(feature, Consequence.TESTS_NOT_RUN)
