"""Fills the sheet. Each part is read apart from the others, so one that fails or hangs costs only itself."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from brief import week
from brief.agenda import CALENDAR, prepare, read_calendar
from brief.articles import new_articles
from brief.cost import cost_card
from brief.findings import read_findings
from brief.history import History
from brief.meetings import store as meetings
from brief.meetings.note import write_meeting_notes
from brief.sheet import Brief, Findings, Week, lines
from brief.watch import watch
from core import clock, deadline, state
from core.errors import Failed
from core.fact import Fact
from core.run import Outcome, Run, log
from facts.probes import run_probes
from review.queue import checklist

Result = TypeVar("Result")

PROBE_SECONDS = 21
VAULT_SECONDS = 4
STATE_SECONDS = 5
CALENDAR_SECONDS = 12
# For all the parts of the state together.
GATHER_SECONDS = 28


def with_timeout(run: Run, work: Callable[[Run], Result], seconds: float) -> Result:
    """Do work that may hang, on a database connection of its own. Raises TimeoutError."""

    def with_own_run() -> Result:
        file = ":memory:" if run.state_error else run.config.state / state.DATABASE
        own = replace(
            run, db=state.connect(file, max_wait=2), outcome=Outcome(run.step.name), facts=[], troubles=[]
        )
        with closing(own):
            return work(own)

    return deadline.within(seconds, with_own_run)


def explain(error: Exception) -> str:
    log.warning("%r", error, exc_info=error)
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(error, sqlite3.Error):
        return f"the database cannot be used ({error})"
    return str(error).rstrip(".") if isinstance(error, OSError | Failed) else repr(error)


def gather(run: Run, history: History, config_error: str) -> Brief:
    previous, config, start = history.previous, run.config, time.monotonic()
    brief = Brief(
        date=clock.today(),
        trend=history.trend(),
        told_until=previous.told_until,
        findings=Findings(told=previous.findings.told),
    )
    probes = deadline.start(partial(run_probes, config))
    calendar = deadline.start(partial(read_calendar, config, CALENDAR_SECONDS))
    blind = [Fact("Config", "FAIL", config_error)] if config_error else []
    vault = _check_vault(run)
    parts = _Parts(run, until=start + GATHER_SECONDS)
    if run.state_error:
        blind.append(Fact("Database", "FAIL", run.state_error))
    else:
        if not vault and not config_error:
            # The queue as the last step left it will do, if the person's ticks cannot be read now.
            with suppress(Exception):
                with_timeout(run, checklist.sync, VAULT_SECONDS)
        _read_night(parts, brief, previous)
        _read_yesterday(parts, brief, previous, may_write=not vault)
    try:
        brief.appointments, facts = calendar.result(start + CALENDAR_SECONDS + 1 - time.monotonic())
        brief.facts += lines("probe", *facts)
    except Exception as error:
        blind.append(Fact(CALENDAR, "UNKNOWN", f"It could not be read: {explain(error)}."))
    if brief.appointments and not run.state_error:
        day = brief.appointments
        brief.appointments = parts.read("today's meetings", lambda own: prepare(own.db, config, day)) or day
    blind += parts.failures()
    try:
        brief.facts += lines("probe", *probes.result(start + PROBE_SECONDS - time.monotonic()))
    except Exception as error:
        blind.append(Fact("Probes", "UNKNOWN", f"They could not be run: {explain(error)}."))
    if blind:
        brief.told_until = previous.told_until
    brief.facts[:0] = lines("pipeline", *blind, *vault)
    # A step's "fine" from an hour ago does not stand beside what is wrong now.
    wrong = {line.name.lower() for line in brief.issues}
    brief.facts = [
        line
        for line in brief.facts
        if (line.kind, line.level) != ("note", "OK") or line.name.lower() not in wrong
    ]
    history.date_issues(brief)
    brief.resolved = history.resolved(brief, saw_everything=not blind)
    return brief


def _check_vault(run: Run) -> list[Fact]:
    try:
        with_timeout(run, lambda own: own.vault, VAULT_SECONDS)
    except TimeoutError:
        return [Fact("Vault", "FAIL", f"The vault {run.config.vault} does not answer. Is it mounted?")]
    except Failed as error:
        return [Fact("Vault", "FAIL", str(error))]
    except (OSError, sqlite3.Error) as error:
        # The state's fault and not the vault's. It is named where the state is read or written.
        explain(error)
    return []


class _Parts:
    """Reads parts of the state, and remembers which could not be read."""

    def __init__(self, run: Run, until: float) -> None:
        self.run = run
        self._until = until
        self._unread: dict[str, Exception] = {}

    def read(self, name: str, work: Callable[[Run], Result]) -> Result | None:
        try:
            return with_timeout(self.run, work, self._seconds(STATE_SECONDS))
        except Exception as error:
            self._unread[name] = error
            return None

    def write(self, name: str, work: Callable[[Run], Result], brief: Brief) -> Result | None:
        try:
            return with_timeout(self.run, work, self._seconds(VAULT_SECONDS))
        except Exception as error:
            # A database that cannot be read is told once.
            if not self._unread:
                brief.facts += lines("note", Fact(name, "WARN", f"Not written: {explain(error)}."))
            return None

    def failures(self) -> list[Fact]:
        if not self._unread:
            return []
        why = "; ".join(dict.fromkeys(map(explain, self._unread.values())))
        advice = f"If {self.run.config.state / state.DATABASE} is damaged, restore it or move it aside."
        return [Fact("Database", "FAIL", f"Could not read {', '.join(self._unread)}: {why}. {advice}")]

    def _seconds(self, most: float) -> float:
        return min(most, self._until - time.monotonic())


def _read_night(parts: _Parts, brief: Brief, previous: Brief) -> None:
    if watched := parts.read("the runs", lambda own: watch(own.db, own.config, previous.told_until)):
        brief.facts += lines("pipeline", *watched.night) + lines("step", *watched.steps)
        brief.facts += lines("note", *watched.notes) + lines("delivery", *watched.briefs)
        brief.told_until = watched.until
    if found := parts.read("the findings", lambda own: read_findings(own.db, own.config, previous)):
        brief.findings, brief.repositories, facts = found
        brief.facts += facts
    brief.cost = parts.read("the cost", lambda own: cost_card(own.db, own.config.brief))


def _read_yesterday(parts: _Parts, brief: Brief, previous: Brief, *, may_write: bool) -> None:
    config = parts.run.config
    brief.articles = parts.read("the articles", lambda own: new_articles(own.db, config, previous)) or []
    # It writes, so another step may be in its way. The next brief makes up for that.
    parts.write("Meetings", lambda own: meetings.take_in(own.db, config), brief)
    if may_write and (left := parts.write("Meeting notes", write_meeting_notes, brief)):
        brief.facts += lines("note", Fact("Meeting notes", "INFO", f"{left:,} wait for a later brief."))
    brief.meetings = parts.read("the meetings", lambda own: meetings.new(own.db, config, previous.date)) or []
    if week.is_due(config, previous.date):
        brief.week = review = parts.read("the week", lambda own: week.read(own.db, config))
        if review and may_write:
            note = parts.write("Weekly review", lambda own: week.write_note(own, review), brief)
            brief.week = Week.model_validate(dict(review) | {"note": note})
