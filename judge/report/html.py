"""Pages for the browser: the report, and a student's feedback. Each is one self-contained file."""

import base64
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from judge.model.marks import Marks, Work
from judge.model.names import is_sample
from judge.model.results import Evidence, Snippet, SolutionResult, TestResult
from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report.style import harmless, harmless_lines

_TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("elements.js", "charts.js", "details.js", "report.js")
_VERDICTS = list(Verdict)
_DETAIL_BUDGET = 16 << 20


@functools.cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"score": format_score, "plain": harmless_lines}
    return environment.get_template(name)


def _marked(snippet: Snippet) -> list[tuple[int, str, str, str]]:
    """Returns each line's number and its text: before the first difference, at it, and after it."""
    lines = []
    for index, line in enumerate(snippet.lines):
        column = snippet.mark[1] if snippet.mark and snippet.mark[0] == index else None
        word, space, rest = line[column:].partition(" ") if column is not None else ("", "", "")
        at = harmless(word) or " " * (column is not None)
        lines.append(
            (snippet.first_line + index, harmless(line[:column]), at, harmless(space + rest))
        )
    return lines


def _sections(evidence: Evidence | None) -> list[dict[str, object]]:
    if evidence is None:
        return []
    snippets = {"Input": evidence.input, "Input, near the difference": evidence.query}
    snippets |= {"Expected": evidence.expected, "Output": evidence.output}
    texts = {"Interaction": "\n".join(evidence.dialogue), "Stderr": evidence.stderr}
    return [
        {"title": title, "lines": _marked(each), "more": each.more}
        for title, each in snippets.items()
        if each
    ] + [{"title": title, "text": harmless_lines(text)} for title, text in texts.items() if text]


class Report:
    """Takes results one at a time and keeps them compact, so that a large class fits in memory."""

    def __init__(self, title: str, is_class: bool) -> None:
        self.recommended: Mapping[str, float | None] = {}
        self._title = title
        self._is_class = is_class
        self._tests: dict[str, list[str]] = {}
        self._rows: dict[str, list[str]] = {}
        self._titles: dict[str, str] = {}
        self._doubts: list[list[str]] = []
        self._shared: dict[str, int] = {}
        self._room = _DETAIL_BUDGET

    def _share(self, value: object) -> int:
        # Many students fail on the same input in the same way; that is stored once.
        text = json.dumps(value)
        if text not in self._shared:
            self._room -= len(text)
        return self._shared.setdefault(text, len(self._shared))

    def _detail(self, test: TestResult, is_first: bool) -> list[int]:
        # Half of the room is kept for everyone's first failure.
        has_room = self._room > (0 if is_first else _DETAIL_BUDGET // 2)
        parts = [harmless_lines(test.message), *(_sections(test.evidence) if has_room else ())]
        return [self._share(part) for part in parts] if self._room > -_DETAIL_BUDGET // 4 else []

    def add_student(self, student: str, works: Sequence[Work], doubts: Sequence[str]) -> None:
        self._doubts.append([*map(harmless, doubts)])
        for mark, result, sources in works:
            self._titles[mark.problem] = harmless(mark.title)
            files = ({"title": harmless(n), "text": harmless_lines(t)} for n, t in sources.items())
            shown = [*map(self._share, files)] if self._room > 0 else []
            figures = {"score": mark.points and round(mark.points, 4), "max": mark.worth}
            notes = [*map(harmless, mark.notes)]
            self.add(student, result, verdict=mark.state, notes=notes, sources=shown, **figures)

    def add(self, label: str, result: SolutionResult, **more: object) -> None:
        tests, first = result.tests, result.first_failure
        if not self._tests.get(result.problem):
            self._tests[result.problem] = [harmless(test.name) for test in tests]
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
                [harmless(s.name), s.verdict, s.score, s.max_score] for s in result.subtasks
            ],
            "marks": "".join(str(_VERDICTS.index(test.verdict)) for test in tests),
            "ms": [round(test.time_s * 1000) for test in tests],
            "mib": [round(test.memory_mib) for test in tests],
            "details": {
                i: self._detail(t, t is first)
                for i, t in enumerate(tests)
                if t.message or t.evidence
            },
            **more,
        }
        self._rows.setdefault(result.problem, []).append(json.dumps(row, separators=(",", ":")))

    def page(self) -> bytes:
        problems = ",".join(
            f'{{"id":{json.dumps(harmless(name))},"tests":{json.dumps(self._tests[name])},'
            f'"title":{json.dumps(self._titles.get(name, ""))},'
            f'"recommended":{json.dumps(self.recommended.get(name))},"rows":[{",".join(rows)}]}}'
            for name, rows in self._rows.items()
        )
        verdicts = json.dumps([[each.value, each.meaning] for each in _VERDICTS])
        data = (
            f'{{"isClass":{json.dumps(self._is_class)},"verdicts":{verdicts},'
            f'"doubts":{json.dumps(self._doubts)},'
            f'"shared":[{",".join(self._shared)}],"problems":[{problems}]}}'
        )
        script = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
        return (
            _template("report.html")
            .render(
                title=harmless(self._title),
                data=Markup(data.replace("<", "\\u003c")),  # so that no text can end the element
                script=Markup(script),
                script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            )
            .encode()
        )


def results_page(
    results: Iterable[SolutionResult], recommended: Mapping[str, float | None] | None = None
) -> bytes:
    """Takes any time limits that an audit recommends, by problem."""
    report = Report("Judge report", is_class=False)
    report.recommended = recommended or {}
    for result in results:
        report.add(result.solution, result)
    return report.page()


def feedback_page(student: str, works: Sequence[Work], reveal: bool = False) -> bytes:
    # The template is given nothing of a hidden test but its verdict. Not its name, nor the time,
    # memory or exit code, in which a program could spell out its input.
    problems = [
        {
            "mark": mark,
            "file": result.solution,
            "verdict": result.verdict,
            "message": result.message if result.verdict is not Verdict.JE else "",
            "subtasks": result.subtasks,
            "shown": [
                (t, _sections(t.evidence)) for t in result.tests if reveal or is_sample(t.name)
            ],
            "hidden": [t.verdict for t in result.tests if not (reveal or is_sample(t.name))],
        }
        for mark, result, _ in works
    ]
    marks = Marks(student, tuple(each.mark for each in works))
    return _template("feedback.html").render(marks=marks, problems=problems).encode()
