"""Writes a Markdown statement as the LaTeX that a Kattis package needs."""

from collections.abc import Mapping

from markdown_it.tree import SyntaxTreeNode

from judge.authoring.statement.markdown import Statement

_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_TEMPLATES = {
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
"""For the simple types of node, the LaTeX that goes around their content."""
_COLUMN_LETTERS = {"text-align:center": "c", "text-align:right": "r"}


def escaped(text: str) -> str:
    """Returns LaTeX that prints this text as it is."""
    return "".join(_ESCAPES.get(character, character) for character in text)


def as_latex(statement: Statement, images: Mapping[str, str]) -> str:
    """Converts a statement. `images` maps the address of each image to its name in the package."""
    tree = statement.tree()
    body = _Writer(tree, images).content(tree)
    return f"\\problemname{{{escaped(statement.title)}}}\n\n{body}"


class _Writer:
    """Converts the nodes of one statement. Formulas stay as they were written."""

    def __init__(self, tree: SyntaxTreeNode, images: Mapping[str, str]) -> None:
        self._images = images
        self._unused_footnotes = {
            node.meta["id"]: node for node in tree.walk() if node.type == "footnote"
        }

    def content(self, node: SyntaxTreeNode) -> str:
        """Converts what lies inside a node: its children or, if they give nothing, its text."""
        children = "".join(self._convert(child) for child in node.children)
        if children or node.is_root:
            return children
        return escaped(node.content)

    def _convert(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "fence" | "code_block":
                code = node.content.replace("\\end{", "\\end {")  # it must not end the environment
                return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
            case "math_inline" | "math_inline_double" | "math_block":
                return _formula(node)
            case "image":
                return self._image(node)
            case "link":
                return self._link(node)
            case "footnote_ref":
                return self._footnote(node)
            case "footnote_block":  # LaTeX wants each footnote where it is referred to
                return ""
            case "table":
                return self._table(node)
            case "tr":
                return " & ".join(map(self._convert, node.children)) + " \\\\\n"
        return _TEMPLATES.get(node.type, "%s") % self.content(node)

    def _image(self, node: SyntaxTreeNode) -> str:
        name = self._images.get(str(node.attrs["src"]))
        if not name:
            return self.content(node)
        return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"

    def _link(self, node: SyntaxTreeNode) -> str:
        text = self.content(node)
        address = escaped(str(node.attrs["href"]))
        return text if address == text else f"{text} (\\texttt{{{address}}})"

    def _footnote(self, reference: SyntaxTreeNode) -> str:
        """Writes a footnote at its first reference only, so one that cites itself cannot loop."""
        footnote = self._unused_footnotes.pop(reference.meta["id"], None)
        if footnote is None:
            return ""
        return f"\\footnote{{{self.content(footnote).strip()}}}"

    def _table(self, node: SyntaxTreeNode) -> str:
        header_row = node.children[0].children[0]
        styles = [str(cell.attrs.get("style")) for cell in header_row.children]
        columns = "".join(_COLUMN_LETTERS.get(style, "l") for style in styles)
        return f"\\begin{{tabular}}{{{columns}}}\n{self.content(node)}\\end{{tabular}}\n\n"


def _formula(node: SyntaxTreeNode) -> str:
    if node.type == "math_inline":
        return f"${node.content}$"
    ending = "\n\n" if node.block else "\n"
    return f"\\[{node.content}\\]{ending}"
