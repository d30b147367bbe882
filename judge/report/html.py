"""Pages for the browser: the report, and a student's feedback. Each is one self-contained file.

A feedback page is rendered here in full. The report is drawn in the browser, by the scripts in
`templates/`, from JSON that `Report` embeds in the page. `templates/data.js` describes that JSON.
"""

import base64
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import jinja2
from markupsafe import Markup

from judge.model.class_findings import MarkedFile, MistakeGroup, SimilarPair
from judge.model.marks import Marks, Work
from judge.model.names import is_sample
from judge.model.results import Evidence, Snippet, SolutionResult, TestResult
from judge.model.units import MIB, count_of, format_score
from judge.model.verdict import Verdict
from judge.report.beginners import for_student, hidden_outcomes
from judge.report.class_findings import CAUTION
from judge.report.style import harmless, harmless_lines

if TYPE_CHECKING:
    from judge.report.audit import AuditSection

TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("data.js", "elements.js", "charts.js", "details.js", "matrix.js", "report.js")
"""The report's scripts. They are joined in this order, and share one scope."""
_VERDICTS = list(Verdict)
"""In the report's JSON, a test's verdict is one digit: its index in this list."""

# As the stored texts of a report reach each of these sizes, it stops taking one more kind of text.
_ROOM_FOR_ALL_EVIDENCE = 8 * MIB
_ROOM_FOR_FIRST_FAILURES_AND_SOURCES = 16 * MIB
_ROOM_FOR_MESSAGES = 20 * MIB
_MOST_GROUPS_OF_A_PROBLEM = 20


def results_page(
    results: Iterable[SolutionResult],
    recommended: Mapping[str, float | None] | None = None,
    audits: Sequence["AuditSection"] = (),
) -> bytes:
    """Returns the report of some solutions. `recommended` has an audit's time limits by problem."""
    report = Report("Judge report", is_class=False)
    report.recommended = recommended or {}
    report.audits = audits
    for result in results:
        report.add(result.solution, result)
    return report.page()


def feedback_page(student: str, works: Sequence[Work], reveal: bool = False) -> bytes:
    """Returns a student's page, with the details of the samples or, with `reveal`, all tests."""
    problems = [_feedback_on_problem(work, reveal) for work in works]
    marks = Marks(student, tuple(work.mark for work in works))
    return _template("feedback.html").render(marks=marks, problems=problems).encode()


def similar_page(pairs: Sequence[SimilarPair]) -> bytes:
    """Returns the page of `judge similar`."""
    return _template("similar.html").render(pairs=_shown(pairs), caution=CAUTION).encode()


def _shown(pairs: Sequence[SimilarPair]) -> list[SimilarPair]:
    return [pair for pair in pairs if pair.sides]


def _feedback_on_problem(work: Work, reveal: bool) -> dict[str, object]:
    result = work.result
    shown = []
    hidden = []
    for test in result.tests:
        if reveal or is_sample(test.name):
            shown.append((test, evidence_sections(test.evidence)))
        else:
            hidden.append(test)
    return {
        "mark": work.mark,
        "file": result.solution,
        "verdict": result.verdict,
        "message": "" if result.verdict is Verdict.JE else result.message,
        "subtasks": result.subtasks,
        "shown": shown,
        # The template is not given a hidden test's name, nor the time, memory or exit code, in
        # which a program could spell out its input.
        "hidden": hidden_outcomes(hidden, work.sources),
        "passed": result.passed,
        "total": len(result.tests),
    }


class _SharedValues:
    """A JSON list in which equal values are stored once, as many students fail in the same way."""

    def __init__(self) -> None:
        self.size = 0
        """The length of all the stored values, as JSON."""
        self._index_by_json: dict[str, int] = {}

    def index_of(self, value: object) -> int:
        """Stores a value unless it is there already, and returns its place in the list."""
        text = json.dumps(value)
        if text not in self._index_by_json:
            self._index_by_json[text] = len(self._index_by_json)
            self.size += len(text)
        return self._index_by_json[text]

    def as_json(self) -> str:
        return _json_list(self._index_by_json)


class Report:
    """The report page, which takes results one at a time.

    Each result is turned into JSON text at once, so that a large class fits in memory.
    """

    def __init__(self, title: str, is_class: bool) -> None:
        self.recommended: Mapping[str, float | None] = {}
        """The time limit in seconds that an audit recommends, by problem."""
        self.audits: Sequence[AuditSection] = ()
        """What an audit found, which the page shows above the results."""
        self.pairs: Sequence[SimilarPair] = ()
        self._groups: list[MistakeGroup] = []
        self._examples: dict[tuple[str, str], list[MarkedFile]] = {}
        """The files of each group's first student, by student and problem."""
        self._title = title
        self._is_class = is_class
        self._test_names_by_problem: dict[str, list[str]] = {}
        self._json_rows_by_problem: dict[str, list[str]] = {}
        self._title_by_problem: dict[str, str] = {}
        self._doubts_of_students: list[list[str]] = []
        self._shared = _SharedValues()

    def add_groups(self, groups: Sequence[MistakeGroup]) -> None:
        """Takes the largest groups. Their examples come later, with `add_student`."""
        shared = [group for group in groups if len(group.students) > 1]
        for _, of_problem in groupby(shared, lambda group: group.problem):
            self._groups += islice(of_problem, _MOST_GROUPS_OF_A_PROBLEM)
        self._examples = {(group.students[0], group.problem): [] for group in self._groups}

    def add_student(self, student: str, works: Sequence[Work], doubts: Sequence[str]) -> None:
        """Adds a student's row to each problem. `doubts` are things for the teacher to look at."""
        self._doubts_of_students.append([harmless(doubt) for doubt in doubts])
        for work in works:
            mark = work.mark
            if (student, mark.problem) in self._examples:
                files = [MarkedFile(name, text) for name, text in work.sources.items()]
                self._examples[student, mark.problem] = files
            self._title_by_problem[mark.problem] = harmless(mark.title)
            self.add(
                student,
                work.result,
                verdict=mark.state,
                notes=[harmless(note) for note in mark.notes],
                sources=self._store_sources(work.sources),
                score=None if mark.points is None else round(mark.points, 4),
                max=mark.worth,
            )

    def add(self, label: str, result: SolutionResult, **extra_fields: object) -> None:
        """Adds a row to the result's problem. `extra_fields` add to the row's, or replace them."""
        tests = result.tests
        if not self._test_names_by_problem.get(result.problem):
            self._test_names_by_problem[result.problem] = [harmless(test.name) for test in tests]
        row = {
            "label": harmless(label),
            "file": harmless(result.solution),
            "language": result.language,
            "verdict": result.verdict,
            "expected": "" if self._is_class else result.expected,
            "ok": result.ok,
            "score": round(result.score, 4),
            "max": result.max_score,
            "limit": result.time_limit_s * 1000,
            "message": harmless_lines(result.message),
            "subtasks": [
                [harmless(subtask.name), subtask.verdict, subtask.score, subtask.max_score]
                for subtask in result.subtasks
            ],
            "marks": "".join(str(_VERDICTS.index(test.verdict)) for test in tests),
            "ms": [round(test.time_s * 1000) for test in tests],
            "mib": [round(test.memory_mib) for test in tests],
            "details": self._store_details(result),
            **extra_fields,
        }
        rows = self._json_rows_by_problem.setdefault(result.problem, [])
        rows.append(json.dumps(row, separators=(",", ":")))

    def page(self) -> bytes:
        script = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
        page = _template("report.html").render(
            title=harmless(self._title),
            audits=self.audits,
            groups=[
                (each, self._examples[each.students[0], each.problem]) for each in self._groups
            ],
            pairs=_shown(self.pairs),
            caution=CAUTION,
            # Without any `<`, no text of a user's can end the element that holds the data.
            data=Markup(self._data_as_json().replace("<", "\\u003c")),
            script=Markup(script),
            # The page's content security policy lets only the script with this hash run.
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode()

    def _store_sources(self, sources: Mapping[str, str]) -> list[int]:
        """Stores a student's files if there is room, and returns their shared indices."""
        if self._shared.size >= _ROOM_FOR_FIRST_FAILURES_AND_SOURCES:
            return []
        return [
            self._shared.index_of({"title": harmless(name), "source": harmless_lines(text)})
            for name, text in sources.items()
        ]

    def _store_details(self, result: SolutionResult) -> dict[int, list[int]]:
        """Stores what there is to say about each test, and returns the shared indices by test."""
        first_failure = result.first_failure
        return {
            position: self._store_test(test, is_first_failure=test is first_failure)
            for position, test in enumerate(result.tests)
            if test.message or test.evidence
        }

    def _store_test(self, test: TestResult, is_first_failure: bool) -> list[int]:
        """Stores a test's message and then its evidence, as far as there is room."""
        if self._shared.size >= _ROOM_FOR_MESSAGES:
            return []
        parts: list[object] = [harmless_lines(test.message)]
        room = _ROOM_FOR_FIRST_FAILURES_AND_SOURCES if is_first_failure else _ROOM_FOR_ALL_EVIDENCE
        if self._shared.size < room:
            parts += evidence_sections(test.evidence)
        return [self._shared.index_of(part) for part in parts]

    def _data_as_json(self) -> str:
        return _json_object(
            isClass=json.dumps(self._is_class),
            verdicts=json.dumps([[verdict.value, verdict.meaning] for verdict in _VERDICTS]),
            doubts=json.dumps(self._doubts_of_students),
            shared=self._shared.as_json(),
            problems=_json_list(map(self._problem_as_json, self._json_rows_by_problem)),
        )

    def _problem_as_json(self, problem: str) -> str:
        return _json_object(
            id=json.dumps(harmless(problem)),
            tests=json.dumps(self._test_names_by_problem[problem]),
            title=json.dumps(self._title_by_problem.get(problem, "")),
            recommended=json.dumps(self.recommended.get(problem)),
            rows=_json_list(self._json_rows_by_problem[problem]),
        )


def _json_list(items: Iterable[str]) -> str:
    """Makes a JSON list of items that are JSON text already."""
    return f"[{','.join(items)}]"


def _json_object(**fields: str) -> str:
    """Makes a JSON object of values that are JSON text already."""
    members = ",".join(f'"{name}":{value}' for name, value in fields.items())
    return f"{{{members}}}"


class _MarkedLine(NamedTuple):
    """A line of a test's text, split around the word at which the first difference lies."""

    number: int
    before: str
    difference: str = ""
    after: str = ""


def evidence_sections(evidence: Evidence | None) -> list[dict[str, object]]:
    """Returns the texts of a test as titled sections, each with either `lines` or a `text`."""
    if evidence is None:
        return []
    snippets = {
        "Input": evidence.input,
        "Input, near the difference": evidence.query,
        "Expected": evidence.expected,
        "Output": evidence.output,
    }
    texts = {"Interaction": "\n".join(evidence.dialogue), "Stderr": evidence.stderr}
    sections: list[dict[str, object]] = []
    for title, snippet in snippets.items():
        if snippet is not None:
            sections.append({"title": title, "lines": _marked_lines(snippet), "more": snippet.more})
    for title, text in texts.items():
        if text:
            sections.append({"title": title, "text": harmless_lines(text)})
    return sections


def _marked_lines(snippet: Snippet) -> list[_MarkedLine]:
    marked_index, column = snippet.mark or (None, 0)
    lines = []
    for index, line in enumerate(snippet.lines):
        number = snippet.first_line + index
        if index != marked_index:
            lines.append(_MarkedLine(number, harmless(line)))
            continue
        word, space, rest = line[column:].partition(" ")
        difference = harmless(word) or " "  # where a word is missing, a space is highlighted
        before = harmless(line[:column])
        lines.append(_MarkedLine(number, before, difference, after=harmless(space + rest)))
    return lines


def page_environment(folder: Path) -> jinja2.Environment:
    """Returns an environment for the templates in a folder, in which users' text stays text."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"plain": harmless_lines, "count_of": count_of}
    return environment


@functools.cache
def _template(name: str) -> jinja2.Template:
    environment = page_environment(TEMPLATES)
    environment.filters |= {"score": format_score, "for_student": for_student}
    return environment.get_template(name)
