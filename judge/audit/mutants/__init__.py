"""Makes mutants: copies of the reference, each with one small mistake of a kind that people make.

Tests that are strong enough should catch every such mistake. For example, `if a < b:` gives the
mutants `if a <= b:`, `if True:` and `if False:`. If no test has a equal to b, the first of them
passes every test, and so would a contestant who made that slip.

A mutant is an `Edit` of the source's text (`mutant`). `python` and `c` list the possible edits for
their languages, and `choose` draws some. Each Python mutant is a program of its own. Compiling
hundreds of C++ programs would take too long, so `schemata` builds those into one. The way in
for both is `audit/reference_mutants.py`.
"""
