"""The known worst cases, such as sorted arrays and colliding hash keys, fitted to a format.

`catalogue` is the way in. Each family of worst cases is a small subclass of `family.InputFamily`,
in `arrays`, `graphs`, `grids`, `hash_keys`, `intervals`, `numbers`, `points`, `queries` or
`strings`. A family is a proposer: it only suggests values, and the assembler of `generate` makes a
valid input of them.

`layout` finds the parts of a format that a family can shape, and `sizes` plans how long they get.
`proportions` skews or tweaks the counts, numbers and mixtures, and `listed_names` lets words refer
to earlier ones.
"""
