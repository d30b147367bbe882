"""A contest's rules and its stored state. Nothing here knows about HTTP, or runs a program.

`settings` and `teams_file` read what the coach wrote. `database` stores the rows of `records`, and
a `Contest` holds them in memory too. The changes that people can make are in `accounts`, `intake`
and `jury`, each with its checks. `timetable`, `standings` and `visibility` are pure functions of
those rows, and `queue` chooses what is judged next.
"""
