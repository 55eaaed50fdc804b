import datetime as dt
import time

import pytest

from facts import appointments
from facts.appointments import Appointment, read_day
from tests.support.calendars import calendar, event

DAY = dt.date(2027, 3, 22)


@pytest.fixture(autouse=True)
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


def read(tmp_path, *events, day=DAY):
    (tmp_path / "work.ics").write_text(calendar(*events))
    found, problems = read_day([tmp_path], day, ["Omar"], 10)
    assert problems == []
    return found


def test_a_series_keeps_the_time_of_its_own_zone_while_the_clocks_differ(tmp_path):
    weekly = event("Sync", ";TZID=America/New_York:20260105T090000", "RRULE:FREQ=WEEKLY")
    days = [DAY - dt.timedelta(14), DAY, DAY + dt.timedelta(7)]
    assert [read(tmp_path, weekly, day=day)[0].start.hour for day in days] == [15, 14, 15]


def test_what_is_moved_skipped_cancelled_or_declined_is_not_today(tmp_path):
    daily = "RRULE:FREQ=DAILY"
    found = read(
        tmp_path,
        event("Skipped", ":20270301T090000Z", daily, "EXDATE:20270322T090000Z"),
        event("Moved", ":20270301T090000Z", daily),
        event("Moved", ":20270501T090000Z", "RECURRENCE-ID:20270322T090000Z"),
        event("Cancelled", ":20270322T090000Z", "STATUS:CANCELLED"),
        event("Declined", ":20270322T090000Z", "ATTENDEE;CN=Omar Haddad;PARTSTAT=DECLINED:mailto:o@x.org"),
        event("Yesterday", ";VALUE=DATE:20270321", "DTEND;VALUE=DATE:20270322"),
        event("Tomorrow here", ":20270322T233000Z"),
        event("Today here", ":20270321T233000Z"),
        event("Fair", ";VALUE=DATE:20270310", "DTEND;VALUE=DATE:20270330"),
        event("Floating", ":20270322T120000"),
        event("Long ago", ":20200322T120000"),
    )
    assert [(each.title, each.start) for each in found] == [
        ("Fair", None),
        ("Today here", dt.time(0, 30)),
        ("Floating", dt.time(12)),
    ]


def test_attendees_are_people_other_than_the_user(tmp_path):
    people = [
        "ORGANIZER;CN=Omar Haddad:mailto:omar@x.org",
        'ATTENDEE;CN="Reyes,\r\n  Dana":mailto:d@x.org',
        "ATTENDEE:mailto:lukas.berg@x.org",
        "ATTENDEE;CUTYPE=ROOM;CN=Attic:mailto:attic@x.org",
    ]
    found = read(tmp_path, event("Sync", ":20270322T100000", *people))
    assert found == [Appointment("Sync", dt.time(10), ("Reyes, Dana", "Lukas Berg"))]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("<html>Sign in</html>", "not a whole"),
        (calendar(event("Cut", ":20270322T100000"))[:-20], "not a whole"),
        (calendar(event("Odd", ":soon")), "damaged"),
        (calendar(event("Tick", ":19700101T000000", "RRULE:FREQ=SECONDLY")), "repeats"),
        (calendar(event("Big" * 500, ":20270322T100000")), "limit"),
    ],
)
def test_a_bad_file_costs_itself_and_is_told(tmp_path, monkeypatch, text, why):
    monkeypatch.setattr(appointments, "MAX_FILE_BYTES", 1000)
    (tmp_path / "bad.ics").write_text(text)
    (tmp_path / "good.ics").write_text(calendar(event("Sync", ":20270322T100000")))
    found, (problem,) = read_day([tmp_path], DAY, [], 10)
    assert [each.title for each in found] == ["Sync"]
    assert "bad.ics" in problem and why in problem


def test_a_missing_file_and_an_empty_folder_are_no_free_day(tmp_path):
    found, problems = read_day([tmp_path, tmp_path / "gone.ics"], DAY, [], 10)
    assert (found, len(problems)) == ([], 2)
