"""Builds and runs programs, and turns their runs into verdicts and scores."""
