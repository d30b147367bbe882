"""A Markdown statement as the LaTeX that a Kattis package needs. Only common markup is kept."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_ESCAPES = {each: f"\\{each}" for each in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_WRAPPERS = {
    "em": "\\emph{%s}",
    "strong": "\\textbf{%s}",
    "code_inline": "\\texttt{%s}",
    "heading": "\\section*{%s}\n\n",
    "paragraph": "%s\n\n",
    "bullet_list": "\\begin{itemize}\n%s\\end{itemize}\n\n",
    "ordered_list": "\\begin{enumerate}\n%s\\end{enumerate}\n\n",
    "list_item": "\\item %s",
    "softbreak": "%s\n",
    "hardbreak": "%s\\newline\n",
}


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(each, each) for each in text)


def _latex(node: SyntaxTreeNode) -> str:
    if node.type in ("fence", "code_block"):
        code = node.content.replace("\\end{", "\\end {")
        return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
    if node.tag == "h1":  # the title
        return ""
    inner = "".join(map(_latex, node.children)) or _escaped(node.content)
    return _WRAPPERS.get(node.type, "%s") % inner


def statement(title: str, markdown: str) -> str:
    blocks = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).parse(markdown)).children
    return f"\\problemname{{{_escaped(title)}}}\n\n" + "".join(map(_latex, blocks))
