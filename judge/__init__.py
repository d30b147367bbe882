"""A judge for competitive programming. The names in `__all__` are its API; the rest is internal."""

from importlib import import_module

__version__ = "1.7.0"
__all__ = [
    "Advanced",
    "JudgeError",
    "Notice",
    "Problem",
    "RunResult",
    "Session",
    "Solution",
    "SolutionResult",
    "Source",
    "Stage",
    "TestJudged",
    "TestResult",
    "Unknown",
    "UsageError",
    "Verdict",
    "judge_solution",
    "load_problem",
    "load_problems",
    "make_problem",
    "problem_from_row",
]

TYPE_CHECKING = False  # type checkers take this name as true; importing `typing` for it is slow
if TYPE_CHECKING:
    from judge.api import (
        judge_solution,
        load_problem,
        load_problems,
        make_problem,
        problem_from_row,
    )
    from judge.app.running import RunResult
    from judge.app.session import Session
    from judge.model.errors import JudgeError, UsageError
    from judge.model.events import Advanced, Notice, Stage, TestJudged
    from judge.model.problem import Problem
    from judge.model.programs import Solution, Source
    from judge.model.results import SolutionResult, TestResult
    from judge.model.unknown import Unknown
    from judge.model.verdict import Verdict
else:
    _MODULES = {
        "judge.api": (
            "judge_solution",
            "load_problem",
            "load_problems",
            "make_problem",
            "problem_from_row",
        ),
        "judge.app.running": ("RunResult",),
        "judge.app.session": ("Session",),
        "judge.model.errors": ("JudgeError", "UsageError"),
        "judge.model.events": ("Advanced", "Notice", "Stage", "TestJudged"),
        "judge.model.problem": ("Problem",),
        "judge.model.programs": ("Solution", "Source"),
        "judge.model.results": ("SolutionResult", "TestResult"),
        "judge.model.unknown": ("Unknown",),
        "judge.model.verdict": ("Verdict",),
    }

    def __getattr__(name: str) -> object:
        """Imports a name on first use, so that a command loads only what it needs."""
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
