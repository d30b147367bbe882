"""The ICPC Contest API, version 2023-06.

`objects` makes the JSON of what one viewer may see. `routes` serves that, `feed` streams it as it
changes, and `writes` takes submissions, clarifications and changes to the timetable.
"""
