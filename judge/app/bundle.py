"""Makes the one file that a contest's site accepts, from a program and the files that it uses."""

from judge.app.session import Session
from judge.languages.inlining import one_file
from judge.languages.language import Language
from judge.languages.named_files import Scope
from judge.languages.neighbours import missing_neighbour_hint
from judge.languages.omissions import omissions
from judge.languages.sources import CompileError, Sources, gather
from judge.model.errors import ToolchainMissingError, UsageError
from judge.model.events import Listener, Notice
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.temporary import temporary_folder


def bundle(session: Session, problem: Problem, solution: Solution, on_event: Listener) -> bytes:
    """Returns the solution with its own files and its libraries inlined.

    It warns of all that the solution may load and that could not be inlined. It raises UsageError
    if the files cannot be joined, or if the result does not compile.
    """
    language = session.languages().of_solution(solution, problem)
    try:
        sources = _gather_with_libraries(session, problem, solution, language)
        bundled = one_file(sources, language)
    except (CompileError, SyntaxError) as error:
        raise UsageError(f"cannot be bundled: {error}", path=solution.path) from None

    source_folder = solution.path if solution.path.is_dir() else solution.path.parent
    io_files = (problem.task.input_file, problem.task.output_file)
    for omission in omissions(sources, language, source_folder, io_files):
        on_event(Notice.warning(f"the bundle does not include {omission}"))

    try:
        _build_alone(session, problem, solution, language, bundled, on_event)
    except CompileError as error:
        hint = missing_neighbour_hint(str(error), sources._replace(folder=str(source_folder)))
        fix = hint or "These are the bundle's lines; 'judge try' shows an error in your own files."
        raise UsageError(f"the bundle does not compile:\n{error}", fix, solution.path) from None
    return bundled


def _gather_with_libraries(
    session: Session, problem: Problem, solution: Solution, language: Language
) -> Sources:
    """Reads the solution's files, and those that it takes from libraries, which a site lacks."""
    settings = session.settings()
    libraries = (*language.include_path, *language.header_folders, *settings.includes)
    scope = Scope.of(problem, solution.path)
    return gather(solution.path, language._replace(include_path=libraries), settings, scope)


def _build_alone(
    session: Session,
    problem: Problem,
    solution: Solution,
    language: Language,
    bundled: bytes,
    on_event: Listener,
) -> None:
    """Builds the bundle as a site would: in an empty folder, and without the user's libraries."""
    extension = solution.path.suffix if solution.path.is_file() else language.extensions[0]
    settings = session.settings().without_libraries()
    with session.engine(on_event, settings=settings) as engine, temporary_folder() as folder:
        path = folder / (solution.path.stem + extension)
        path.write_bytes(bundled)
        copy = Solution.of(path, language.id)
        try:
            engine.build(problem, copy, sources=engine.read(problem, copy, Scope()))
        except ToolchainMissingError as error:
            engine.warn(f"the bundle was not built to check it: {error.problem}")
