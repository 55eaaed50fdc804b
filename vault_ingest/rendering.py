"""Titles and web addresses, on their way into and out of a note."""

import re

from core.text.markdown import inline
from core.text.phrases import shorten
from core.text.secrets import MASK

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"`\\]+")
_BRACKETS = str.maketrans({"(": "%28", ")": "%29", "[": "%5B", "]": "%5D"})


def unlinked(text: str) -> str:
    """Return text for a property, where Obsidian would make a link of brackets."""
    return re.sub(r"\](?=[\](\[])|\[(?=\[)|:(?=:)", r"\g<0> ", text)


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))


def web_link(label: str, url: str) -> str:
    if not is_web_address(url) or MASK in url:
        return inline(f"{label} ({url})")
    return f"[{inline(shorten(label, 200))}]({url.translate(_BRACKETS)})"


def address_in(properties: dict[str, object]) -> str:
    """Return the web address that a note says it came from, if any."""
    named = {name.lower(): str(value).strip() for name, value in properties.items()}
    return next(
        (named[name] for name in ("url", "source", "link") if is_web_address(named.get(name, ""))), ""
    )
