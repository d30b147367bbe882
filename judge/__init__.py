"""A judge for competitive programming. The names in `__all__` are its API; the rest is internal."""

from importlib import import_module

__version__ = "1.0.0"
__all__ = [
    "JudgeError",
    "Problem",
    "Solution",
    "SolutionResult",
    "TestResult",
    "UsageError",
    "Verdict",
    "judge_solution",
    "load_problem",
    "load_problems",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api import judge_solution, load_problem, load_problems
    from judge.model.errors import JudgeError, UsageError
    from judge.model.problem import Problem, Solution
    from judge.model.results import SolutionResult, TestResult
    from judge.model.verdict import Verdict
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that a command loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        modules = ("model.errors", "model.results", "model.problem", "api")
        homes = (import_module(f"judge.{module}") for module in modules)
        return next(getattr(home, name) for home in homes if hasattr(home, name))
