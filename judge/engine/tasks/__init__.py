"""The kinds of task. Each is one subclass of `TaskType`, which runs a solution on one test."""

from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import TaskType
from judge.model.problem import Problem, TaskKind


def kind_of(problem: Problem) -> type[TaskType]:
    """Returns the class that runs this problem's solutions. The rarer ones are imported on use."""
    kind = problem.task.kind
    if kind is TaskKind.INTERACTIVE:
        from judge.engine.tasks.interactive import InteractiveTask

        return InteractiveTask
    if kind is TaskKind.MULTI_PASS:
        from judge.engine.tasks.multi_pass import MultiPassTask

        return MultiPassTask
    if kind is TaskKind.FUNCTION:
        from judge.engine.tasks.function import FunctionTask

        return FunctionTask
    return PlainTask
