"""Bytes into text."""

import re
from contextlib import suppress

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ALPHABETS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256")
_EAST_ASIAN = ("cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs")


def decode(data: bytes) -> str | None:
    """Return the text of a file saved as Unicode or in a common code page, or None if it is not text."""
    # Every command decodes its config, and the detector costs a third of its start-up and memory.
    if not re.search(rb"[\x00-\x08\x0e-\x1f]", data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    import chardet

    # All of the bytes, because the only accented letter may be on the last line.
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _ALPHABETS + _EAST_ASIAN,
    )
    # A few accents fit any code page about as well, so the commonest has a head start.
    encoding = max(
        guesses,
        key=lambda guess: (guess["confidence"] + 0.01) * (4 if guess["encoding"] == "Windows-1252" else 1),
    )["encoding"]
    return None if encoding is None else data.decode(encoding, errors="replace")
