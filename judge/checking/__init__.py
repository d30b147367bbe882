"""Decides whether an output is right. Nothing here runs a program.

`compare` holds the built-in comparisons. It brings both texts into a `canonical` form, compares
`numbers` within a tolerance, and leaves the modes of data sets to `whole_texts`. `difference` puts
what it found into words, with lines that `locate` cuts out, and `near_miss` looks for a harmless
cause. `protocols` says how a checker is called and how its reply is read.
"""
