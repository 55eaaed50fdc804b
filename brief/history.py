"""Earlier briefs: what is new, what is still open, what is resolved, and the trend.

They are read from the outbox and not from the database, so that a damaged one does not take them along.
"""

import datetime as dt
from pathlib import Path

from brief.delivery.outbox import Outbox
from brief.sheet import Brief, Line, Status
from core.state import incidents

TREND_NIGHTS = 14


class History:
    def __init__(self, outbox: Outbox, today: dt.date) -> None:
        self._today = today
        days = [day for day in outbox.days() if day <= today][-TREND_NIGHTS:]
        self._briefs = {day: brief for day in days if (brief := _read(outbox.file(day, ".json")))}
        self.earlier_today = self._briefs.pop(today, None)
        # A day's later briefs replace its first, so all are measured against an earlier day.
        self.previous = self._briefs[max(self._briefs)] if self._briefs else Brief(date=today)

    def trend(self) -> list[Status | None]:
        days = [self._today - dt.timedelta(days=back) for back in range(TREND_NIGHTS - 1, 0, -1)]
        return [self._briefs[day].status if day in self._briefs else None for day in days]

    def date_issues(self, brief: Brief) -> None:
        opened = {line.key: line.since for line in self.previous.issues}
        said = {line.gist for line in self.previous.issues}
        for line in brief.issues:
            line.since = opened.get(line.key) or self._today
            line.unchanged = line.gist in said

    def resolved(self, brief: Brief, *, saw_everything: bool) -> list[Line]:
        """Return the earlier issues that are over. One that merely could not be looked at is not."""
        told = self.previous.issues
        if self.earlier_today:
            told += [*self.earlier_today.issues, *self.earlier_today.resolved]
        still_open = {key for line in brief.issues for key in (line.key, line.name)}
        now = {line.name: line for line in brief.facts}
        # A step that broke off may not have got as far as its notes.
        steps_ended = not any(line.kind == "step" for line in brief.issues)
        # After an incident, the records that told of an issue may be gone.
        saw_everything = saw_everything and still_open.isdisjoint(incidents.NAMES)
        over = {}
        for line in told:
            # How this brief is delivered is not known yet.
            if line.key in still_open or line.kind == "delivery" or line.name in incidents.NAMES:
                continue
            if line.entry:
                if saw_everything:
                    over[line.key] = line.model_copy(update={"level": "OK", "unchanged": False})
            elif line.name in now:
                # A fact that has only grown quieter still holds.
                if now[line.name].level == "OK":
                    over[line.name] = now[line.name]
            elif saw_everything and (steps_ended or line.kind != "note"):
                over[line.name] = Line(name=line.name, level="OK", text="No longer reported.", kind=line.kind)
        return list(over.values())


def _read(file: Path) -> Brief | None:
    try:
        return Brief.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return None
