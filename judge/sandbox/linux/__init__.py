"""The back end for Linux. Its `system` confines programs with `landlock` and `seccomp`."""
