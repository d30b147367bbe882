"""Drafts a format from sample inputs, with the help of what solutions' sources give away.

`draft` is the way in. First `search` finds the likeliest shape of the inputs: their lines, arrays
and repeats, as the classes in `shapes`. Reading the inputs by that shape gives the `observations`
for each item. Then `block_writer` and `line_writer` write the format, and ask `bounds`, `texts` and
`graphs` which rules the observations keep. `clues` reads the sources.
"""
