"""The lean process that starts programs, watches them and ends them.

A child's peak memory starts at its parent's size, so programs are started from here and not from
the judge. This process sees file descriptors and limits, never an input, an output or an answer.

`serve` is its main loop, and `wire` its protocol. The `executor` starts each program, and sees a
short run to its end. A longer one is left to `watch`, which measures it with one of the `samplers`.

A copy of this package also runs inside the user's Python, as the `fork_server` for warm starts. It
therefore imports nothing from the judge, as little as it can from the standard library, and works
on Python 3.8.
"""
