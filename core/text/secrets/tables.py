"""Secrets that are known by the heading of their column: in Markdown, CSV or aligned text."""

import re
from collections.abc import Iterator

from core.text.secrets.named import KIND, Name, is_value_of
from core.text.secrets.values import Secret, is_real, is_strong

LONGEST_HEADING = 1000
# After a name that ends its cell.
_CELL_END = re.compile(r"""(?: \([^()\n]{1,40}\))?["*`:]{0,3}(?:  | ?(?:[|\t,;\r\n]|\Z))""")
_ACCOUNT = re.compile(r"(?i)\b(?:user(?: ?name)?|login|account|e-?mail|ssid)\b")
_ROW = re.compile(r"[^\n]*\n?")


def find(text: str, names: list[Name]) -> Iterator[Secret]:
    """The rows of a table are not tried as headings, which keeps the time linear."""
    headings: dict[int, list[Name]] = {}
    for name in names:
        if _CELL_END.match(text, name.end):
            start = text.rfind("\n", max(name.start - LONGEST_HEADING, 0), name.start) + 1
            if name.start - start <= LONGEST_HEADING:
                headings.setdefault(start, []).append(name)
    done = 0
    for start, named in headings.items():
        if start >= done:
            secrets, done = _table(text, start, named)
            yield from secrets


def _table(text: str, start: int, names: list[Name]) -> tuple[list[Secret], int]:
    """Return the secrets under a heading, and where its table ends."""
    rows = _ROW.finditer(text, start)
    heading = next(rows)
    separator = next((mark for mark in ("|", "\t", "  ", ";", ",") if mark in heading[0].strip(" ")), None)
    # A comma and a space make a sentence.
    if separator is None or (separator in ";," and f"{separator} " in heading[0]):
        return [], heading.end()
    cells = _cells(heading, separator)
    columns = {
        index: name
        for name in names
        for index, (left, right) in enumerate(cells[:100])
        if left <= name.start < right and right - left <= 40
    }
    # Beside user names, even a plain word is a password.
    has_accounts = bool(_ACCOUNT.search(heading[0]))
    secrets = []
    end = heading.end()
    for number, row in enumerate(rows):
        own = _cells(row, separator)
        is_rule = not row[0].strip("|-: \r\n")
        if len(own) != len(cells) or (is_rule and number):
            break
        # "| Password | X |" is a pair, and the rows below it are other pairs.
        if not number and not is_rule and min(columns, default=0) == (separator == "|") and not has_accounts:
            break
        for index, name in columns.items():
            value = text[slice(*own[index])]
            is_word = has_accounts and name.is_password and len(value) >= 8 and value.isalpha()
            if (is_word and is_real(value)) or (is_value_of(name, value) and _is_long_enough(name, value)):
                secrets.append(Secret(KIND, *own[index]))
        end = row.start()
    return secrets, max(end, heading.end())


def _is_long_enough(name: Name, value: str) -> bool:
    return is_strong(value) or (name.word.lower() != "pass" and value.isdigit() and len(value) >= 4)


def _cells(row: re.Match[str], separator: str) -> list[tuple[int, int]]:
    """Return where each cell's text starts and ends, without its padding and quotes."""
    if separator == "  ":
        cells = re.finditer(r"\S+(?: \S+)*", row[0])
        return [(row.start() + cell.start(), row.start() + cell.end()) for cell in cells]
    mark = re.escape(separator)
    spans = []
    for cell in re.finditer(rf'(?:^|(?<={mark}))(?:"[^"]{{0,2000}}+"|(?:\\\||[^{mark}])*+)', row[0]):
        left = row.start() + cell.start() + len(cell[0]) - len(cell[0].lstrip(' "`'))
        spans.append((left, left + len(cell[0].strip(' "`\r\n'))))
    return spans
