"""Follows a sample and its tests, and prints the proof that those have run to their end."""


def _prove(run_tests, proof, out):
    import os
    import sys

    try:
        run_tests()
    except AssertionError as error:
        import linecache
        import traceback

        # The traceback lacks its lines if the program was started from bytecode.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        path = os.path.join(sys.path[0], frame.filename)
        print(linecache.getline(path, frame.lineno).strip(), file=sys.stderr)
        proof = b"a-failed-assertion"
    os.write(out, proof)
    sys.stderr.flush()
    os._exit(0)
