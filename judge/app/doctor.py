"""Tries each language's toolchain through the sandbox."""

from functools import partial
from typing import NamedTuple

from judge.app.session import Session
from judge.engine.engine import Engine
from judge.engine.judging import judge_job
from judge.languages.language import Language
from judge.languages.toolchain import version_of
from judge.model.errors import ToolchainMissingError
from judge.model.events import Listener, Stage
from judge.model.job import Job, Options
from judge.model.limits import Limits
from judge.model.problem import Problem, TestCase
from judge.model.programs import NOWHERE, Solution, Source
from judge.model.verdict import Verdict

_HELLO = Problem(
    "doctor", NOWHERE, limits=Limits(time_s=10), tests=(TestCase("hello", b"", b"ok\n"),)
)


class Health(NamedTuple):
    language: str
    status: str
    """`ok`, `broken`, `missing` or `untested`."""
    version: str = ""
    message: str = ""


def doctor(session: Session, options: Options, on_event: Listener) -> list[Health]:
    """Returns the state of each language."""
    with session.engine(on_event, options) as engine:
        engine.emit(Stage("trying each toolchain"))
        known = [each for each in engine.languages.by_id.values() if each.family.is_for_solutions]
        return list(engine.map(partial(_examine, engine), known))


def _examine(engine: Engine, language: Language) -> Health:
    try:
        version = version_of(language, engine.toolchain(language))
    except ToolchainMissingError as error:
        return Health(
            language.id, "missing", "", f"{error.problem}; {language.install}".strip("; ")
        )
    if not language.hello:
        return Health(language.id, "untested", version, "give it a 'hello' program in judge.yaml")
    result = judge_job(engine, Job(_HELLO, Solution.of(Source(language.hello, language.id))))
    if result.verdict is Verdict.AC:
        return Health(language.id, "ok", version)
    test = result.first_failure
    said = f"{test.message}\n{test.stderr}" if test else result.message
    return Health(language.id, "broken", version, f"{result.verdict}: {said}")
