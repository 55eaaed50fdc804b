"""Bytes into text."""

# What people's files are saved in. Each rarer code page would be one more way to misread a short text.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("iso8859-1", "iso8859-9", "koi8-r", "mac-roman"),
    *("cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"),
)


def decode(data: bytes) -> str | None:
    """Return the text of a file saved as Unicode or in a common code page, or None if it is not text."""
    import chardet

    # All of the bytes, because the only accented letter may be on the last line.
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    return None if found["encoding"] is None else data.decode(found["encoding"], errors="replace")
