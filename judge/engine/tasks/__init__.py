"""The kinds of task. Each is one class, which knows how a solution meets one test."""

from judge.engine.tasks.interactive import InteractiveTask
from judge.engine.tasks.multi_pass import MultiPassTask
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task import Task
from judge.model.problem import Problem


def kind_of(problem: Problem) -> type[Task]:
    """Returns the class that runs this problem's solutions."""
    if problem.passes > 1:
        return MultiPassTask
    return InteractiveTask if problem.interactor else PlainTask
