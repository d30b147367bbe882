"""Judges many programs, on this machine or a cluster, with results that survive a crash.

The unit of work is an *item*: one program on one problem. Its caller gives it a *key*, such as a
student's name or a sample's number, and later fetches the result by that key and the problem's id.

- `resumable` is the way in. It judges the items whose results are not stored yet.
- `store` keeps the results in SQLite, in the form that `serialise` gives them.
- `identity` and `portable` make the digests that say whether a stored result still holds, and
  `edits` notices a problem that changes during a run.
- `workers` judges items on this machine. `cluster` sends them to Dask, where `cluster_worker` runs.
"""
