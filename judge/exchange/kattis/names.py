"""The Kattis format's names for things, by our names for them."""

LANGUAGE_FOLDERS = {"python": "python3"}
"""The folders of `include/`, where they are not named by our id for the language."""

CHECK_FOLDERS = {
    "invalid-input": "invalid_input",
    "wrong-output": "invalid_output",
    "right-output": "valid_output",
}
"""The folders for each kind of check, which is a case that tests a validator."""

CHECK_EXTENSIONS = {".in": ".in", ".out": ".ans", ".got": ".out"}
"""The extensions of a check's input, answer and output."""
