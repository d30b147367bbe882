"""Reads `problem.xml`, and finds the files of a Polygon package that it names."""

import re
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from judge.model.errors import UsageError
from judge.model.units import parse_number


class Test(NamedTuple):
    name: str
    element: Element
    input: Path
    answer: Path

    @property
    def group(self) -> str | None:
        return self.element.get("group") or None


def by_group(tests: list[Test]) -> dict[str | None, list[str]]:
    names: dict[str | None, list[str]] = {}
    for test in tests:
        names.setdefault(test.group, []).append(test.name)
    return names


class Package:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.xml = folder / "problem.xml"
        try:
            self.root: Element = ElementTree.fromstring(self.xml.read_bytes())
        except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
            line = error.position[0] if isinstance(error, ParseError) else None
            raise UsageError(
                f"not plain XML: {error}", "Export it again.", self.xml, line
            ) from None
        testset = self.root.find("judging/testset[@name='tests']")
        if testset is None:
            raise UsageError("has no testset named 'tests'", "Export it again.", self.xml)
        self.testset = testset
        self.judging = next(self.root.iterfind("judging")).attrib

    def path(self, name: str) -> Path:
        path = self.folder / name.replace("\\", "/")
        if not path.resolve().is_relative_to(self.folder):
            raise UsageError(f"the path {name} leaves the package", "Correct it.", self.xml)
        return path

    def file(self, element: Element) -> Path:
        if not (path := self.path(element.get("path", ""))).is_file():
            raise UsageError(f"{element.get('path')} is missing", "Use a full package.", self.xml)
        return path

    def source(self, program: Element | None) -> Path | None:
        source = None if program is None else program.find("source")
        return None if source is None else self.file(source)

    def number(self, text: str | None, what: str) -> float:
        try:
            return parse_number(text or "")
        except ValueError as error:
            raise UsageError(f"cannot read {what}", str(error), self.xml) from None

    def tests(self) -> list[Test]:
        elements = self.testset.findall("tests/test")
        count = int(
            self.number(self.testset.findtext("test-count", str(len(elements))), "test-count")
        )
        if count > 100_000 or (elements and count != len(elements)):
            raise UsageError("test-count is not the number of tests", "Export it again.", self.xml)
        tests = []
        for number, element in enumerate(elements or [Element("test")] * count, 1):
            paths = []
            for key, default in (("input", "tests/%02d"), ("answer", "tests/%02d.a")):
                pattern = self.testset.findtext(f"{key}-path-pattern") or default
                if not re.fullmatch(r"[^%]*%\d{0,2}d[^%]*", pattern):
                    raise UsageError(f"cannot read the pattern {pattern}", "Correct it.", self.xml)
                paths.append(self.path(pattern % number))
            name = f"{'sample-' * (element.get('sample') == 'true')}{number:02}"
            tests.append(Test(name, element, *paths))
        return tests
