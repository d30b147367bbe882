"""Python's stand-in for a compiler: reports syntax errors in the files named, and runs nothing.

With `--keep-bytecode`, it also writes a `.pyc` file beside each, which Python can run as a script.
"""

import sys

KEEP_BYTECODE = "--keep-bytecode"


def check(name: str) -> None:
    # In a function: a file object left in the globals would rule out the quick way to exit.
    with open(name, "rb") as file:
        source = file.read()
    try:
        code = compile(source, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    if KEEP_BYTECODE in sys.argv:
        write_bytecode(code, name + "c")


def write_bytecode(code: object, name: str) -> None:
    import marshal

    magic_number = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER  # without importlib
    rest_of_header = bytes(12)  # which Python skips in a script
    with open(name, "wb") as file:
        file.write(magic_number + rest_of_header + marshal.dumps(code))  # type: ignore[arg-type]


for each in sys.argv[1:]:
    if each != KEEP_BYTECODE:
        check(each)
