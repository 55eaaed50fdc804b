"""A property by which a page shows that nobody has changed its words, whatever the database knows."""

import re

from core.files import sha256

_PROPERTY = re.compile(r"(?m)^fingerprint: (\w+)\s*?\n")


def stamped(page: str) -> str:
    """Add it to a page that begins with properties."""
    return page.replace("\n---\n", f"\nfingerprint: {_fingerprint(page)}\n---\n", 1)


def is_unedited(page: str) -> bool:
    """Editors and formatters add and remove blank lines, so spacing does not count."""
    stated = _PROPERTY.search(page)
    return stated is not None and stated[1] == _fingerprint(_PROPERTY.sub("", page, 1))


def _fingerprint(page: str) -> str:
    # The letter keeps YAML from reading it as a number.
    return "f" + sha256("".join(page.split()).encode(errors="replace"))[:11]
