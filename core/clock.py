"""The wall clock. State stores instants as Unix seconds, so daylight saving cannot reorder them."""

import datetime as dt

DAY = 86400
# A clock may be set back by this many seconds without having been wrong.
SLACK = 600


def now() -> dt.datetime:
    return dt.datetime.now().astimezone()


def today() -> dt.date:
    return now().date()


def local(seconds: float) -> dt.datetime:
    return dt.datetime.fromtimestamp(seconds).astimezone()
