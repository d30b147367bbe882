"""The part of the sandbox that is the same on every POSIX system."""
