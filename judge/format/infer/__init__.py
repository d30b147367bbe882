"""Drafts a format from sample inputs, with the help of what solutions' sources give away.

`draft` is the way in. First `samples` decides how much of each input is read, and `search` finds
their likeliest shape: the lines, arrays and repeats, as the classes in `shapes`. The `reader`
follows that shape through the inputs, which gives the `observations` for each item. Then
`block_writer` and `line_writer` write the format, and ask `bounds`, `arrays`, `texts`, `graphs` and
`geometry` which rules the observations keep. `clues` reads the sources, and `trials` tells what
a solution's runs say about a shape.

A draft may allow what the problem forbids. `habits` tells which of its inputs are suspect.
"""
