"""The input format: a small language that describes a problem's inputs. Nothing here runs programs.

`syntax` parses a format into a tree. `validate` checks an input against that tree, `generate` makes
random inputs from it, `worst_cases` makes those that are known to be hard, and `shrink` makes a
failing input smaller. `infer` goes the other way, from sample inputs to the text of a format.
"""
