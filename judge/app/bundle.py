"""Makes the one file that a contest's site accepts."""

import tempfile
from pathlib import Path

from judge.app.session import Session
from judge.languages.inlining import one_file
from judge.languages.named_files import Scope
from judge.languages.sources import CompileError, gather
from judge.model.errors import ToolchainMissingError, UsageError
from judge.model.events import Listener
from judge.model.problem import Problem, Solution


def bundle(session: Session, problem: Problem, solution: Solution, on_event: Listener) -> bytes:
    """Returns the solution with its own files and its libraries inlined, once that has built."""
    languages = session.languages()
    language = languages.of_solution(solution, problem)
    # A site has none of the user's libraries, so what is named in them is copied too.
    libraries = (*language.include_path, *language.header_folders, *languages.includes)
    inlining = language._replace(include_path=libraries)
    try:
        joined = one_file(
            gather(solution.path, inlining, languages, Scope.of(problem, solution.path)), language
        )
    except (CompileError, SyntaxError) as error:
        raise UsageError(f"cannot be bundled: {error}", path=solution.path) from None
    with (
        session.engine(on_event, languages=languages.without_libraries()) as engine,
        tempfile.TemporaryDirectory() as folder,
    ):
        extension = solution.path.suffix if solution.path.is_file() else language.extensions[0]
        path = Path(folder, solution.path.stem + extension)
        path.write_bytes(joined)
        alone = Solution.of(path, language.id)
        try:
            engine.build(problem, alone, sources=engine.read(problem, alone, Scope()))
        except ToolchainMissingError as error:
            engine.warn(f"the bundle was not built to check it: {error.problem}")
        except CompileError as error:
            fix = "These are the bundle's lines; 'judge try' shows an error in your own files."
            raise UsageError(f"the bundle does not compile:\n{error}", fix, solution.path) from None
    return joined
