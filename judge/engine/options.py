"""The choices that change how solutions are judged."""

import os
from typing import NamedTuple


class Options(NamedTuple):
    jobs: int = 0
    """Workers; 0 means one for each core."""
    sandbox: bool = True
    cold: bool = False
    sanitize: bool = False
    run_all: bool = False
    fail_fast: bool = False
    tests: tuple[str, ...] = ()
    """Globs that choose the tests to run; none means all."""

    @property
    def workers(self) -> int:
        if self.jobs:
            return self.jobs
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
