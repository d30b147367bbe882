"""Pages for the browser: the report, and a student's feedback. Each is one self-contained file."""

import base64
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from judge.model.names import is_sample
from judge.model.results import Evidence, Snippet, SolutionResult, TestResult
from judge.model.units import format_score
from judge.model.verdict import Verdict
from judge.report.style import harmless, harmless_lines

_TEMPLATES = Path(__file__).parent / "templates"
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
    snippets = {"Input": evidence.input, "Expected": evidence.expected, "Output": evidence.output}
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
        self._shared: dict[str, int] = {}
        self._room = _DETAIL_BUDGET

    def _share(self, value: object) -> int:
        # Many students fail on the same input in the same way; that is stored once.
        text = json.dumps(value)
        if text not in self._shared:
            self._room -= len(text)
        return self._shared.setdefault(text, len(self._shared))

    def _detail(self, test: TestResult) -> list[int]:
        parts = [harmless_lines(test.message), *_sections(test.evidence)]
        return [self._share(part) for part in parts] if self._room > 0 else []

    def add(self, label: str, result: SolutionResult, graded: bool = True) -> None:
        tests = result.tests
        if not self._tests.get(result.problem):
            self._tests[result.problem] = [harmless(test.name) for test in tests]
        row = {
            "label": harmless(label),
            "file": harmless(result.solution),
            "language": result.language,
            "verdict": result.verdict,
            "expected": "" if self._is_class else result.expected,
            "ok": result.ok,
            "score": round(result.score, 4) if graded else None,
            "max": result.max_score,
            "limit": result.time_limit_s * 1000,
            "message": harmless_lines(result.message),
            "subtasks": [
                [harmless(s.name), s.verdict, s.score, s.max_score] for s in result.subtasks
            ],
            "marks": "".join(str(_VERDICTS.index(test.verdict)) for test in tests),
            "ms": [round(test.time_s * 1000) for test in tests],
            "mib": [round(test.memory_mib) for test in tests],
            "details": {i: self._detail(t) for i, t in enumerate(tests) if t.message or t.evidence},
        }
        self._rows.setdefault(result.problem, []).append(json.dumps(row, separators=(",", ":")))

    def page(self) -> bytes:
        problems = ",".join(
            f'{{"id":{json.dumps(harmless(name))},"tests":{json.dumps(self._tests[name])},'
            f'"recommended":{json.dumps(self.recommended.get(name))},"rows":[{",".join(rows)}]}}'
            for name, rows in self._rows.items()
        )
        verdicts = json.dumps([[each.value, each.meaning] for each in _VERDICTS])
        data = (
            f'{{"isClass":{json.dumps(self._is_class)},"verdicts":{verdicts},'
            f'"shared":[{",".join(self._shared)}],"problems":[{problems}]}}'
        )
        script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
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


def feedback_page(student: str, results: Sequence[tuple[SolutionResult, bool]]) -> bytes:
    # The template is given nothing of a hidden test but its verdict. Not its name, nor the time,
    # memory or exit code, in which a program could spell out its input.
    problems = [
        {
            "id": result.problem,
            "file": result.solution,
            "verdict": result.verdict,
            "graded": graded,
            "score": result.score,
            "max_score": result.max_score,
            "message": result.message if graded else "",
            "subtasks": result.subtasks,
            "samples": [(t, _sections(t.evidence)) for t in result.tests if is_sample(t.name)],
            "hidden": [test.verdict for test in result.tests if not is_sample(test.name)],
        }
        for result, graded in results
    ]
    return _template("feedback.html").render(student=student, problems=problems).encode()
