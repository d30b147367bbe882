"""The kinds of task. Each is one subclass of `TaskType`, which runs a solution on one test."""

from judge.engine.tasks.interactive import InteractiveTask
from judge.engine.tasks.multi_pass import MultiPassTask
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import TaskType
from judge.model.problem import Problem, TaskKind

_TASK_TYPES: dict[TaskKind, type[TaskType]] = {
    TaskKind.PLAIN: PlainTask,
    TaskKind.INTERACTIVE: InteractiveTask,
    TaskKind.MULTI_PASS: MultiPassTask,
}


def kind_of(problem: Problem) -> type[TaskType]:
    """Returns the class that runs this problem's solutions."""
    return _TASK_TYPES[problem.task.kind]
