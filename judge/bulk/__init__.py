"""Judges many programs, on this machine or a cluster, with results that survive a crash."""
