"""The conventions by which checkers, interactors and validators are called and give verdicts.

Each protocol is one adapter class. A program that breaks its protocol is the judge's fault, so
that is a JudgeError, and never WA.
"""

from collections.abc import Callable, Mapping

from judge.checking.protocols.adapter import Adapter, Call, CheckResult
from judge.checking.protocols.cms import Cms
from judge.checking.protocols.kattis import NEXT_PASS, Kattis
from judge.checking.protocols.testlib import Testlib, without_report_file
from judge.model.programs import Helper

__all__ = ["NEXT_PASS", "Call", "CheckResult", "adapter_for", "without_report_file"]

_ADAPTERS: Mapping[str, Callable[[Helper], Adapter]] = {
    "testlib": Testlib,
    "kattis": Kattis,
    "cms": Cms,
}


def adapter_for(helper: Helper) -> Adapter:
    """Returns the adapter for the helper's protocol."""
    return _ADAPTERS[helper.protocol](helper)
