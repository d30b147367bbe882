"""At most 30 cases, all equally likely: play each one out, and take the mean."""

HEIGHT = 12
COLOURS = "RGBPY"


def popping(columns):
    """The places of all puyos in groups of four or more. A column lists its puyos upwards."""
    waiting = {(x, y): puyo for x, column in enumerate(columns) for y, puyo in enumerate(column)}
    places = set()
    while waiting:
        start, colour = waiting.popitem()
        group = [start]
        for x, y in group:
            for neighbour in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if waiting.get(neighbour) == colour:
                    del waiting[neighbour]
                    group.append(neighbour)
        if len(group) >= 4:
            places.update(group)
    return places


def chain_length(columns):
    gone = popping(columns)
    if not gone:
        return 0
    fallen = [
        "".join(puyo for y, puyo in enumerate(column) if (x, y) not in gone)
        for x, column in enumerate(columns)
    ]
    return 1 + chain_length(fallen)


def main():
    rows = [input() for _ in range(HEIGHT)]
    columns = ["".join(reversed(column)).rstrip(".") for column in zip(*rows)]
    lengths = [
        chain_length([*columns[:x], column + colour, *columns[x + 1 :]])
        for x, column in enumerate(columns)
        if len(column) < HEIGHT
        for colour in COLOURS
    ]
    print(f"{sum(lengths) / len(lengths):.9f}")


main()
