"""Runs commands under limits, and reports what they did. It knows no verdicts.

The rest of the judge uses `interface` and `command`, and gets a sandbox from `backend`. `posix` is
the judge's side of that sandbox. It hands each run to a `launcher`, a small separate process that
starts, measures and ends programs. What a program is confined by depends on the system: `linux`
uses Landlock and seccomp, and `portable` only sets limits.
"""
