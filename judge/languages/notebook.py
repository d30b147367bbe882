"""Takes the Python program out of a Jupyter notebook."""

import ast
import json
import re
import warnings

from judge.languages.errors import CompileError

SUFFIX = ".ipynb"

_FOR_IPYTHON = re.compile(
    r"(?m)^([ \t]*)((?:\w+ *= *)?(?:%{1,2}[a-zA-Z]|![a-zA-Z./]|\?\w|(?:pip|conda) ).*|[\w.]+\?\??)$"
)
"""A line such as `%timeit f(1)`, `x = !ls`, `pip install x` or `len?`."""
_DEFINED = re.compile(r"(?m)^(?:def|class) +(\w+)")
_CELL_IN_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")


def program_in(notebook: bytes, name: str) -> bytes:
    """Returns the code cells in their order, without IPython's commands. Raises CompileError."""
    try:
        cells = json.loads(notebook)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise CompileError(f"{name} is not a notebook that Jupyter has saved") from None
    python = [
        _without_commands(each) for each in sources if not _CELL_IN_OTHER_LANGUAGE.match(each)
    ]
    defined = {name for cell in filter(_parses, python) for name in _DEFINED.findall(cell)}

    def is_scratch(cell: str) -> bool:
        """A broken cell does no harm in Jupyter. It is kept only to explain a missing function."""
        return len(python) > 1 and not _parses(cell) and defined.issuperset(_DEFINED.findall(cell))

    program = "\n\n".join(
        re.sub("(?m)^", "# ", each) if is_scratch(each) else each for each in python
    )
    return f"{program}\n".encode(errors="replace")


def _without_commands(cell: str) -> str:
    return cell if _parses(cell) else _FOR_IPYTHON.sub(r"\1pass  # \2", cell)


def _parses(cell: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
