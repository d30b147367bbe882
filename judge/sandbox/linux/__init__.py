"""The sandbox's back end for Linux: Landlock, seccomp and /proc.

On other POSIX systems it still runs and measures programs, without those protections.
"""
