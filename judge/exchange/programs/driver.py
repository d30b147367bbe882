"""Starts a problem's Python grader, with the submission under the name that the grader imports.

A submission keeps its own file name, so it is recognised as the one Python file in this folder
that the problem did not supply. The export appends a call of `start` to this file.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import runpy
import sys


class SubmissionFinder:
    """An import hook that loads one module from a file of another name."""

    def __init__(self, module: str, path: str) -> None:
        self.module = module
        self.path = path

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != self.module:
            return None
        loader = importlib.machinery.SourceFileLoader(name, self.path)
        return importlib.util.spec_from_file_location(name, self.path, loader=loader)


def start(grader: str, module: str, supplied: list[str]) -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    submitted = [
        name
        for name in os.listdir(folder)
        if name.endswith((".py", ".py3")) and name not in supplied
    ]
    if len(submitted) == 1:
        finder = SubmissionFinder(module, os.path.join(folder, submitted[0]))
        sys.meta_path.insert(0, finder)
    sys.path.insert(0, folder)
    runpy.run_path(os.path.join(folder, grader), run_name="__main__")
