"""The use case of `similar`: ranking the pairs of a class's programs, with no problem or tests."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.app.problems import problem_ids
from judge.app.session import Session
from judge.classroom.download import DownloadReader
from judge.classroom.handin import HandIn
from judge.classroom.loose_programs import files_by_problem
from judge.classroom.students import students_of
from judge.languages.settings import Settings
from judge.model.class_findings import SimilarPair
from judge.model.errors import UsageError
from judge.similarity.features import Submitted
from judge.similarity.matches import similar_pairs
from judge.temporary import temporary_folder
from judge.workspace import text

COMPARED_BYTES = 40_000
"""How much of each file is compared."""


class Similarities(NamedTuple):
    """What `similar` found."""

    pairs: list[SimilarPair]
    student_count: int
    not_read: list[tuple[str, str]]
    """The students of whose work something was not compared, and why."""


def similar(session: Session, path: Path, starter: Path | None) -> Similarities:
    """Reads a download as `grade` does, and compares its programs. Nothing is run."""
    settings = session.settings()
    known = problem_ids(session) if session.root else []
    starters = read_starters(starter, settings)
    with temporary_folder() as temporary:
        ignored = [starter.resolve()] if starter else []
        reader = DownloadReader(path, known, settings, by_name_only=False, ignored=ignored)
        download = reader.read(temporary)
        handins = {}
        for number, student in enumerate(students_of(download, None, None, settings.encoding)):
            assert student.attempt, "without a roster, every student has handed something in"
            folder = temporary / str(number)
            handins[student.name] = HandIn.of(student.attempt, folder, settings, download.damaged)

        sources = {student: each.sources + each.headers for student, each in handins.items()}
        programs = {
            problem: [
                _program(student, handins[student].folder, paths, settings)
                for student, paths in files.items()
                if paths
            ]
            for problem, files in files_by_problem(sources, known).items()
        }
    not_read = []
    for name, handin in handins.items():
        troubles = handin.troubles or ([] if sources[name] else ["no source was found"])
        not_read += [(name, trouble) for trouble in troubles]
    return Similarities(similar_pairs(programs, starters), len(handins), not_read)


def read_starters(path: Path | None, settings: Settings) -> list[Submitted]:
    """Reads the code that everybody was given: a file, a folder or an archive."""
    if path is None:
        return []
    with temporary_folder() as temporary:
        handin = HandIn(temporary / "starter", settings, damaged={})
        handin.add(path.resolve(), Path(path.name))
        handin.take_notebooks()
        names = handin.sources + handin.headers
        if not names:
            raise UsageError("is no source, and holds none", "Check the path of --starter.", path)
        return [_program("", handin.folder, [name], settings) for name in names]


def _program(student: str, folder: Path, names: Sequence[Path], settings: Settings) -> Submitted:
    languages = filter(None, (settings.languages.of_file(name.name) for name in names))
    language = next(languages, None)
    files = {}
    for name in names:
        content = text.clean((folder / name).read_bytes())[:COMPARED_BYTES]
        files[str(name)] = content.decode(errors="replace")
    return Submitted(student, language.id if language else "", files)
