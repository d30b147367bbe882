"""A Markdown statement as the LaTeX that a Kattis package needs. Only common markup is kept."""

import re

_ESCAPES = {each: f"\\{each}" for each in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_SPANS = ((r"`([^`]+)`", "texttt"), (r"\*\*([^*]+)\*\*", "textbf"), (r"\*([^*\s][^*]*)\*", "emph"))


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(each, each) for each in text)


def _inline(text: str) -> str:
    text = _escaped(text)
    for pattern, command in _SPANS:
        text = re.sub(pattern, rf"\\{command}{{\1}}", text)
    return text


def _paragraph(text: str) -> str:
    if heading := re.match(r"(#+) +(.*)\n?", text):
        title = rf"\section*{{{_inline(heading[2])}}}" if len(heading[1]) > 1 else ""
        return f"{title}\n{_paragraph(text[heading.end() :])}".strip()
    if text.startswith("- "):
        items = (rf"\item {_inline(item)}" for item in re.split(r"(?m)^- ", text)[1:])
        return "\\begin{itemize}\n" + "".join(items) + "\n\\end{itemize}"
    return _inline(text)


def statement(title: str, markdown: str) -> str:
    blocks = [rf"\problemname{{{_escaped(title)}}}"]
    for index, part in enumerate(re.split(r"(?m)^```.*\n?", markdown)):
        if index % 2:
            blocks.append(
                "\\begin{verbatim}\n" + part.replace("\\end{", "\\end {") + "\\end{verbatim}"
            )
        else:
            blocks += map(_paragraph, re.split(r"\n\s*\n", part.strip()))
    return "\n\n".join(filter(None, blocks)) + "\n"
