"""Makes the one file that a contest's site accepts."""

from judge.app.session import Session
from judge.languages.inlining import one_file
from judge.languages.named_files import Scope
from judge.languages.neighbours import missing_neighbour_hint
from judge.languages.omissions import omissions
from judge.languages.sources import CompileError, gather
from judge.model.errors import ToolchainMissingError, UsageError
from judge.model.events import Listener, Notice
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.temporary import temporary_folder


def bundle(session: Session, problem: Problem, solution: Solution, on_event: Listener) -> bytes:
    """Returns the solution with its own files and its libraries inlined, once that has built.

    It warns of all that the solution may load and that could not be inlined.
    """
    languages = session.languages()
    language = languages.of_solution(solution, problem)
    # A site has none of the user's libraries, so what is named in them is copied too.
    libraries = (*language.include_path, *language.header_folders, *session.settings().includes)
    inlining = language._replace(include_path=libraries)
    try:
        sources = gather(
            solution.path, inlining, session.settings(), Scope.of(problem, solution.path)
        )
        joined = one_file(sources, language)
    except (CompileError, SyntaxError) as error:
        raise UsageError(f"cannot be bundled: {error}", path=solution.path) from None
    own_folder = solution.path if solution.path.is_dir() else solution.path.parent
    io_files = (problem.task.input_file, problem.task.output_file)
    for omission in omissions(sources, language, own_folder, io_files):
        on_event(Notice.warning(f"the bundle does not include {omission}"))
    with (
        session.engine(on_event, settings=session.settings().without_libraries()) as engine,
        temporary_folder() as folder,
    ):
        extension = solution.path.suffix if solution.path.is_file() else language.extensions[0]
        path = folder / (solution.path.stem + extension)
        path.write_bytes(joined)
        alone = Solution.of(path, language.id)
        try:
            engine.build(problem, alone, sources=engine.read(problem, alone, Scope()))
        except ToolchainMissingError as error:
            engine.warn(f"the bundle was not built to check it: {error.problem}")
        except CompileError as error:
            fix = "These are the bundle's lines; 'judge try' shows an error in your own files."
            on_disk = sources._replace(folder=str(own_folder))
            fix = missing_neighbour_hint(str(error), on_disk) or fix
            raise UsageError(f"the bundle does not compile:\n{error}", fix, solution.path) from None
    return joined
