"""Makes random inputs that follow a parsed format.

`generator` is the way in. The work is split in two. The `proposer` suggests values, with the help
of `number_styles`, `word_styles` and `graphs`, and need not get them right. The assembler
(`assemble`, on top of `item_values`) turns suggestions into a valid input, with the help of
`mending` and, for a `require`, of `repair`. `plain_rounds` has its fast paths.

`slots` finds and edits the values of an existing input, for `mutation` and for shrinking.
`reaching` searches for an input that reaches a given bound, and `thresholds` for two neighbouring
inputs that have different answers. `sorted_columns` puts a finished input in the order that the
stored tests have.
"""
