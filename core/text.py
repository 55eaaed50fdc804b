"""Bytes into text."""

# With every code page allowed, a short Windows file is often taken for Baltic or Mac text.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes) -> str | None:
    """Return the text of a file saved as Unicode or Windows-1252, or None if it is not text."""
    import chardet

    # All of the bytes, because the only accented letter may be on the last line.
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    return None if encoding is None else data.decode(encoding, errors="replace")
