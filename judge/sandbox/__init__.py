"""Runs a command, or a wired pair, confined and under limits. Reports facts, knows no verdicts."""
