"""The verdicts."""

from enum import Enum


class Verdict(str, Enum):
    """The outcome of a test or a solution. Each is equal to its name as a string."""

    AC = "AC"
    WA = "WA"
    PA = "PA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"

    def __str__(self) -> str:
        return self.value

    @property
    def failed(self) -> bool:
        """Says whether this is neither AC nor SKIP. JE counts, though it is nobody's fault."""
        return self not in (Verdict.AC, Verdict.SKIP)

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.PA: "partly accepted",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "runtime error",
    Verdict.CE: "compile error",
    Verdict.JE: "judge error",
    Verdict.SKIP: "not run",
}
