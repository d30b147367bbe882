"""Makes a failing input smaller while it stays valid and still fails.

There are two shrinkers. `by_format` edits the values of an input, with the removals from
`deletions`, and lets the assembler make each edit valid. `by_choices` edits the random choices of a
user's generator, and lets the generator make the input. `reducer` holds the searches that they
share. Neither runs a program: the caller passes a function that tests the candidates.
"""
