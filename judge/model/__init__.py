"""The immutable values that all the other packages share. Nothing here reads or writes files.

A `job` asks for one of the `programs` to be judged on a `problem`, with its `limits` and its
`checking`. That produces `events` on the way, and `results` with a `verdict` in the end.
"""
