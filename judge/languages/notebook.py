"""Takes the Python program out of a Jupyter notebook."""

import json
import re

from judge.languages.errors import CompileError

SUFFIX = ".ipynb"

_FOR_IPYTHON = re.compile(r"(?m)^([ \t]*)((?:%{1,2}[a-zA-Z]|![a-zA-Z./]|\?\w).*|[\w.]+\?\??)$")
"""A line such as `%timeit f(1)`, `!pip install x` or `len?`."""
_CELL_IN_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")


def program_in(notebook: bytes, name: str) -> bytes:
    """Returns the code cells in their order, without IPython's commands. Raises CompileError."""
    try:
        cells = json.loads(notebook)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise CompileError(f"{name} is not a notebook that Jupyter has saved") from None
    python = [source for source in sources if not _CELL_IN_OTHER_LANGUAGE.match(source)]
    program = "\n\n".join(_FOR_IPYTHON.sub(r"\1pass  # \2", source) for source in python)
    return f"{program}\n".encode(errors="replace")
