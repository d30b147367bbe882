"""Imports a Polygon package."""

from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.notes import (
    Consequence,
    UnrepresentableError,
)
from judge.exchange.polygon import programs
from judge.exchange.polygon.package import Package
from judge.exchange.polygon.scores import add_scores
from judge.exchange.polygon.tests import store_tests
from judge.model.units import MIB


def _describe(package: Package, draft: Draft) -> None:
    spec = draft.spec
    names = {e.get("language"): e.get("value") for e in package.root.iterfind("names/name")}
    spec["title"] = names.get("english") or next(iter(names.values()), None)
    spec["source"] = package.root.get("url")
    milliseconds = package.number(package.testset.findtext("time-limit"), "time-limit")
    memory = package.number(package.testset.findtext("memory-limit"), "memory-limit")
    spec |= {"time_limit": f"{milliseconds:.0f}ms", "memory_limit": f"{memory / MIB:g}MiB"}
    files = {key: package.judging.get(f"{key}-file", "") for key in ("input", "output")}
    spec["io"] = {key: name for key, name in files.items() if name not in ("", "stdin", "stdout")}
    if (statement := package.folder / "statement-sections").is_dir():
        draft.add_beside_spec(statement)
    for testset in package.root.iterfind("judging/testset"):
        if testset is not package.testset:
            feature = f"the testset '{testset.get('name')}' was left out"
            draft.lose(feature, Consequence.TESTS_NOT_RUN)


def import_polygon(folder: Path, draft: Draft, engine: Engine) -> None:
    package = Package(folder)
    if package.judging.get("run-count", "1") != "1":
        raise UnrepresentableError("a problem whose solutions run twice", package.xml)
    draft.used.add(package.xml)
    _describe(package, draft)
    tests = package.tests()
    programs.add_judging_programs(package, draft)
    programs.add_graders(package, draft)
    programs.add_solutions(package, draft)
    store_tests(package, draft, tests, engine)
    add_scores(package, draft, tests, engine)
    programs.add_validators(package, draft, tests, engine)
