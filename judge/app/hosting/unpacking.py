"""Writes a submission's files to disk, as a solution that the engine can read."""

from pathlib import Path, PurePosixPath

from judge.contest.contest import Contest
from judge.contest.records import Submission
from judge.contest.uploads import files_in
from judge.model.programs import Solution


def unpacked(contest: Contest, submission: Submission, folder: Path) -> Solution:
    """Writes the files below an empty folder, where nothing else lies that they could include."""
    files = files_in(contest.database.attachment(submission))
    if len(files) == 1:
        [(name, content)] = files.items()
        path = folder / PurePosixPath(name).name
        path.write_bytes(content)
        return Solution.of(path, submission.language)
    # In a folder, the file that is named like it starts, unless one is called `main`.
    root = folder / (_stem_of_entry(submission.entry_point, list(files)) or "program")
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return Solution.of(root, submission.language)


def _stem_of_entry(entry_point: str, names: list[str]) -> str | None:
    for path in map(PurePosixPath, names):
        if entry_point in (str(path), path.stem) and path.stem.strip("."):
            return path.stem
    return None
