"""Builds random formats from every kind of item and statement, for property tests."""

import itertools
import random


def random_format(seed):
    """Returns the text of a small format. Nearly all can be satisfied."""
    builder = _Builder(random.Random(seed))
    lines = builder.block(counts=[], depth=0)
    if builder.chance.random() < 0.15:
        lines += ["repeat 1..4:", f"  {builder.line([])}"]
    return "\n".join(lines + builder.sums)


def random_format_with_distinct_field(seed):
    """Returns a random format with a `distinct` field in a repeat, a `one of` or a graph."""
    chance = random.Random(seed)
    domain = chance.choice(
        [
            "1..n",
            "1..n+2",
            "-9..9",
            "[ab]{1..2}",
            "a|b|c|d|e|f",
            "0.0..0.9",
            "/[a-z][0-9]/",
            "1..2 | 7..12",
            "1..30 where key % 2 == 0",
            "brackets{2..8}",
        ]
    )
    field = f"key: {domain} distinct"
    rest = _Builder(chance).item(["n"])
    lines = chance.choice(
        [
            [f"repeat n: {field}, {rest}"],
            [f"repeat n distinct: {rest}, {field}"],
            ["repeat n: key: 1..index distinct"],
            ["repeat n: low: 1..3, key: low..9 distinct"],
            ['repeat 0..n until "END":', f"  {rest}", f"  {field}"],
            ["repeat n:", "  one of:", f'    "add", {field}', f'    "ask", {rest}'],
            [f"tree n, {field}"],
        ]
    )
    lines = ["n: 1..6", *lines]
    if chance.random() < 0.5:
        lines = ["t: 1..3", "repeat t:", *(f"  {line}" for line in lines)]
    return "\n".join(lines)


class _Builder:
    """`counts` is always the list of names in scope that are small, positive integers."""

    def __init__(self, chance):
        self.chance = chance
        self.sums = []
        self._numbers = itertools.count()

    def name(self, letter):
        return f"{letter}{next(self._numbers)}"

    def block(self, counts, depth):
        count = self.name("n")
        lines = [f"{count}: {self.chance.randint(1, 2)}..{self.chance.randint(3, 7)}"]
        if depth and self.chance.random() < 0.3:
            self.sums.append(f"sum {count} <= 60")
        counts = [*counts, count]
        kinds = [self.plain, self.plain, self.table, self.graph, self.one_of, self.required]
        for _ in range(self.chance.randint(1, 2)):
            if depth < 2 and self.chance.random() < 0.2:
                lines += self.repeat(counts, depth)
            else:
                lines += self.chance.choice(kinds)(counts)
        return lines

    def repeat(self, counts, depth):
        header = self.chance.choice([*counts, "2", '0..2 until "END"'])
        return [f"repeat {header}:", *(f"  {line}" for line in self.block(counts, depth + 1))]

    def plain(self, counts):
        return [self.line(counts)]

    def table(self, counts):
        n = self.chance.choice(counts)
        left, right = self.name("l"), self.name("r")
        return self.chance.choice(
            [
                [f"repeat {n}: {self.line(counts)}"],
                [f"repeat {n}: {left}: 1..{n}, {right}: {left}..{n}"],
                [f"repeat {n} distinct: {left}: 1..9, {right}: 0..index"],
            ]
        )

    def graph(self, counts):
        n, m = self.chance.choice(counts), self.name("m")
        weight = self.chance.choice(["", "", f", {self.item(counts)}"])
        start = self.chance.choice(["", " from 0"])
        if self.chance.random() < 0.4:
            return [f"tree {n}{start}{weight}"]
        flags = self.chance.sample(
            ["simple", "connected", "directed", "acyclic"], self.chance.randint(0, 3)
        )
        least = f"{n}-1" if "connected" in flags else "0"
        most = f"{n}-1" if "acyclic" in flags and "directed" not in flags else f"{n}*({n}-1)/2"
        return [f"{m}: {least}..{most}", f"graph {n} {m} {' '.join(flags)}{start}{weight}"]

    def one_of(self, counts):
        options = [f'  "{key}", {self.line(counts)}' for key in ("add", "2")]
        return [
            f"repeat {self.chance.choice(counts)}:",
            "  one of:",
            *(f"  {option}" for option in options),
        ]

    def required(self, counts):
        n, name = self.chance.choice(counts), self.name("q")
        return self.chance.choice(
            [
                [f"{name}[{n}]: 0..9", f"require sum({name}) == 2*{n}"],
                [f"{name}[{n}]: -9..9 sorted", f"require max({name}) == 7"],
                [f"repeat {n}: {name}: 0.0..5.0", f"require min({name}) < 1.5"],
                [f"repeat {n}: {name}: [.#S]{{{n}}}", f'require count({name}, "S") == 1'],
                [f"{name}[1..5]: yes|no", f'require count({name}, "no") >= 2'],
                [f"{name}[{n}]: [ab]{{1..2}}", f'require {name}[1] != "a"'],
            ]
        )

    def line(self, counts):
        items = [self.item(counts) for _ in range(self.chance.randint(1, 2))]
        if self.chance.random() < 0.15:
            items.append(self.name("z") + self.chance.choice([": [a-c ]{1..9}", "[1..4]: 0..9"]))
        return ", ".join(items)

    def item(self, counts):
        name = self.name("x")
        n = self.chance.choice(counts or ["3"])
        roomy = ["-9..9", "1..10^9", "-10^20..10^20", "-9..-1 | 4..20", "0.00..1.00", "[a-z]{1..4}"]
        others = [
            f"1..{n}",
            f"0..2*{n} where {name} != {n}",
            f"0..99 where {name} % 7 == 3",
            "-1..1 decimals 3",
            f"[01]{{{n}}}",
            "left|right",
            "/[A-C]#?(do|re)+/",
            "brackets{2..8}",
        ]
        domain = self.chance.choice(roomy + others)
        if self.chance.random() < 0.6:
            return f"{name}: {domain}"
        size = self.chance.choice([n, f"{n}-1", f"2*{n}"])
        flags = (
            ["", " sorted", " distinct", " distinct sorted"] if domain in roomy else ["", " sorted"]
        )
        domain = self.chance.choice(
            [domain + self.chance.choice(flags)] * 4 + ["permutation", "1..index"]
        )
        return f"{name}[{size}]: {domain}"
