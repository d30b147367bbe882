"""Runs a Python file under pdb. The program reads its input, and pdb still reads the keyboard."""

import os
import pdb
import sys
import traceback


def main(source: str, data: str) -> None:
    with open(os.dup(0), encoding="utf-8") as keyboard, open(data, "rb") as file:
        os.dup2(file.fileno(), 0)
        debugger = pdb.Pdb(stdin=keyboard, stdout=sys.stdout)
        debugger.use_rawinput = False
        sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
        sys.argv, sys.path[0] = [source], os.path.dirname(source)
        with open(source, "rb") as program:
            code = compile(program.read(), source, "exec")
        try:
            debugger.run(code, {"__name__": "__main__", "__file__": source})
        except Exception as error:
            traceback.print_exc()
            debugger.reset()
            debugger.interaction(None, error.__traceback__)


if __name__ == "__main__":
    main(*sys.argv[1:])
