"""Bytes into text."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What people's files are saved in. Each rarer code page would be one more way to misread a short text.
_CODE_PAGES = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("iso8859-1", "iso8859-9", "koi8-r"),
    *("cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"),
)
# Mail programs state these and send the larger set that Windows has.
_MEANT = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "ks_c_5601-1987": "cp949"}


def decode(data: bytes, stated: str = "") -> str | None:
    """Return the text of a file saved as Unicode or in a common code page, or None if it is not text.

    A charset that a mail has `stated` is the only one tried besides Unicode, which it often is in truth.
    """
    import chardet
    from chardet.registry import lookup_encoding

    known = lookup_encoding(_MEANT.get(stated, stated))
    encodings = _UNICODE + ((known,) if known and known not in ("ascii", *_UNICODE) else _CODE_PAGES)
    # All of the bytes, because the only accented letter may be on the last line.
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=encodings,
        prefer_superset=True,
        no_match_encoding=known if known in encodings else "cp1252",
    )
    return None if found["encoding"] is None else data.decode(found["encoding"], errors="replace")
