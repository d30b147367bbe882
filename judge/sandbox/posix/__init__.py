"""The judge's side of the sandbox, which is the same on every POSIX system.

The `sandbox` gives each worker thread a `box`: a `scratch` folder, copies of Python `scripts`, and
a `connection` to each of its launchers. For a command, the box writes a `plan`, which is a list of
`calls` that the `system` adds its confinement to. A `run` then sends the `streams` to a launcher,
and turns its report into an outcome. `interaction`, `live` and `predictor` are other ways to use
runs.
"""
