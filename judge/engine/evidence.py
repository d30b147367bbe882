"""Collects the parts of a test and of an output that are shown for a failure.

A terminal gets a few lines of each text. A page has more room, so it gets small texts whole and,
from a large input, the query that the first wrong line of output probably answers.
"""

from judge.checking import locate
from judge.checking.canonical import ChunkSource
from judge.engine.output_check import file_chunks, stream_chunks
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.problem import TestCase
from judge.model.results import Evidence, Snippet
from judge.model.verdict import Verdict

_SHOWN_LINES = 6
_SHOWN_LINES_IF_UNCHECKED = 40
_LINES_AROUND_QUERY = 5
_SMALL_TEXT_BYTES = 16_000
_SMALL_TEXT_LINES = 500


def for_failure(
    evidence: Evidence, task: TaskType, test: TestCase, run: Execution, verdict: Verdict
) -> Evidence:
    """Completes the evidence of a test that did not pass."""
    problem = task.problem
    data = file_chunks(problem, test.input)
    answer = file_chunks(problem, test.answer)
    output = stream_chunks(run.output)
    evidence = evidence._replace(input=locate.opening(data()), dialogue=run.dialogue)
    if evidence.output is None and not task.has_dialogue:  # no comparison has chosen the lines
        lines = _SHOWN_LINES_IF_UNCHECKED if verdict is Verdict.SKIP else _SHOWN_LINES
        evidence = evidence._replace(output=locate.opening(output(), lines))
        if not problem.is_unchecked(test):
            evidence = evidence._replace(expected=locate.opening(answer(), _SHOWN_LINES))
    if task.engine.options.for_pages:
        evidence = _widened(evidence, data, answer, output)
    return evidence


def _widened(
    evidence: Evidence, data: ChunkSource, answer: ChunkSource, output: ChunkSource
) -> Evidence:
    shown_input = _whole_if_small(evidence.input, data)
    query = None
    if shown_input and shown_input.more and evidence.expected:
        query = _query_of(evidence.expected, len(shown_input.lines), data, answer)
    return evidence._replace(
        input=shown_input,
        expected=_whole_if_small(evidence.expected, answer),
        output=_whole_if_small(evidence.output, output),
        query=query,
    )


def _query_of(
    expected: Snippet, shown_lines: int, data: ChunkSource, answer: ChunkSource
) -> Snippet | None:
    """Returns the input around the query of the first wrong line, unless that is shown already.

    Queries usually come last in an input, each with one line of output. So the query is as far
    from the end of the input as its line is from the end of the answer.
    """
    if expected.mark is None:
        return None
    input_lines = _count_lines(data)
    answer_lines = _count_lines(answer)
    wrong_line = expected.first_line - 1 + expected.mark[0]
    query_line = input_lines - answer_lines + wrong_line
    if answer_lines <= 1 or not shown_lines <= query_line < input_lines:
        return None
    place = locate.place_at(data(), locate.offset_of_line(data(), query_line))
    return place.snippet(above=_LINES_AROUND_QUERY, below=_LINES_AROUND_QUERY, marked=False)


def _count_lines(source: ChunkSource) -> int:
    return sum(chunk.count(b"\n") for chunk in source())


def _whole_if_small(part: Snippet | None, source: ChunkSource) -> Snippet | None:
    """Returns the whole text in place of a part of it, with the same mark, if the text is small."""
    if part is None:
        return None
    content = _small_text(source)
    if not content:
        return part
    lines = content.decode(errors="backslashreplace").removesuffix("\n").split("\n")
    if part.mark is None:
        return Snippet(tuple(lines))
    index, column = part.mark
    row = part.first_line - 1 + index
    while len(lines) <= row:  # the mark may lie past the end
        lines.append("")
    if part.lines[index].startswith("…"):  # the column counts from where that line was cut
        lines[row] = part.lines[index]
    return Snippet(tuple(lines), mark=(row, column))


def _small_text(source: ChunkSource) -> bytes | None:
    content = b""
    for chunk in source():
        content += chunk
        if len(content) > _SMALL_TEXT_BYTES or content.count(b"\n") > _SMALL_TEXT_LINES:
            return None
    return content
