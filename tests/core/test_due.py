import datetime as dt
import time

import pytest

from core.schedule import due


@pytest.fixture
def berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


def at(text):
    return dt.datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    ("schedule", "now", "last"),
    [
        ("55 8 * * *", "2027-01-16 08:55+01", "2027-01-16 08:55+01"),
        ("55 8 * * *", "2027-01-16 08:54:59+01", "2027-01-15 08:55+01"),
        ("50 5 * * 1", "2027-01-16 12:00+01", "2027-01-11 05:50+01"),
        ("30 4 * * *", "2027-03-28 05:00+02", "2027-03-28 04:30+02"),
        ("30 2 * * *", "2027-10-31 02:45+01", "2027-10-31 02:30+02"),
    ],
)
def test_a_step_is_due_by_the_wall_clock(berlin, schedule, now, last):
    assert due.last_due(schedule, at(now)) == at(last)
    assert due.next_due(schedule, at(now)) > at(now)
