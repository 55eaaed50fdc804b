"""The pipeline watches itself: run records become facts, for the brief and for `status`."""

import datetime as dt
import sqlite3
import time
from dataclasses import dataclass

from core import clock
from core.clock import DAY
from core.config import Config
from core.fact import Fact, Level
from core.schedule import due, markers
from core.schedule.steps import Step, night
from core.state import incidents, runs
from core.state.runs import RunRecord
from core.text.phrases import count

# For a job whose interval is neither stated nor learnt. Longer than a weekly job's.
LONGEST_SILENCE = 8 * DAY
LEVELS: dict[str, Level] = {"ok": "OK", "held": "WARN", "running": "WARN", "failed": "FAIL", "killed": "FAIL"}


@dataclass(frozen=True)
class Watched:
    # About the night as a whole.
    night: list[Fact]
    # One for each step and recorded job. The brief's own is only for `status`.
    steps: list[Fact]
    # What the runs noted, and the failures that later runs have covered.
    notes: list[Fact]
    # Earlier briefs that did not end well.
    briefs: list[Fact]
    # Every run that started before this instant has ended, and is accounted for here.
    until: float


def watch(db: sqlite3.Connection, config: Config, since: float = 0, *, with_brief: bool = False) -> Watched:
    """Tell how each step stands, and what went wrong in the runs that started from `since` on."""
    until = time.time()
    steps: list[Fact] = []
    notes: list[Fact] = []
    briefs: list[Fact] = []
    own = {step.name: step for step in night(config)}
    for step_status in due.statuses(db, config):
        last, step = step_status.last, own.get(step_status.name)
        if last and last.status == "running":
            until = min(until, last.started)
        if with_brief or step_status.name != "brief":
            unrecorded = step and _unrecorded(config, step, step_status)
            steps.append(unrecorded or _fact_of(step_status))
            notes += _marked(config, step, since) if step and not unrecorded else []
        if last:
            found = _covered_failures(db, step_status.name, last, since) + _noted(db, last, since)
            (briefs if step_status.name == "brief" else notes).extend(found)
    return Watched(
        incidents.since(db, since) + _silence(db, since) + _clock_change(), steps, notes, briefs, until
    )


def _fact_of(step_status: due.StepStatus) -> Fact:
    name, last = step_status.name, step_status.last
    is_job = name.startswith("job ")
    if step_status.missed and step_status.due and not (last and last.status == "running"):
        # Steps go without the time, so that the brief can join those of one night.
        text = f"Was due {(_moment if is_job else _day)(step_status.due)} and did not run."
        if last and last.status != "ok":
            text += f" Before that: {_ending(last)}"
        return Fact(name, "FAIL", text)
    if last is None:
        return Fact(name, "INFO", "Has not been due yet.")
    if last.status == "ok" and is_job and not step_status.every:
        level: Level = "UNKNOWN" if time.time() - last.started > LONGEST_SILENCE else "INFO"
        text = "How often it is due is not known yet: give `record` its `--every`."
        return Fact(name, level, f"Last ran {_moment(last.started)}. {text}")
    if last.status == "ok":
        if is_job or time.time() - last.started > DAY:
            return Fact(name, "OK", f"Last ran {_moment(last.started)}. {last.summary}")
        return Fact(name, "OK", last.summary or "Ran.")
    # Another program's job may well be at work when the brief is written.
    on_time = is_job and last.status == "running" and not step_status.missed
    return Fact(name, "INFO" if on_time else LEVELS[last.status], _ending(last))


def _unrecorded(config: Config, step: Step, step_status: due.StepStatus) -> Fact | None:
    """By the records alone, a run on a full disk was killed or never started."""
    moment = markers.left_at(config, step, "unrecorded")
    if moment <= max(step_status.due or 0, step_status.last.started if step_status.last else 0):
        return None
    text = f"Could not write to the database {_day(moment)}. Check free space and permissions."
    return Fact(step.name, "FAIL", text)


def _marked(config: Config, step: Step, since: float) -> list[Fact]:
    """Tell of the night's runs that left no record, where another run stands for them."""
    told: dict[markers.Marker, str] = {
        "gave-way": "A second run was started {}, while one was going, and gave way.",
        "unrecorded": "A run {} could not write to the database. Check free space and permissions.",
    }
    return [
        Fact(f"{step.name}, another run", "INFO", text.format(_moment(moment)))
        for marker, text in told.items()
        if (moment := markers.left_at(config, step, marker)) >= max(since, time.time() - DAY)
    ]


def _ending(run: RunRecord) -> str:
    if run.status == "running":
        return f"Still running; it started {_moment(run.started)}."
    if run.status == "killed":
        return f"Was killed before it finished; it started {_moment(run.started)}."
    return f"{run.status.capitalize()} {_day(run.started)}: {run.summary}"


def _covered_failures(db: sqlite3.Connection, name: str, last: RunRecord, since: float) -> list[Fact]:
    earlier = [run for run in runs.of_step(db, name) if run.id != last.id and run.status != "running"]
    # A job that has started again has not yet shown that it is well.
    if name.startswith("job ") and last.status == "running" and earlier and earlier[0].status != "ok":
        return [Fact(f"{name}, earlier", LEVELS[earlier[0].status], _ending(earlier[0]))]
    bad = [run for run in earlier if run.status != "ok" and run.started >= since]
    if not bad:
        return []
    latest_of_each = {run.status: _ending(run) for run in reversed(bad)}
    parts = [f"{len(bad)} runs did not end well." if len(bad) > 1 else "", *latest_of_each.values()]
    if last.status == "ok":
        parts.append(f"A later run, {_moment(last.started)}, went well.")
    return [Fact(f"{name}, earlier", "INFO", " ".join(part for part in parts if part))]


def _noted(db: sqlite3.Connection, last: RunRecord, since: float) -> list[Fact]:
    """Return the last run's notes, and those of earlier runs that it did not repeat."""
    facts = []
    latest_run: dict[str, int] = {}
    for run, started, fact in runs.noted(db, last, max(since, time.time() - DAY)):
        if latest_run.setdefault(fact.name, run) != run:
            continue
        if run == last.id:
            facts.append(fact)
        else:
            level: Level = "OK" if fact.level == "OK" else "INFO"
            facts.append(Fact(fact.name, level, f"An earlier run, {_moment(started)}: {fact.text}"))
    return facts


def _silence(db: sqlite3.Connection, since: float) -> list[Fact]:
    starts = runs.night_starts(db)
    if not starts:
        text = "No step has run yet. `nightlanes night` runs them now, and `nightlanes doctor` checks cron."
        return [Fact("Night", "UNKNOWN", text)]
    if time.time() - starts[-1] > DAY:
        text = f"No step has run since {_moment(starts[-1], on='')}. Was the machine asleep, or is cron off?"
        return [Fact("Night", "FAIL", text)]
    busy = {clock.local(start).date() for start in starts}
    first = clock.local(max(since, starts[0])).date()
    days = [first + dt.timedelta(days=later) for later in range(1, (clock.today() - first).days)]
    if idle := [day for day in days if day not in busy]:
        text = f"No step ran on {count(len(idle), 'night')}, the last being {day_name(idle[-1])}."
        return [Fact("Missed nights", "INFO", f"{text} The machine was asleep or off, or cron was.")]
    return []


def _clock_change() -> list[Fact]:
    now, before = clock.now(), clock.local(time.time() - DAY)
    if now.utcoffset() == before.utcoffset():
        return []
    return [Fact("Clock", "INFO", f"Daylight saving: the clocks changed from UTC{before:%z} to UTC{now:%z}.")]


def day_name(day: dt.date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def _day(seconds: float, on: str = "on ") -> str:
    day = clock.local(seconds).date()
    return {0: "today", 1: "yesterday"}.get((clock.today() - day).days, on + day_name(day))


def _moment(seconds: float, on: str = "on ") -> str:
    return f"{_day(seconds, on)} at {clock.local(seconds):%H:%M}"
