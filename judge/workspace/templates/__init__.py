"""The small working problems that `judge new` starts from."""

import json
from pathlib import Path

from judge.files import write_file


def _part_of(name: str) -> str:
    if name.endswith((".in", ".out")):
        return "testcases"
    return "solutions" if name.startswith("reference.") else "problems"


def write(kind: str, root: Path, problem_id: str) -> list[Path]:
    """Returns the paths written, relative to `root`."""
    written = []
    for source in (Path(__file__).parent / kind).iterdir():
        if source.is_file():
            path = Path(_part_of(source.name), problem_id, source.name)
            title = json.dumps(problem_id, ensure_ascii=False)
            content = source.read_text(encoding="utf-8").replace('"TITLE"', title)
            write_file(root / path, content.replace("# TITLE", f"# {problem_id}").encode())
            written.append(path)
    return sorted(written)
