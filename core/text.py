"""Bytes into text."""


def decode(data: bytes) -> str | None:
    """Return the text of a file in whatever encoding it was saved, or None if it is not text."""
    import chardet

    # All of the bytes, because the only accented letter may be on the last line.
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    return None if encoding is None else data.decode(encoding, errors="replace")
