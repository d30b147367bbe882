"""Reads `problem.xml`, and finds the files of a Polygon package that it names."""

import re
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from judge.model.errors import UsageError
from judge.model.units import parse_number

_MOST_TESTS = 100_000
_PATH_PATTERN = r"[^%]*%\d{0,2}d[^%]*"
"""A path with one place for a number, such as `tests/%02d.a`."""
_STATEMENT_SUFFIXES = (".sty", ".tex", ".ftl")


class PolygonTest(NamedTuple):
    """A test that `problem.xml` lists. Its files need not exist: they may have to be generated."""

    name: str
    element: Element
    input: Path
    answer: Path

    @property
    def group(self) -> str | None:
        return self.element.get("group") or None


def names_by_group(tests: list[PolygonTest]) -> dict[str | None, list[str]]:
    """Returns the names of each group's tests. Those in no group are under None."""
    names: dict[str | None, list[str]] = {}
    for test in tests:
        names.setdefault(test.group, []).append(test.name)
    return names


class PolygonPackage:
    """A package's folder, and its parsed `problem.xml`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.xml = folder / "problem.xml"
        self.root = _parse(self.xml)
        judging = self.root.find("judging")
        testset = self.root.find("judging/testset[@name='tests']")
        if testset is None and self.root.find("judging/script") is not None:
            fix = "Import the package that Polygon exports, or add the tests with add-test."
            raise UsageError("is in the format of PCMS, which cannot be imported", fix, self.xml)
        if judging is None or testset is None:
            raise UsageError("has no testset named 'tests'", "Export it again.", self.xml)
        self.testset = testset
        self.judging = judging.attrib
        """The attributes of the element `judging`, such as `input-file`."""

    def path(self, name: str) -> Path:
        """Returns the path that the XML calls `name`. Refuses one that leaves the package."""
        path = self.folder / name.replace("\\", "/")
        if not path.resolve().is_relative_to(self.folder):
            raise UsageError(f"the path {name} leaves the package", "Correct it.", self.xml)
        return path

    def file(self, element: Element) -> Path:
        """Returns the file in an element's attribute `path`, which must exist."""
        path = self.path(element.get("path", ""))
        if not path.is_file():
            raise UsageError(f"{element.get('path')} is missing", "Use a full package.", self.xml)
        return path

    def source(self, program: Element) -> Path | None:
        """Returns the source file of a program, or None if the XML names none."""
        source = program.find("source")
        return None if source is None else self.file(source)

    def number(self, text: str | None, what: str) -> float:
        """Parses a number from the XML. `what` names it in an error."""
        try:
            return parse_number(text or "")
        except ValueError as error:
            raise UsageError(f"cannot read {what}", str(error), self.xml) from None

    def points(self, element: Element) -> float:
        """Returns the points of a test or a group, which are 0 unless they are stated."""
        return self.number(element.get("points", "0"), "points")

    def shared_files(self) -> list[Path]:
        """Returns the resources that the package's own programs may include or read."""
        resources = self.root.iterfind("files/resources/file")
        listed = [self.path(element.get("path", "")) for element in resources]
        paths = dict.fromkeys(listed + sorted(self.folder.glob("files/*.h")))
        return [path for path in paths if path.is_file() and path.suffix not in _STATEMENT_SUFFIXES]

    def tests(self) -> list[PolygonTest]:
        """Returns the tests, which are named by their numbers: `sample-01`, `02` and so on."""
        tests = []
        for number, element in enumerate(self._test_elements(), 1):
            prefix = "sample-" if element.get("sample") == "true" else ""
            data = self._test_path("input-path-pattern", "tests/%02d", number)
            answer = self._test_path("answer-path-pattern", "tests/%02d.a", number)
            tests.append(PolygonTest(f"{prefix}{number:02}", element, data, answer))
        return tests

    def _test_elements(self) -> list[Element]:
        """Returns an element for each test, which is blank if the XML only gives their count."""
        elements = self.testset.findall("tests/test")
        stated_count = self.testset.findtext("test-count", str(len(elements)))
        count = int(self.number(stated_count, "test-count"))
        if count > _MOST_TESTS or (elements and count != len(elements)):
            raise UsageError("test-count is not the number of tests", "Export it again.", self.xml)
        return elements or [Element("test") for _ in range(count)]

    def _test_path(self, tag: str, default_pattern: str, number: int) -> Path:
        pattern = self.testset.findtext(tag) or default_pattern
        if not re.fullmatch(_PATH_PATTERN, pattern):
            raise UsageError(f"cannot read the pattern {pattern}", "Correct it.", self.xml)
        return self.path(pattern % number)


def _parse(path: Path) -> Element:
    try:
        root: Element = ElementTree.fromstring(path.read_bytes())
    except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
        line = error.position[0] if isinstance(error, ParseError) else None
        raise UsageError(f"not plain XML: {error}", "Export it again.", path, line) from None
    return root
