"""The kind of task in which the solution runs again on inputs that its checker hands on."""

import io
from collections.abc import Mapping
from dataclasses import replace

from judge.checking.locate import opening
from judge.checking.protocols import NEXT_PASS
from judge.engine.output_check import check_output, file_chunks, stream_chunks
from judge.engine.tasks.interactive import InteractiveTask
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.errors import JudgeError
from judge.model.problem import TestCase
from judge.sandbox.command import Outcome


class MultiPassTask(TaskType):
    """Each pass is a new process in an empty folder, under the whole limits."""

    has_dialogue = True

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        feedback: dict[str, bytes] = {}
        outcomes: list[Outcome] = []
        dialogue: list[str] = []
        for number in range(1, self.problem.task.passes + 1):
            run = self._one_pass(test, feedback, careful, record)
            assert run.result
            outcomes.append(run.outcome)
            dialogue += ("---", *run.dialogue) if number > 1 and record else run.dialogue
            if run.result.handed_on is None:
                usage = ("cpu_s", "wall_s", "memory_bytes")
                most = {name: max(getattr(each, name) for each in outcomes) for name in usage}
                message = run.result.message and f"pass {number}: {run.result.message}"
                result = run.result._replace(message=message)
                return Execution(run.outcome._replace(**most), io.BytesIO(), result, (*dialogue,))
            feedback = dict(run.result.handed_on)
            test = test._replace(input=feedback.pop(NEXT_PASS))
        name = self.problem.judging_programs[0].path.name
        raise JudgeError(f"{name} asked for more than {self.problem.task.passes} passes")

    def _one_pass(
        self, test: TestCase, feedback: Mapping[str, bytes], careful: bool, record: bool
    ) -> Execution:
        """Returns a run that has its result, and is closed."""
        problem = self.problem
        helper = problem.judging_programs[0]._replace(feedback=feedback)
        if problem.task.interactor:
            talking = InteractiveTask(
                self.engine,
                replace(problem, task=problem.task._replace(interactor=helper)),
                self.program,
            )
            run = talking.run(test, careful, record)
            run.close()
            return run
        problem = replace(problem, checking=problem.checking._replace(checker=helper))
        run = PlainTask(self.engine, problem, self.program).run(test, careful, record)
        try:
            result = run.result or check_output(self.engine, problem, test, run.output)[0]
            sides = {"<": file_chunks(problem, test.input), ">": stream_chunks(run.output)}
            shown = {mark: opening(chunks()) for mark, chunks in sides.items() if record}
            lines = (
                f"{mark} {x}" for mark, s in shown.items() for x in s.lines + ("...",) * s.more
            )
            return run._replace(result=result, dialogue=tuple(lines))
        finally:
            run.close()
