"""Imports the solutions of a Polygon package, and the graders that are built with them."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from judge.exchange.draft import Draft
from judge.exchange.notes import Consequence, UnrepresentableError
from judge.exchange.polygon.package import PolygonPackage

_ACCEPTED_TAGS = ("main", "accepted")
_EXPECTATIONS: dict[str, object] = {
    "rejected": ["WA", "PA", "TLE", "MLE", "OLE", "RE"],
    "wrong-answer": {"required": ["WA", "PA"]},
    "presentation-error": {"required": ["WA"]},
    "time-limit-exceeded": {"required": ["TLE"]},
    "memory-limit-exceeded": {"required": ["MLE"]},
    "runtime-error": {"required": ["RE"]},
    "time-limit-exceeded-or-accepted": ["AC", "TLE"],
    "time-limit-exceeded-or-memory-limit-exceeded": ["TLE", "MLE"],
}
"""The entry under `expect:` for each of the other tags that promise a result."""
_LANGUAGES = {"js": "javascript", "c++": "cpp"}
"""Our names for languages, where Polygon's differ."""
_IMPORTS_SOLUTION = rb"(import|from)\s+solution\b"


def _language_of_type(source_type: str) -> str:
    """Returns our language for a type such as `cpp.g++17` or `java11`, or a glob like `cpp.*`."""
    family = re.split(r"[.*\d]", source_type.strip())[0]
    return _LANGUAGES.get(family, family)


def add_graders(package: PolygonPackage, draft: Draft) -> None:
    """Supplies the resources that Polygon builds or runs together with each solution."""
    by_language = _grader_files(package, draft)
    for language, files in by_language.items():
        if language not in draft.languages.by_id:
            feature = f"the grader for {language} was left out: unknown language"
            draft.lose(feature, Consequence.SOLUTION_MAY_FAIL)
            continue
        main = _python_grader(files, package) if language == "python" else None
        draft.supply(language, *(path for path in files if path != main))
        if main:
            draft.copy_to(main, draft.supplied / language / "main.py")
    if "c" in by_language and "cpp" not in by_language:
        draft.supply("cpp")


def _grader_files(package: PolygonPackage, draft: Draft) -> dict[str, dict[Path, Element]]:
    """Returns, for each language, the files that go with its solutions and their XML elements."""
    by_language: dict[str, dict[Path, Element]] = {}
    for element in package.root.iterfind("files/resources/file"):
        users = [asset.get("name", "").lower() for asset in element.iterfind("assets/asset")]
        if "solution" in users:
            path = package.file(element)
            for language in _served_languages(element, path, draft):
                by_language.setdefault(language, {})[path] = element
    return by_language


def _served_languages(element: Element, path: Path, draft: Draft) -> list[str]:
    """Returns the languages that a resource is for: those stated, or its own, or else all."""
    stated = []
    for source_type in re.split(r"[;,]", element.get("for-types", "")):
        name = _language_of_type(source_type)
        if name:
            stated.append(name)
    if stated:
        return stated
    detected = draft.languages.of_file(path.name)
    if detected:
        return [detected.id]
    return [language.id for language in draft.languages.by_id.values() if language.extensions]


def _python_grader(files: dict[Path, Element], package: PolygonPackage) -> Path | None:
    """Returns the file that runs in the solution's place, or None if all are libraries."""
    sources = [path for path in files if path.suffix == ".py"]
    graders = [path for path in sources if files[path].get("main") == "true"]
    if not graders:
        graders = [path for path in sources if re.search(_IMPORTS_SOLUTION, path.read_bytes())]
    if len(graders) > 1:
        raise UnrepresentableError("several Python graders", package.xml)
    return graders[0] if graders else None


def add_solutions(package: PolygonPackage, draft: Draft) -> None:
    """Adds each solution that can be judged here, with the result that its tag promises."""
    for element in package.root.iterfind("assets/solutions/solution"):
        tag = element.get("tag", "")
        source = element.find("source")
        if source is None:
            draft.lose(f"a solution tagged '{tag}' has no source", Consequence.SOLUTION_NOT_JUDGED)
            continue
        path = package.file(source)
        if element.find("extra-tags/*") is not None:
            feature = f"{path.name}: its tags for single groups were ignored"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
        _add_solution(draft, path, tag, source.get("type", ""))


def _add_solution(draft: Draft, path: Path, tag: str, source_type: str) -> None:
    if source_type.startswith(("python.2", "python.pypy2")):
        draft.lose(f"{path.name} was left out: it is Python 2", Consequence.SOLUTION_NOT_JUDGED)
        return
    if tag not in _ACCEPTED_TAGS and tag not in _EXPECTATIONS:
        feature = f"{path.name} was left out: it is tagged '{tag}'"
        draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        return
    name = draft.add_solution(path, prefix=tag)
    if tag in _EXPECTATIONS:
        draft.expect(name, _EXPECTATIONS[tag])
    if tag == "main":
        draft.spec["reference"] = name
    stated = "pypy" if "pypy" in source_type else _language_of_type(source_type)
    detected = draft.languages.of_file(name)
    if stated in draft.languages.by_id and (detected is None or detected.id != stated):
        draft.spec.setdefault("languages", {})[name] = stated
    elif detected is None:
        feature = f"{path.name} will be skipped: unknown language"
        draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
