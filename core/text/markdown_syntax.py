"""The pieces of Markdown that are read row by row, where a parser would lose the row or its number."""

import re
from collections.abc import Iterable

# What opens a list item, without the space after it: "-", "•", "12.", "3)".
BULLET = r"(?:[-*+•◦▪●–]|\d{1,3}[.)])"
HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
WIKILINK = r"""(?x:
    \[\[ (?!\[)
    (                         # Folder/Note#Heading|label
        (?: [^\[\]\n]++
          | \[ (?!\[)         # single brackets may stand inside: [[Plan [old] 2]]
          | \] (?!\])
        )++
    )
    \]\]
)"""
_FENCE = re.compile(
    r"""\s* (?: [-*][ ] | \d+\.[ ] )?       # it may open a list item
        (?P<mark> `{3,}+ | ~{3,}+ )
        (?P<language> [^`]* )               # ```python""",
    re.VERBOSE,
)


def wiki_target(inside: str) -> str:
    """Return what a wikilink names, without its label."""
    # In a table, the bar is written "\|".
    return inside.partition("|")[0].removesuffix("\\").strip()


def is_fence(row: str) -> bool:
    return bool(_FENCE.fullmatch(row))


def code_rows(rows: Iterable[str]) -> tuple[set[int], bool]:
    """Return the numbers (from 1) of the rows in code blocks, and whether the last block is still open."""
    numbers, opened = set(), ""
    for number, row in enumerate(rows, 1):
        fence = _FENCE.fullmatch(row)
        if fence or opened:
            numbers.add(number)
        if fence and not opened:
            opened = fence["mark"]
        elif fence and fence["mark"].startswith(opened) and not fence["language"].strip():
            opened = ""
    return numbers, bool(opened)
