import importlib
import multiprocessing
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import Bench

SELF_CONTAINED = (
    *("speed", "checking", "go", "batch", "dialogue", "stress", "audit", "grading"),
    *("serving", "run_api"),
)
NAMES = (*SELF_CONTAINED, "contests", "similarity")

chosen = sys.argv[1:] or SELF_CONTAINED
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"unknown benchmark {min(unknown)}; choose from {', '.join(NAMES)}")
if hasattr(os, "sched_setaffinity"):  # every figure is for two cores
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
print(f"Python {platform.python_version()}, {platform.system()} {platform.release()}")
# Each has a process of its own, since a child's peak memory starts at its parent's.
for name in chosen:
    with tempfile.TemporaryDirectory() as folder:
        print(f"\n== {name}", flush=True)
        main = importlib.import_module(f"benchmarks.{name}").main
        process = multiprocessing.get_context("fork").Process(
            target=main, args=[Bench(Path(folder))]
        )
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(1)
