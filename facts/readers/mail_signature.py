"""What closes a mail and says nothing: the sign-off, the name and address, the legal notice."""

import re

from facts.words import words

_DEVICE = re.compile(
    r"(?i)sent from (?:my \w+(?: \w+){0,3}|(?:mail|outlook) for .{1,40})\.?|get outlook for .{1,80}"
)
_SIGN_OFF = re.compile(
    r"(?i)--|(?:(?:best|kind|warm)(?: regards| wishes)?|regards"
    r"|(?:many )?thanks|thank you|cheers|sincerely)[,.!]?"
)
_DISCLAIMER = re.compile(
    r"(?i)not the intended recipient|intended (?:solely|only) for the|received this (?:\S+ )?in error"
)
_MAX_SIGNATURE_ROWS = 10


def without_signature(rows: list[str], sender: str) -> list[str]:
    rows = ["" if _DEVICE.fullmatch(row) else row for row in rows]
    return _without_sign_off(_without_disclaimer(rows), sender)


def _without_disclaimer(rows: list[str]) -> list[str]:
    """Drop the last paragraph if it is a legal notice."""
    text, _, last = "\n".join(rows).rstrip().rpartition("\n\n")
    return text.split("\n") if text and _DISCLAIMER.search(last.replace("\n", " ")) else rows


def _without_sign_off(rows: list[str], sender: str) -> list[str]:
    """Drop "Best regards," with the sender's name and what stands directly under that, up to a sentence."""
    filled = [index for index, row in enumerate(rows) if row]
    closings = [index for index in filled[1:][-_MAX_SIGNATURE_ROWS:] if _SIGN_OFF.fullmatch(rows[index])]
    if not closings:
        return rows
    start = closings[-1]
    end = next((index for index in filled if index > start), None)
    if end is None:
        return rows[:start]
    names, signed = words(sender), words(rows[end])
    if not (0 < len(signed) <= 4 and any(name.startswith(signed[0]) for name in names)):
        return rows
    end += 1
    while end < len(rows) and rows[end] and not _is_sentence(rows[end]):
        end += 1
    return [*rows[:start], "", *rows[end:]]


def _is_sentence(row: str) -> bool:
    plain_words = sum(word.islower() and word.strip(".,'’").isalpha() for word in row.split())
    opens_item = re.match(r"(?i)[-*•] \S+ |\d\. |p\.?s\b", row)
    return plain_words + row.endswith((".", "?", "!")) > 1 or bool(opens_item)
