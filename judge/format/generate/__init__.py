"""Makes valid inputs from a parsed format."""
