"""The error with which a contest turns down a request."""

from enum import Enum, auto


class Ground(Enum):
    """Why a request is refused."""

    INVALID = auto()
    UNKNOWN_USER = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    CONFLICT = auto()
    TOO_LARGE = auto()
    TOO_FAST = auto()


class RefusedError(Exception):
    """A request was refused, and changed nothing. The message is for the person who made it."""

    def __init__(self, message: str, ground: Ground = Ground.INVALID) -> None:
        super().__init__(message)
        self.ground = ground
