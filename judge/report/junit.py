"""Results as JUnit XML: a suite for each solution, failing only where a result is unexpected."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.style import harmless, harmless_lines

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def _add_case(
    suite: Element, name: str, seconds: float, verdict: Verdict, message: str, ok: bool
) -> None:
    case = SubElement(
        suite,
        "testcase",
        classname=suite.attrib["name"],
        name=harmless(name),
        time=f"{seconds:.3f}",
    )
    text = harmless_lines(f"{verdict}: {message}" if message else verdict.value)
    if verdict is Verdict.SKIP:
        SubElement(case, "skipped", message=text)
    elif not ok:
        tag = "error" if verdict is Verdict.JE else "failure"
        SubElement(case, tag, type=verdict.value, message=text.partition("\n")[0]).text = text
    elif verdict.failed:
        SubElement(case, "system-out").text = f"as expected, {text}"


def _count(element: Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    for attribute, tag in _COUNTED.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))


def junit_document(results: Sequence[SolutionResult]) -> bytes:
    root = Element("testsuites", name="judge")
    for result in results:
        suite = SubElement(root, "testsuite", name=harmless(f"{result.problem}/{result.solution}"))
        for test in result.tests:
            ok = result.ok or not test.verdict.failed
            _add_case(suite, test.name, test.time_s, test.verdict, test.message, ok)
        if not result.tests or not (result.ok or result.verdict.failed):
            message = result.message or f"expected {result.expected}"
            _add_case(suite, "verdict", 0, result.verdict, message, result.ok)
        _count(suite)
    _count(root)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
