"""The base class of the families."""


class Family:
    """A language that needs no special treatment."""

    kind = "plain"
    is_native = False
    is_python = False
    is_for_solutions = True


class InterpretedFamily(Family):
    """Languages such as Ruby, which load their modules while they run."""

    kind = "script"
