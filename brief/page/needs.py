"""Needs you: every issue and every approval, by name."""

import datetime as dt
from typing import NamedTuple

from brief.entries import SENTINEL, cited, telling_quote
from brief.links import from_home
from brief.page.rows import Group, Once, Part, Row, part
from brief.sheet import Brief, Line
from core.text.phrases import count, first_sentence, shorten


class Room(NamedTuple):
    """None of these rows is ever cut, so on a bad night each gets less room."""

    # How many new issues get more than one line.
    cards: int
    card_width: int
    line_width: int


WHOLE = Room(10**6, 1000, 1000)
ROOMS = (Room(6, 300, 90), Room(3, 200, 90), Room(1, 200, 70))


def needs_you(brief: Brief, once: Once, room: Room) -> Part:
    rows: list[Row] = []
    cards = 0
    for line in joined(brief.issues):
        is_card = cards < room.cards and (room is WHOLE or not line.unchanged)
        cards += is_card
        rows.append(_issue(line, brief.date, is_card, room.card_width if is_card else room.line_width))
    approvals = once.rows(brief.findings.waiting)
    for row, entry in zip(approvals, brief.findings.waiting, strict=True):
        row.text = shorten(row.text, room.card_width if room.cards > 1 else room.line_width)
        row.aside, row.command = entry.flag or "", f"nightlanes approve {entry.id}"
    return part("Needs you", Group("", rows), Group("To approve", approvals))


def how_many(brief: Brief) -> int:
    return len(joined(brief.issues)) + len(brief.findings.waiting)


def joined(lines: list[Line]) -> list[Line]:
    """Join the facts that say the same, such as every step of a night that never came."""
    groups: dict[object, list[Line]] = {}
    for line in lines:
        groups.setdefault(line.key if line.entry else (line.level, line.text, line.since), []).append(line)
    return [
        group[0].model_copy(update={"name": ", ".join(shorten(line.name, 80) for line in group)})
        for group in groups.values()
    ]


def _issue(line: Line, today: dt.date, is_card: bool, width: int) -> Row:
    days = (today - (line.since or today)).days
    age = f"open for {count(days, 'day')}" if days else "new"
    row = Row(tag=f"{line.level}, {age}", tone=line.level, is_issue=True, is_card=is_card)
    if line.entry is None:
        # The advice that follows has been given before.
        text = line.text if is_card or not line.unchanged else first_sentence(line.text)
        row.lead, row.text = line.name, shorten(from_home(text), width)
        return row
    entry = line.entry
    row.lead, row.source = shorten(entry.claim, max(width, 120)), entry.source or entry.report
    if is_card:
        row.text = shorten(", ".join(filter(None, [entry.detail, "unsure" if entry.unsure else ""])), width)
        row.quote, row.is_code = shorten(telling_quote(entry), width // 2), entry.lane == SENTINEL
    if is_card or not line.unchanged:
        row.cite = cited(entry) or entry.lane
    return row
