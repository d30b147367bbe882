"""Prints a random call of a function, with arguments like those of some example calls.

Each argument keeps what all its examples have in common: the types, the range of the numbers and of
the lengths, the letters, and whether the items are sorted or distinct. Low random choices give
short and small values, so a call shrinks with its choices.

The judge adds a last line to this file, which calls `main` with the examples.
"""

import random
from typing import Any, List

LONGEST = 12


def like(examples: List[Any]) -> Any:
    """Returns a value of the same kind as one of the examples."""
    kind = type(random.choice(examples))
    same = [example for example in examples if type(example) is kind]
    if kind is int:
        return integer_like(same)
    if kind is float:
        return random.choice([random.choice(same), round(random.uniform(min(same), max(same)), 2)])
    if kind is str:
        letters = sorted(set("".join(same)))
        return "".join(random.choice(letters) for _ in range(length_like(same)))
    if kind is dict:
        keys = items_like([list(example) for example in same])
        values = [value for example in same for value in example.values()]
        return {key: like(values) for key in keys}
    if kind is set:
        return set(items_like([sorted(example, key=repr) for example in same]))
    if kind in (list, tuple):
        return kind(items_like([list(example) for example in same]))
    return random.choice(same)


def integer_like(examples: List[int]) -> int:
    """Half of the numbers lie close together, so that equal ones are common."""
    low, high = min(examples), max(examples)
    simplest = min(max(0, low), high)
    if random.randrange(2) == 0:
        return random.randint(simplest, min(high, simplest + 5))
    return random.randint(low, high)


def length_like(examples: List[Any]) -> int:
    lengths = [len(example) for example in examples]
    return random.randint(min(lengths), max(min(lengths), min(max(lengths), LONGEST)))


def items_like(examples: List[List[Any]]) -> List[Any]:
    pool = [item for example in examples for item in example]
    if not pool:
        return []
    if len(examples) > 1 and len({len(example) for example in examples}) == 1:
        items = [like(list(column)) for column in zip(*examples)]  # such as (name, age)
    else:
        items = [like(pool) for _ in range(length_like(examples))]
    if all(len(set(map(repr, example))) == len(example) for example in examples):
        distinct = list({repr(item): item for item in items}.values())
        is_long_enough = len(distinct) >= min(map(len, examples))
        items = distinct if is_long_enough else random.choice(examples)
    kinds = {type(item) for item in pool}
    has_order = kinds <= {int, float} or kinds == {str}
    if has_order and all(example == sorted(example) for example in examples):
        return sorted(items)
    return items


def main(name: str, calls: List[List[Any]]) -> None:
    count = len(random.choice(calls))
    columns = zip(*(call for call in calls if len(call) == count))
    print(f"{name}({', '.join(repr(like(list(column))) for column in columns)})")
