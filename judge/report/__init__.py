"""Turns results into text for people and for programs. Nothing here runs or judges anything.

For the terminal, `style` escapes, measures and colours text. On top of it, `terminal` makes the
tables and summary lines, `per_test` the table of one solution's tests, `failure` the details of
one test, and `progress` the live progress line. `json_report`, `junit` and `html` write documents;
the pages of `html` are made from the files in `templates/`. The remaining modules each present the
results of one command, such as `stress` or `audit`.

Names, outputs and messages come from users' files, so every module passes them through
`style.harmless` or the escaping of its own format.
"""
