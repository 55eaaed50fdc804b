"""What the mail and the note are made of."""

import datetime as dt
from dataclasses import dataclass, field, replace

from brief.entries import cited, deadline, telling_quote
from brief.sheet import Entry
from core.fact import Level
from core.text.phrases import shorten

CLAIM_WIDTH = 200


@dataclass(eq=False)
class Row:
    text: str = ""
    # In bold, before the text.
    lead: str = ""
    # The note that the lead opens.
    note: str | None = None
    # A deadline, or an issue's level and age, in the colour of `tone`.
    tag: str = ""
    tone: Level = "INFO"
    aside: str = ""
    quote: str = ""
    is_code: bool = False
    # Where it was said, in words and as a path.
    cite: str = ""
    source: str | None = None
    command: str = ""
    is_issue: bool = False
    is_card: bool = False
    children: list["Row"] = field(default_factory=list)
    # The highest is the first to leave the mail. A row without one never does.
    rank: float | None = None


@dataclass
class Group:
    label: str
    rows: list[Row]
    # How many of its rows are only in the vault.
    cut: int = 0


@dataclass
class Part:
    title: str
    groups: list[Group]


def part(title: str, *groups: Group) -> Part:
    return Part(title, [group for group in groups if group.rows])


def ranked(rows: list[Row], first: float, step: float) -> list[Row]:
    """Rank a list's rows ever lower, so that every list has its top in the mail before any has its tail."""
    for position, row in enumerate(rows):
        row.rank = first + position * step
    return rows


def cuttable(parts: list[Part]) -> list[Row]:
    """Return the rows that may be cut: the most wanted first, and none before the row it stands under."""
    found = []
    for row in (row for each in parts for group in each.groups for row in group.rows):
        if row.rank is not None:
            found += [(row.rank, row), *((max(child.rank or 0, row.rank), child) for child in row.children)]
    return [row for _, row in sorted(found, key=lambda pair: pair[0])]


def without(parts: list[Part], cut: set[Row]) -> list[Part]:
    def shortened(group: Group) -> Group:
        rows = [
            replace(row, children=[child for child in row.children if child not in cut])
            for row in group.rows
            if row not in cut
        ]
        return Group(group.label, rows, len(group.rows) - len(rows))

    return [Part(each.title, list(map(shortened, each.groups))) for each in parts]


class Once:
    """Makes the rows of entries, each only for the first list that asks."""

    def __init__(self, today: dt.date, *, quotes: bool) -> None:
        self._today = today
        self._quotes = quotes
        self._told: set[str] = set()

    def rows(self, entries: list[Entry], most: int | None = None) -> list[Row]:
        fresh = [entry for entry in entries if entry.id not in self._told][:most]
        self._told.update(entry.id for entry in fresh)
        return [self._row(entry) for entry in fresh]

    def _row(self, entry: Entry) -> Row:
        owner = f"{entry.owner}:" if entry.owner and entry.claim.startswith(f"{entry.owner}: ") else ""
        is_pressing = entry.due is not None and entry.due <= self._today
        return Row(
            lead=shorten(owner, 60),
            text=shorten(entry.claim.removeprefix(owner), CLAIM_WIDTH),
            tag=deadline(entry, self._today),
            tone="WARN" if is_pressing else "INFO",
            aside=shorten(", ".join(filter(None, [entry.detail, "unsure" if entry.unsure else ""])), 120),
            quote=shorten(telling_quote(entry), 160) if self._quotes or entry.looks else "",
            cite=cited(entry) or entry.lane,
            source=entry.source or entry.report,
        )
