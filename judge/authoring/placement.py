"""Names a new test so that the globs of the subtasks which it fits will find it."""

import re

from judge.authoring.validation import InputValidator
from judge.engine.scoring import Groups
from judge.model.names import is_sample, matches
from judge.model.problem import Problem, TestCase
from judge.workspace.spec import is_test_name


def names_in_subtasks(
    validator: InputValidator, problem: Problem, stem: str, data: bytes
) -> list[str]:
    """Returns the fewest names that put an input into all the subtasks that it fits.

    That is none, unless subtasks state conditions. If only one states none, it takes any input.
    """
    unstated = [each for each in problem.scoring.subtasks if not each.condition and each.points]
    fitting = {
        each.name: each
        for each in problem.scoring.subtasks
        if each.condition
        or (unstated == [each] and any(s.condition for s in problem.scoring.subtasks))
        if not validator.subtask_error(each, data)
    }
    needs = Groups(problem, ()).requirements
    counts_in = {}
    for glob in (glob for each in fitting.values() for glob in each.tests if "*" in glob):
        head, _, tail = re.sub(r"\[([^!])[^\]]*\]", r"\1", glob).replace("?", "0").rpartition("*")
        name = head.replace("*", "") + stem + tail
        own = {each.name for each in problem.scoring.subtasks if matches(name, each.tests)}
        is_usable = own and own <= fitting.keys() and is_test_name(name) and not is_sample(name)
        if is_usable and not validator.program_error(TestCase(name, data)):
            counts_in[name] = {each for each in fitting if own & {each, *needs[each]}}
    names, left = [], set(fitting)
    while best := max(counts_in, key=lambda name: len(counts_in[name] & left), default=""):
        if not counts_in[best] & left:
            break
        names.append(best)
        left -= counts_in.pop(best)
    return names
