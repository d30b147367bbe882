"""Imports a Polygon package."""

import contextlib
import re
import shlex
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from judge.checking.protocols import Call
from judge.engine import authoring
from judge.engine.engine import Engine
from judge.exchange.draft import Draft, globs_for, unrepresentable
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Helper, TestCase
from judge.model.units import MIB, parse_number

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


class _Test(NamedTuple):
    name: str
    element: Element
    input: Path
    answer: Path


class _Importer:
    def __init__(self, package: Path, draft: Draft) -> None:
        self._package = package
        self._draft = draft
        self._xml = package / "problem.xml"
        try:
            self._root: Element = ElementTree.fromstring(self._xml.read_bytes())
        except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
            line = error.position[0] if isinstance(error, ParseError) else None
            raise UsageError(
                f"not plain XML: {error}", "Export it again.", self._xml, line
            ) from None
        testset = self._root.find("judging/testset[@name='tests']")
        if testset is None:
            raise UsageError("has no testset named 'tests'", "Export it again.", self._xml)
        self._testset = testset

    def _path(self, name: str) -> Path:
        path = self._package / name.replace("\\", "/")
        if not path.resolve().is_relative_to(self._package):
            raise UsageError(f"the path {name} leaves the package", "Correct it.", self._xml)
        return path

    def _source(self, element: Element | None) -> Path | None:
        source = None if element is None else element.find("source")
        if source is None:
            return None
        if not (path := self._path(source.get("path", ""))).is_file():
            raise UsageError(f"{source.get('path')} is missing", "Use a full package.", self._xml)
        return path

    def _number(self, text: str | None, what: str) -> float:
        try:
            return parse_number(text or "")
        except ValueError as error:
            raise UsageError(f"cannot read {what}", str(error), self._xml) from None

    def run(self, engine: Engine) -> None:
        spec = self._draft.spec
        judging = self._root.find("judging")
        attributes = {} if judging is None else judging.attrib
        if attributes.get("run-count", "1") != "1":
            raise unrepresentable("a problem whose solutions run twice", self._xml)
        names = {e.get("language"): e.get("value") for e in self._root.findall("names/name")}
        spec["title"] = names.get("english") or next(iter(names.values()), None)
        spec["source"] = self._root.get("url")
        milliseconds = self._number(self._testset.findtext("time-limit"), "time-limit")
        memory = self._number(self._testset.findtext("memory-limit"), "memory-limit")
        spec |= {"time_limit": f"{milliseconds:.0f}ms", "memory_limit": f"{memory / MIB:g}MiB"}
        files = {key: attributes.get(f"{key}-file", "") for key in ("input", "output")}
        spec["io"] = {
            key: name for key, name in files.items() if name not in ("", "stdin", "stdout")
        }
        for path in sorted(self._package.glob("statement-sections/*"))[:1]:
            self._draft.add_beside_spec(path.parent)
        tests = self._tests()
        self._programs(tests)
        self._solutions()
        self._store(tests, engine)
        self._subtasks(tests)

    def _tests(self) -> list[_Test]:
        elements = self._testset.findall("tests/test")
        count = int(
            self._number(self._testset.findtext("test-count", str(len(elements))), "test-count")
        )
        if count > 100_000 or (elements and count != len(elements)):
            raise UsageError("test-count is not the number of tests", "Export it again.", self._xml)
        tests = []
        for number, element in enumerate(elements or [Element("test")] * count, 1):
            paths = []
            for key, default in (("input", "tests/%02d"), ("answer", "tests/%02d.a")):
                pattern = self._testset.findtext(f"{key}-path-pattern") or default
                if not re.fullmatch(r"[^%]*%\d{0,2}d[^%]*", pattern):
                    raise UsageError(f"cannot read the pattern {pattern}", "Correct it.", self._xml)
                paths.append(self._path(pattern % number))
            name = f"{'sample-' * (element.get('sample') == 'true')}{number:02}"
            tests.append(_Test(name, element, *paths))
        return tests

    def _programs(self, tests: list[_Test]) -> None:
        draft = self._draft
        resources = [
            self._path(e.get("path", "")) for e in self._root.findall("files/resources/file")
        ]
        for path in dict.fromkeys([*resources, *self._package.glob("files/*.h")]):
            if path.is_file() and path.suffix in (".h", ".hpp", ".py"):
                draft.add_beside_spec(path)
        if interactor := self._source(self._root.find("assets/interactor")):
            draft.spec["interactor"] = {"program": draft.add_beside_spec(interactor)}
            del draft.spec["io"]
        self._checker()
        groups: dict[str | None, list[str]] = {}
        for test in tests:
            groups.setdefault(test.element.get("group"), []).append(test.name)
        validators: list[dict[str, Any]] = []
        draft.spec["validator"] = validators
        for element in self._root.findall("assets/validators/validator"):
            if source := self._source(element):
                program: dict[str, Any] = {"program": draft.add_beside_spec(source)}
                validators.append(program)
                validators += (
                    program | {"args": ["--testset", "tests", "--group", group], "tests": names}
                    for group, names in groups.items()
                    if group is not None
                )

    def _checker(self) -> None:
        element = self._root.find("assets/checker")
        if element is None:
            return
        name = element.get("name", "").removeprefix("std::").removesuffix(".cpp")
        source = element.find("source")
        shipped = source is not None and self._path(source.get("path", "")).is_file()
        if name in _STANDARD_CHECKERS and not (
            shipped and (self._draft.folder / "testlib.h").exists()
        ):
            self._draft.spec |= _STANDARD_CHECKERS[name]
            self._draft.notes.append(f"the built-in comparison stands in for the checker {name}")
        elif path := self._source(element):
            self._draft.languages.detect(path)
            self._draft.spec["checker"] = {"program": self._draft.add_beside_spec(path)}
        else:
            raise unrepresentable(f"the checker '{name}' without its source", self._xml)

    def _solutions(self) -> None:
        for element in self._root.findall("assets/solutions/solution"):
            tag = element.get("tag", "")
            if not (path := self._source(element)):
                continue
            if element.find("source[@type='python.2']") is not None:
                self._draft.notes.append(f"{path.name} was left out: it is Python 2")
            elif tag not in _EXPECTATIONS:
                self._draft.notes.append(f"{path.name} was left out: it is tagged '{tag}'")
            else:
                name = self._draft.add_solution(path, _EXPECTATIONS[tag], tag)
                if tag == "main":
                    self._draft.spec["reference"] = name

    def _store(self, tests: list[_Test], engine: Engine) -> None:
        """A standard package leaves out the generated inputs, and the answers."""
        draft = self._draft
        answered = "checker" in draft.spec or "interactor" not in draft.spec
        incomplete = [
            test
            for test in tests
            if not test.input.is_file() or (answered and not test.answer.is_file())
        ]
        for test in tests:
            if test not in incomplete:
                draft.add_test(
                    test.name, test.input, test.answer if test.answer.is_file() else None
                )
        if not incomplete:
            return
        problem = draft.save()
        sources = filter(
            None, map(self._source, self._root.findall("files/executables/executable"))
        )
        wanted = {(test.element.get("cmd") or " ").split(" ")[0] for test in incomplete}
        generators = {
            p.stem: draft.folder / draft.add_beside_spec(p) for p in sources if p.stem in wanted
        }

        def generated(test: _Test) -> bytes:
            program, *arguments = shlex.split(test.element.get("cmd", "")) or [""]
            if program not in generators or test.element.get("from-file"):
                raise UsageError(f"test {test.name} is missing", "Use a full package.", self._xml)
            helper = Helper(generators[program], time_s=60)
            built = engine.builds.helper(problem, helper)
            outcome = engine.builds.run(built, helper, Call(tuple(arguments), {}))
            with contextlib.closing(outcome):
                if not outcome.succeeded:
                    raise UsageError(
                        str(engine.builds.fault(built, helper, outcome)), path=self._xml
                    )
                return outcome.stdout.read()

        def complete(test: _Test) -> None:
            data = test.input if test.input.is_file() else generated(test)
            case = TestCase(test.name, data)
            answer = authoring.answer(engine, problem, reference, case) if reference else None
            draft.add_test(test.name, data, answer)
            engine.listener(Advanced())

        engine.listener(Stage("making the missing tests", len(incomplete)))
        reference = None
        if answered:
            main = authoring.reference_of(problem, "Use a full package.")
            reference = authoring.build_reference(engine, problem, main)
        list(engine.pool.map(complete, incomplete))
        draft.notes.append(
            f"{len(incomplete)} tests were completed by running the package's programs"
        )

    def _subtasks(self, tests: list[_Test]) -> None:
        worth = {t.name: self._number(t.element.get("points", "0"), "points") for t in tests}
        groups = {each.get("name"): each for each in self._testset.findall("groups/group")}
        members: dict[str | None, list[str]] = {}
        for test in tests:
            members.setdefault(test.element.get("group"), []).append(test.name)
        by_group: dict[str | None, list[dict[str, Any]]] = {}
        full_points: dict[float, list[str]] = {}
        for group, names in members.items():
            element = groups.get(group, Element("group"))
            stated = self._number(element.get("points", "0"), "points")
            total = sum(worth[name] for name in names) or stated
            label = "ungrouped" if group is None else group
            if element.get("points-policy") == "complete-group":
                pieces = [(label, stated or total, names, "min")]
            elif len({worth[name] for name in names}) == 1:
                pieces = [(label, total, names, "sum")]
            else:
                pieces = [(f"{label}/{name}", worth[name], [name], "min") for name in names]
            by_group[group] = [
                {"name": name, "points": points, "tests": globs_for(own, worth), "scoring": scoring}
                for name, points, own, scoring in pieces
            ]
            for _, points, own, scoring in pieces:
                each = points / len(own) if scoring == "sum" else points
                full_points.setdefault(each or 1.0, []).extend(own)
        for group, subtasks in by_group.items():
            needs = groups.get(group, Element("group")).findall("dependencies/dependency")
            requires = [s["name"] for each in needs for s in by_group.get(each.get("group"), [])]
            for subtask in subtasks if requires else ():
                subtask["requires"] = requires
        subtasks = [subtask for each in by_group.values() for subtask in each]
        if any(subtask["points"] for subtask in subtasks):
            spec = self._draft.spec
            spec["subtasks"] = subtasks
            programs = (spec[role]["program"] for role in ("checker", "interactor") if role in spec)
            if any(
                re.search(rb"quitp|points", (self._draft.folder / p).read_bytes()) for p in programs
            ):
                spec["overrides"] = [{"tests": n, "full_points": p} for p, n in full_points.items()]


def import_polygon(package: Path, draft: Draft, engine: Engine) -> None:
    _Importer(package, draft).run(engine)
