"""Turns a problem's statement into a page, a PDF or LaTeX.

`markdown` finds and parses the statements, and `samples` collects the samples that they show.
`page` fills the template `page.html`, with `mathml` for the formulas, and `pdf` has a browser print
that page. `latex` writes the statement for a Kattis package.
"""
