"""The error that every stage of a build may raise."""


class CompileError(Exception):
    """A program cannot be built. The message is for its author."""

    said = ""
    """What the compiler printed, before it was shortened and its paths were rewritten."""
    has_timed_out = False
    uncut = ""
    """The message with all that the compiler printed, if it has been shortened for a terminal."""

    @property
    def whole(self) -> str:
        return self.uncut or str(self)
