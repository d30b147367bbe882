"""A problem's statement: its Markdown, and that as a page, a PDF or LaTeX."""
