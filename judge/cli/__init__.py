"""The command line: arguments in, text and an exit code out.

`main` reads the command line and imports the module of the one command that it names. `commands`
lists those modules, and each of them has three things:

- `EXAMPLES`, pairs of a command line and what it does, which are shown in its help;
- `add_arguments(parser)`, which declares its options, the shared ones through `arguments`;
- `main(context)`, which calls `judge.app`, prints the result and returns one of the `exits`.

A `context.Context` gives a command its parsed arguments, a session and the terminal. `left_out`
lets it go on after a bad file or problem. `run` and `submit` share `judging`, `rounds`,
`report_files` and `watch`.
"""
