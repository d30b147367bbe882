"""Turns a problem's statement into a page, a PDF or LaTeX.

`markdown` finds and parses the statements, and `samples` collects the samples that they show.
`spellings` first mends the formulas that the parser would misread. `page` fills the templates, with
`mathml` for the formulas and `labels` for its own words, and `pdf` has a browser print that page.
`latex` writes the statement for a Kattis package.
"""
