"""Brings problems in from other systems' packages, and writes them out as such packages.

`importer.py` recognises a package from its table `READERS`. The reader fills a `Draft`, which is
published as a whole or not at all. `exporter.py` picks a writer from its table `WRITERS`, and has
it fill a temporary folder. Both report what did not carry over with the classes in `notes.py`.

The formats are in `kattis/`, `polygon/`, `companion/` and `gradescope.py`. `archive.py` unpacks
strangers' files safely, and `trial.py` runs a package's solutions to learn what it does not state.
`programs/` holds stand-alone programs that are copied into exported packages.
"""
