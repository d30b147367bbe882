"""Python's stand-in for a compiler: reports syntax errors in the files named, and runs nothing."""

import sys


def check(name: str) -> None:
    # In a function: a file object left in the globals would rule out the quick way to exit.
    with open(name, "rb") as file:
        source = file.read()
    try:
        compile(source, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)))


for each in sys.argv[1:]:
    check(each)
