"""The input format: parses it, and validates, generates and shrinks inputs. It runs no program."""
