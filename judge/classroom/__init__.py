"""Works out who in a class handed in what, and turns their results into marks.

In the order in which `app/grade.py` uses them:

- `download` opens what the teacher has, and `platforms` finds the hand-ins in it.
- `roster` reads the list of students, with `sheet` for the CSV and `columns` for its headings.
- `students` joins the two, by the rules in `matching` and the lists in `teams`.
- `handin` copies out one student's sources. `programs` chooses the one for each problem, with what
  `source_files` can tell from their code.
- `marking` turns a score into a mark, with the deadline and the teacher's `adjustments`.
- `upload` writes the marks into the roster, and `folder` writes the files.

`names` and `times` read names and dates for all of these. Wherever the student, the program or the
scale is in doubt, the mark is left blank, with a reason from `model/blanks.py`.
"""
