"""A Markdown statement as the LaTeX that a Kattis package needs."""

from collections.abc import Mapping

from markdown_it.tree import SyntaxTreeNode

from judge.authoring.statement.markdown import Statement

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
    "blockquote": "\\begin{quote}\n%s\\end{quote}\n\n",
    "hr": "%s\\noindent\\hrulefill\n\n",
    "thead": "%s\\hline\n",
    "list_item": "\\item %s",
    "softbreak": "%s\n",
    "hardbreak": "%s\\newline\n",
}


def escaped(text: str) -> str:
    return "".join(_ESCAPES.get(each, each) for each in text)


def as_latex(statement: Statement, images: Mapping[str, str]) -> str:
    """Takes the file name for each image's address. Maths stays as it was written."""
    tree = statement.tree()
    notes = {node.meta["id"]: node for node in tree.walk() if node.type == "footnote"}

    def written(node: SyntaxTreeNode) -> str:
        match node.type:
            case "fence" | "code_block":
                code = node.content.replace("\\end{", "\\end {")
                return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
            case "math_inline":
                return f"${node.content}$"
            case "math_inline_double" | "math_block":
                return f"\\[{node.content}\\]\n" + "\n" * node.block
            case "image" if name := images.get(str(node.attrs["src"])):
                return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
            case "footnote_ref" if note := notes.pop(node.meta["id"], None):
                return f"\\footnote{{{written(note).strip()}}}"
            case "footnote_block":
                return ""
            case "tr":
                return " & ".join(map(written, node.children)) + " \\\\\n"
        inner = "".join(map(written, node.children)) or escaped(node.content)
        if node.type == "table":
            styles = (
                str(cell.attrs.get("style")) for cell in node.children[0].children[0].children
            )
            columns = "".join(each[11] if ":" in each else "l" for each in styles)  # text-align:
            return f"\\begin{{tabular}}{{{columns}}}\n{inner}\\end{{tabular}}\n\n"
        if node.type == "link" and (address := escaped(str(node.attrs["href"]))) != inner:
            return f"{inner} (\\texttt{{{address}}})"
        return _WRAPPERS.get(node.type, "%s") % inner

    body = "".join(map(written, tree.children))
    return f"\\problemname{{{escaped(statement.title)}}}\n\n{body}"
