"""Reads a published data set and a model's samples, as problems and programs.

- `rows` reads either file a row at a time. `nesting` and `long_numbers` set its limits.
- `samples` finds the programs in a row of samples, and `sets` makes a problem of a set's row.
- `index` pairs the samples with their problems, on disk.
- `wrapping` adds to a Python sample what its set's harness would, using the code in `programs/`.
- `scores` computes pass@k.

`app/batch.py` joins these, and has `bulk` judge the programs.
"""
