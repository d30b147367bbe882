"""Reads the keys of a spec that are about scores: `scoring`, `subtasks` and `expect`."""

from graphlib import CycleError, TopologicalSorter
from typing import get_args

from judge.model.errors import suggest
from judge.model.expectation import Expectation, Rule
from judge.model.problem import ScoringMethod, Subtask
from judge.model.units import parse_number
from judge.model.verdict import Verdict
from judge.workspace.nodes import Node

SUBTASK_KEYS = ("name", "points", "tests", "requires", "scoring", "lenient", "require")
RULE_KEYS = ("tests", "permitted", "required")
EXPECTATION_KEYS = ("verdict", "score", "permitted", "required", "rules")
EXPECTABLE = tuple(
    verdict.value for verdict in Verdict if verdict not in (Verdict.JE, Verdict.SKIP)
)


def read_scoring(node: Node) -> ScoringMethod:
    choices: tuple[ScoringMethod, ...] = get_args(ScoringMethod)
    return node.choice(choices)


def read_subtasks(node: Node, default: ScoringMethod) -> tuple[Subtask, ...]:
    """Reads `subtasks`. `default` is the scoring method of those that state none."""
    subtasks: dict[str, Subtask] = {}
    entries: dict[str, Node] = {}
    for entry in node.items():
        fields = entry.fields(SUBTASK_KEYS, required=("name", "points", "tests"))
        name = fields["name"].text()
        if name in subtasks:
            raise entry.error(f"two are named '{name}'", "Give each subtask a name of its own.")
        entries[name] = entry
        subtasks[name] = Subtask(
            name=name,
            points=fields["points"].parsed(parse_number),
            tests=fields["tests"].texts(),
            requires=fields.read("requires", Node.texts, ()),
            scoring=fields.read("scoring", read_scoring, default),
            lenient=fields.read("lenient", Node.boolean, default=False),
            condition=fields.read("require", Node.excerpt, None),
        )
    _check_requirements(subtasks, entries)
    return tuple(subtasks.values())


def _check_requirements(subtasks: dict[str, Subtask], entries: dict[str, Node]) -> None:
    """Raises UsageError if a subtask requires an unknown one or, through others, itself."""
    requirements = {name: subtask.requires for name, subtask in subtasks.items()}
    for name, required_names in requirements.items():
        for required in required_names:
            if required not in subtasks:
                problem = f"'{name}' requires '{required}', which is no subtask"
                raise entries[name].error(problem, suggest(required, subtasks))
    try:
        TopologicalSorter(requirements).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]  # graphlib lists each requirement before what needs it
        entry = entries[cycle[0]]
        problem = f"a cycle: {' requires '.join(cycle)}"
        raise entry.error(problem, "Remove one of these requirements.") from None


def read_expectations(node: Node) -> dict[str, Expectation]:
    """Reads `expect` into a mapping from a solution's name or glob."""
    return {glob: _expectation(entry) for glob, entry in node.mapping().items()}


def _verdicts(node: Node) -> tuple[Verdict, ...]:
    if not node.items():
        raise node.error("no verdict is given", "Write one, such as WA, or a score.")
    return tuple(Verdict(item.choice(EXPECTABLE)) for item in node.items())


def _score(node: Node) -> tuple[float, float]:
    """Reads a score or a range, and returns the lowest and the highest score that it allows."""
    ends = [item.parsed(parse_number) for item in node.items()]
    if len(ends) not in (1, 2) or ends[0] > ends[-1]:
        raise node.error("not a score", "Write a number, or a range such as [30, 60].")
    return ends[0], ends[-1]


def _rule(node: Node, keys: tuple[str, ...]) -> Rule:
    fields = node.fields(keys)
    return Rule(
        fields.read("tests", Node.texts, ("*",)),
        fields.read("permitted", _verdicts, ()),
        fields.read("required", _verdicts, ()),
    )


def _expectation(node: Node) -> Expectation:
    """Reads a score, one or more verdicts, or a mapping that has these and rules."""
    if isinstance(node.value, str) and not node.value[:1].isalpha():
        return Expectation((), _score(node))
    if not isinstance(node.value, dict):
        return Expectation(_verdicts(node))
    fields = node.fields(EXPECTATION_KEYS)
    rules = [_rule(node, EXPECTATION_KEYS)]
    rules += (_rule(entry, RULE_KEYS) for entry in fields.entries("rules"))
    return Expectation(
        fields.read("verdict", _verdicts, ()),
        fields.read("score", _score, None),
        tuple(rule for rule in rules if rule.permitted or rule.required),
    )
