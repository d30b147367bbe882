"""Runs commands under limits, and reports what they did. It knows no verdicts."""
