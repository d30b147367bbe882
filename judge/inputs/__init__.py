"""The input format: one declaration that validates, generates and shrinks."""
