"""Finds an input on which a solution fails, and shrinks it.

`stress_test` leads the whole job. It has `builds` compile the programs, and then runs a `search`
for each input format. A search has `lanes` of small, large and varied inputs, among which
`schedule` shares the time. It takes the inputs from an `input_source`, holds them to the
`validators`, lets the `prefilter` clear those that the solution would probably pass, perhaps with
`stand_ins`, and has `differential` run the rest for real. After the first random inputs,
`stored_tests` are tried too. `replay` makes a seed that leads back to a failure, and
`stated_bounds` tells what was never tried.

A failure goes to `explanation`, which shrinks it with `reduction` or, if it is a TLE on a large
input, has `growth` estimate the solution's complexity.

`failing_case` stands apart: `submit` uses it to find the failing case in a test that holds many.
"""
