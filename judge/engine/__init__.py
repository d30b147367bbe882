"""Builds and runs programs, and turns their runs into verdicts and scores.

An `engine.Engine` builds programs and lends out the `pool` of workers and the sandbox. `judging`
takes one solution through all the tests, and `scoring` combines their results. For each test,
`runner` has one of the `tasks` run the solution, `limits` reads the run against the limits, and
`output_check` or `checker` judges the output. `hints`, `evidence`, `explaining` and `sanitizer`
add what a person needs to understand a failure.
"""
