"""The small working problems that `judge new` starts from."""

import json
from pathlib import Path

from judge.files import write_file


def _part_of(name: str) -> str:
    """Returns the folder of the workspace in which a template's file belongs."""
    if name.endswith((".in", ".out")):
        return "testcases"
    return "solutions" if name.startswith(("reference.", "solution.", "Solution.")) else "problems"


def write(kind: str, root: Path, problem_id: str) -> list[Path]:
    """Copies the template of this kind into a workspace, and returns the files' relative paths."""
    written = []
    folder = Path(__file__).parent / kind
    for source in folder.rglob("*"):
        if source.is_file() and source.suffix != ".pyc":
            path = Path(_part_of(source.name), problem_id, source.relative_to(folder))
            title = json.dumps(problem_id, ensure_ascii=False)
            content = source.read_text(encoding="utf-8").replace('"TITLE"', title)
            write_file(root / path, content.replace("# TITLE", f"# {problem_id}").encode())
            written.append(path)
    return sorted(written)
