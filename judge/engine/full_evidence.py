"""Widens a failure's evidence for a page: small texts whole, and of a large input its query."""

from judge.checking import locate
from judge.checking.canonical import ChunkSource
from judge.model.results import Evidence, Snippet

_SMALL_BYTES, _SMALL_LINES = 16_000, 500


def widened(
    evidence: Evidence, data: ChunkSource, answer: ChunkSource, output: ChunkSource
) -> Evidence:
    expected, whole_input = evidence.expected, _whole(evidence.input, data)
    query = None
    if whole_input and whole_input.more and expected and expected.mark:
        # Queries usually come last, each with one line of output.
        lines = [sum(chunk.count(b"\n") for chunk in each()) for each in (data, answer)]
        line = lines[0] - lines[1] + expected.first_line + expected.mark[0] - 1
        if lines[1] > 1 and len(whole_input.lines) <= line < lines[0]:
            query = locate.place_at(data(), locate.offset_of_line(data(), line)).snippet(
                5, 5, False
            )
    return evidence._replace(
        input=whole_input,
        expected=_whole(expected, answer),
        output=_whole(evidence.output, output),
        query=query,
    )


def _whole(part: Snippet | None, source: ChunkSource) -> Snippet | None:
    content = b""
    for chunk in source() if part else ():
        content += chunk
        if len(content) > _SMALL_BYTES or content.count(b"\n") > _SMALL_LINES:
            return part
    if not (part and content):
        return part
    lines = content.decode(errors="backslashreplace").removesuffix("\n").split("\n")
    if not part.mark:
        return Snippet(tuple(lines))
    row, column = part.first_line - 1 + part.mark[0], part.mark[1]
    lines += [""] * (row + 1 - len(lines))
    if part.lines[part.mark[0]].startswith("…"):  # the mark counts from where that line was cut
        lines[row] = part.lines[part.mark[0]]
    return Snippet(tuple(lines), mark=(row, column))
