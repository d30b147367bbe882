"""Results as JUnit XML, for CI: a suite for each solution, and a case for each of its tests.

A case fails only if its solution's result is unexpected. So a wrong solution that gets the WA it
should get keeps the build green.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.style import harmless, harmless_lines

_TAGS_BY_COUNTER = {"failures": "failure", "errors": "error", "skipped": "skipped"}
"""For each attribute of a suite that holds a count, the tag of the elements that it counts."""


def junit_document(results: Sequence[SolutionResult]) -> bytes:
    root = Element("testsuites", name="judge")
    for result in results:
        _add_suite(root, result)
    _set_counts(root)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _add_suite(root: Element, result: SolutionResult) -> None:
    suite = SubElement(root, "testsuite", name=harmless(f"{result.problem}/{result.solution}"))
    for test in result.tests:
        case = _add_case(suite, test.name, test.time_s)
        is_expected = result.ok or not test.verdict.failed
        _add_outcome(case, test.verdict, test.message, is_expected)
    # The solution gets a case of its own if no test tells the story: it did not compile, say, or
    # it passed although it should have failed.
    is_unexpected_without_failure = not result.ok and not result.verdict.failed
    if not result.tests or is_unexpected_without_failure:
        case = _add_case(suite, "verdict", seconds=0)
        message = result.message or f"expected {result.expected}"
        _add_outcome(case, result.verdict, message, is_expected=result.ok)
    _set_counts(suite)


def _add_case(suite: Element, name: str, seconds: float) -> Element:
    classname = suite.attrib["name"]
    return SubElement(
        suite, "testcase", classname=classname, name=harmless(name), time=f"{seconds:.3f}"
    )


def _add_outcome(case: Element, verdict: Verdict, message: str, is_expected: bool) -> None:
    """Marks a case as failed, skipped or failed as expected. A plain pass needs no mark."""
    text = harmless_lines(f"{verdict}: {message}" if message else verdict.value)
    if not is_expected:
        tag = "error" if verdict is Verdict.JE else "failure"
        first_line = text.partition("\n")[0]
        SubElement(case, tag, type=verdict.value, message=first_line).text = text
    elif verdict is Verdict.SKIP:
        SubElement(case, "skipped", message=text)
    elif verdict.failed:
        SubElement(case, "system-out").text = f"as expected, {text}"


def _set_counts(element: Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    for attribute, tag in _TAGS_BY_COUNTER.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
