"""The use case of `serve`: a contest, with the threads that work for it.

`host` opens everything. `judges` empties the queue, `problems` loads the problems and corrects
their tests, and `searches` has `search_process` look for counterexamples in the background.
"""
