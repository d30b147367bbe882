"""Checks each language's toolchain, by judging a program that prints `ok` in the sandbox."""

from enum import Enum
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

_HELLO_PROBLEM = Problem(
    "doctor",
    NOWHERE,
    limits=Limits(time_s=10),
    tests=(TestCase("hello", input=b"", answer=b"ok\n"),),
)


class ToolchainStatus(str, Enum):
    """Whether a language can be used. Each member equals its name in the JSON output."""

    OK = "ok"
    BROKEN = "broken"
    """It is installed, but the language's `hello` program does not get AC."""
    MISSING = "missing"
    UNTESTED = "untested"
    """It is installed, but the language has no `hello` program to try."""


class Health(NamedTuple):
    """The state of one language's toolchain."""

    language: str
    status: ToolchainStatus
    version: str = ""
    message: str = ""
    """What is wrong, or what the user can do about it."""


def doctor(session: Session, options: Options, on_event: Listener) -> list[Health]:
    """Returns the state of each language's toolchain."""
    with session.engine(on_event, options) as engine:
        engine.emit(Stage("trying each toolchain"))
        all_languages = engine.languages.by_id.values()
        languages = [language for language in all_languages if language.family.is_for_solutions]
        return list(engine.map(partial(_examine, engine), languages))


def _examine(engine: Engine, language: Language) -> Health:
    try:
        version = version_of(language, engine.toolchain(language))
    except ToolchainMissingError as error:
        message = error.problem
        if language.install:
            message += f"; {language.install}"
        return Health(language.id, ToolchainStatus.MISSING, message=message)
    if not language.hello:
        message = "give it a 'hello' program in judge.yaml"
        return Health(language.id, ToolchainStatus.UNTESTED, version, message)

    hello = Solution.of(Source(language.hello, language.id))
    result = judge_job(engine, Job(_HELLO_PROBLEM, hello))
    if result.verdict is Verdict.AC:
        return Health(language.id, ToolchainStatus.OK, version)
    test = result.first_failure
    cause = f"{test.message}\n{test.stderr}" if test else result.message
    return Health(language.id, ToolchainStatus.BROKEN, version, f"{result.verdict}: {cause}")
