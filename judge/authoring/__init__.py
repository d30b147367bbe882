"""Makes and checks a problem's tests, and renders its statement.

- `generators` runs a generator, `validation` says whether an input is allowed, and `answers` has
  the reference answer it. The other modules, `stress` and `audit` all build on these three.
- `generated_tests` keeps the tests under the spec's `generate:` up to date, and `repeatability`
  checks that their generators give the same output every time.
- `placement` names a new test so that it falls into the right subtasks.
- `samples` collects the tests and sources from which an input format is guessed.
- `statement/` turns a statement into a page, a PDF or LaTeX.
"""
