"""Tells which comparison options were given, so that a command can warn if it ignores one."""

import argparse


def comparison_options(args: argparse.Namespace) -> tuple[str, ...]:
    """Returns the options on the command line that change how outputs are compared."""
    is_given = {
        "--compare": args.compare is not None,
        "--ignore-case": bool(args.ignore_case),
        "--tolerance": args.tolerance is not None,
    }
    return tuple(option for option, given in is_given.items() if given)
