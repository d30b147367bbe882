"""Build, run, check, score. Every command that runs a program goes through here."""
