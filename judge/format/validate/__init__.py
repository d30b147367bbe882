"""Checks an input against a parsed format.

`validator` is the way in. `input_reader` follows the format's statements, and hands each line to
`line_reader`, each graph to `edge_reader` and long runs of plain lines to `columns`. `pieces`
splits the text, `numerals` reads numbers, `errors` holds the error, and `marks` names the bounds
that an input has reached. `cases` splits a valid input into its test cases.

All but `validator` and `cases` are copied into exported validators, so they must run on Python 3.8
and import only the standard library and other copied modules.
"""
