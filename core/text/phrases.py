"""Small phrases that summaries, reports and the brief share."""

import re


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def one_line(text: str) -> str:
    """Remove line breaks and control characters, which can forge a line or drive a terminal."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def shorten(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1].rsplit(" ", 1)[0] + "…"


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", one_line(text), maxsplit=1)[0]


def some_of(names: list[str], most: int = 3) -> str:
    """Return "Ana", "Ana and Ben", or "Ana, Ben, Cy and 2 more"."""
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
