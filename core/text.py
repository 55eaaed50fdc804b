"""Bytes into text."""

import charset_normalizer


def decode(data: bytes) -> str | None:
    """Return the text of a file in whatever encoding it was saved, or None if it is not text."""
    match = charset_normalizer.from_bytes(data).best()
    return None if match is None else str(match)
