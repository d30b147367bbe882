"""The exit codes of every command. Among the first four, a higher code is a graver one."""

import signal

OK = 0
"""Everything came out as expected."""
UNEXPECTED = 1
"""There was an unexpected verdict, a counterexample, an audit finding or a broken toolchain."""
BAD_USAGE = 2
"""The command line, a spec or a test is at fault."""
JUDGE_ERROR = 3
"""The judge, the machine or one of a problem's own programs failed."""
INTERRUPTED = 130
"""The user pressed Ctrl-C, or the process received SIGTERM."""
BROKEN_PIPE = 128 + signal.SIGPIPE
"""The reader of the output went away. A shell gives this code to a process that SIGPIPE ends."""
