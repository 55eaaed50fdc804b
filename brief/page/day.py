"""Today and Yesterday. The ranks say what a busy night's mail keeps: the lower, the surer."""

from brief import week
from brief.meetings.note import counted
from brief.page.rows import Group, Once, Part, Row, part, ranked
from brief.sheet import Appointment, Brief, Entry, Meeting
from brief.watch import day_name
from core.text.phrases import count, shorten, some_of

OPEN_A_MEETING = 3
DECISIONS_RECALLED = 3
TASK_LANE = "action-items"


def today(brief: Brief, once: Once) -> Part:
    found = brief.findings
    meetings = ranked([_appointment(each, once) for each in brief.appointments], 0, 0.1)
    due = once.rows([entry for entry in found.due if not entry.theirs])
    late = once.rows([entry for entry in found.due if entry.theirs and entry.due and entry.due < brief.date])
    owed = once.rows(
        [entry for entry in found.due if entry.theirs and (entry.due == brief.date or entry.unsure)]
    )
    looks = once.rows(found.looks)
    for row, entry in zip(looks, found.looks, strict=True):
        row.tag, row.tone = "called off" if entry.looks == "dropped" else "", "INFO"
    return part(
        "Today",
        Group("", meetings),
        Group("Due", ranked(due, 1, 0.3)),
        Group("Late", ranked(late, 2, 0.8)),
        Group("Due from others", ranked(owed, 4, 1)),
        Group("Looks done: tick it in the queue", ranked(looks, 2.5, 1)),
    )


def yesterday(brief: Brief, once: Once) -> Part:
    found = brief.findings
    meetings = [_meeting(each, once) for each in brief.meetings]
    articles = [
        Row(lead=shorten(each.title, 100), note=each.note, text=shorten(each.summary, 200))
        for each in brief.articles
    ]
    repositories = [
        Row(lead=shorten(each.name, 60), note=each.report, text=shorten(each.text, 400))
        for each in brief.repositories
    ]
    new = [entry for entry in found.due if entry.is_new] + found.new
    tasks = [entry for entry in new if entry.lane == TASK_LANE]
    mine = ranked(once.rows([entry for entry in tasks if entry.mine]), 1.5, 0.4)
    others = ranked(once.rows(tasks), 3.5, 0.5)
    dismissed = [
        Row(text=shorten(entry.claim, 100), command=f"nightlanes reopen {entry.id}")
        for entry in found.dismissed
    ]
    return part(
        "Yesterday",
        Group("Meetings", ranked(meetings, 1.5, 0.6)),
        Group("Articles", ranked(articles, 4, 1.5)),
        Group("Repositories", ranked(repositories, 2.5, 1)),
        Group("New tasks", mine + others),
        Group("", _left_out(brief)),
        Group("Also found", ranked(once.rows(new), 5, 0.8)),
        Group("Dismissed", ranked(dismissed, 3, 1)),
        Group("", _week(brief)),
    )


def _appointment(appointment: Appointment, once: Once) -> Row:
    start, last = appointment.start, appointment.last
    tasks = ranked(once.rows(appointment.open, OPEN_A_MEETING), 2, 1.5)
    for task in tasks:
        # It is not listed again as due, so it is as sure of its place.
        if task.tone == "WARN":
            task.rank = 1
    remarks = (
        [f"with {some_of([shorten(name, 40) for name in appointment.attendees])}"]
        if appointment.attendees
        else []
    )
    if len(appointment.open) > len(tasks):
        remarks.append(f"{count(len(appointment.open), 'task')} open")
    decided = (
        _points(_sure(last, "decision")[:DECISIONS_RECALLED], f"Decided {day_name(last.date)}:", once)
        if last
        else []
    )
    return Row(
        lead=f"{f'{start:%H:%M}' if start else 'All day:'} {shorten(appointment.title, 80)}",
        note=last.note if last else None,
        aside="; ".join(remarks),
        children=tasks + ranked(decided, 3, 2),
    )


def _meeting(meeting: Meeting, once: Once) -> Row:
    decided = ranked(_points(_sure(meeting, "decision"), "Decided:", once), 3, 2)
    asked = ranked(_points(_sure(meeting, "open question"), "Open:", once), 5, 2)
    return Row(
        lead=shorten(meeting.title, 80),
        note=meeting.note or meeting.source,
        aside=f"{day_name(meeting.date)}: {counted(meeting)}",
        children=decided + asked,
    )


def _sure(meeting: Meeting, kind: str) -> list[Entry]:
    return [point for point in meeting.of_kind(kind) if not point.unsure]


def _points(entries: list[Entry], label: str, once: Once) -> list[Row]:
    rows = once.rows(entries)
    for row in rows:
        # The row above names the meeting.
        row.text, row.aside, row.cite = f"{label} {row.text}", "", row.cite.rpartition(", ")[2]
    return rows


def _left_out(brief: Brief) -> list[Row]:
    found = brief.findings
    said = [f"{count(number, 'task')} not queued: {why}." for why, number in found.not_queued.items()]
    if found.suggested:
        said.insert(0, f"{count(found.suggested, 'suggestion waits', 'suggestions wait')} below the queue.")
    return [Row(aside=" ".join(said))] if said else []


def _week(brief: Brief) -> list[Row]:
    if brief.week is None:
        return []
    counts = ", ".join(f"{len(entries):,} {name.lower()}" for name, entries in week.parts(brief.week).items())
    note = brief.week.note
    return [
        Row(
            lead="Weekly review", note=note, text=f"{counts}.", cite="to forward" if note else "", source=note
        )
    ]
