"""Finds an input on which a solution fails, and shrinks it.

If no format is stated, `guessing` drafts some, and `reading` checks their shape with a solution.

`stress_test` leads the whole job. It has `builds` compile the programs, and `plan` run a `search`
for each input format. A search has `lanes` of small, large and varied inputs, of worst cases and of
`threshold_inputs`, among which `schedule` shares the time. `suspects` puts the worst cases in
order, and tweaks the slowest. After the first random inputs, `stored_tests` are tried too.

A search hands its draws to `trials`. That takes each input from an `input_source`, holds it to the
`validators`, lets the `prefilter` clear it if the `predictor` and its `stand_ins` expect it to
pass, and otherwise has `differential` run it for real. `setbacks` deals with an input that cannot
be made or answered. `replay` makes a seed that leads back to a failure, and `stated_bounds` tells
what was never tried. The largest inputs are made and read in another process: `apart` starts it,
and `format_work` is what runs there.

A failure goes to `explanation`, which shrinks it with `reduction` or, if it is a TLE on a large
input, has `growth` estimate the solution's complexity.

`failing_case` stands apart: `submit` uses it to find the failing case in a test that holds many.
"""
