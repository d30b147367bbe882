"""The error that every stage of a build may raise."""


class CompileError(Exception):
    """A program cannot be built. The message is for its author."""

    said = ""
    """What the compiler printed, before it was shortened and its paths were rewritten."""
