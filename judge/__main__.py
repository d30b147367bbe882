"""Runs the command line for `python -m judge`."""

import os
import sys

# `python -m` puts the current folder first. A solution there named random.py must not be imported.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from judge.cli.main import console

console()
