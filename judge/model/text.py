"""Shortens text for messages."""


def shorten(text: str | bytes, width: int = 60, keep_end: bool = False) -> str:
    """Returns the text cut to `width` characters: its start or, with `keep_end`, both its ends."""
    if isinstance(text, bytes):
        if not keep_end:  # decode only what is shown; a character has at most 4 bytes
            text = text[: 4 * width + 1]
        text = text.decode(errors="backslashreplace")
    if len(text) <= width:
        return text
    if keep_end:
        return f"{text[: width // 2]}\n... shortened ...\n{text[-width // 2 :]}"
    return f"{text[:width]}…"
