"""Turns a source file or folder into a program that can be run.

A language is data. `languages.yaml` and the user's `judge.yaml` hold the entries, which `entries`
and `settings` read into a `language.Language` each. What cannot be said as data is in `families`.

`sources` gathers a program's files, with the help of `source_reader`, `named_files` and
`supplied`. `builder` has `compiler` run the `toolchain` on them in the sandbox, and keeps the
result in the `cache`. That gives a `program.Program`, which knows the command that runs it.
`diagnosis`, `neighbours` and `machine_failure` explain a build that fails.

`inlining` and `omissions` serve `judge bundle`, and `debugger` serves `judge try --debugger`.
"""
