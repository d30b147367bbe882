"""There is a column for the new puyo to drop into."""

import sys

if "." not in input():
    sys.exit("line 1: every column is full")
