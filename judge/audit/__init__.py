"""Finds what a problem's tests, time limit and checker miss, and adds the tests that it can.

`auditor` runs the steps in order, within a `budget` of time, and collects their `findings`:

- `stored_tests` checks that each test is valid, distinct and answered as the reference answers it.
- `checks` runs the setter's own checks, and `weak_checker` tries the checker on damaged output.
- `coverage` looks for `bounds` that no test reaches, and for `mutants/` of the reference that every
  test lets through (`survivors`). Both draw on a `corpus` of random inputs.
- `threshold_tests` makes inputs on both sides of a change of the answer.
- `large_tests` compares the tests with `large_inputs`, which include the known worst cases.
- `solutions` compares each stored solution's result with what is expected of it.
- `timing` measures how well the time limit separates the fast solutions from the slow.

`suite` holds the tests, and is the only module that adds any. `selection` chooses them. The
findings are facts, which `report/audit_findings.py` puts into words.
"""
