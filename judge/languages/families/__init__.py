"""What differs between kinds of language, beyond the commands in their entries.

An entry's `kind` selects a family, which is reached as `language.family`. `general.Family` lists
every question that the judge asks of one, with the answers that suit most languages. The other
modules override some of those answers, and `registry` finds the family of a kind.
"""
