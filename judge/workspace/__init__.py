"""Finds, reads and writes the files of problems. This is the only package that reads YAML.

`workspace` loads a problem by its id or its folder, and `source_problem` loads the one that a
source file answers, from what `nearby` and `editors` find around it. `in_memory` makes one from
Python values.

All three have `spec` read the settings from a tree of `nodes`, which `yaml_files` makes of a file.
`discovery` pairs the test files, by the `namings` that contests use or by `pairing` their words.
`warnings`, `doubtful_settings` and `leads` point out likely mistakes. `text` reads files as people
save them, and `store` adds tests, solutions and problems.
"""
