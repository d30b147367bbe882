"""The kinds of task. Each is one class, which knows how a solution meets one test."""

from judge.engine.tasks.interactive import InteractiveTask
from judge.engine.tasks.multi_pass import MultiPassTask
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import TaskType
from judge.model.problem import Problem


def kind_of(problem: Problem) -> type[TaskType]:
    """Returns the class that runs this problem's solutions."""
    if problem.task.passes > 1:
        return MultiPassTask
    return InteractiveTask if problem.task.interactor else PlainTask
