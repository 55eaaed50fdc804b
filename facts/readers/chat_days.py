"""The day of each message in a chat."""

import datetime as dt
import re
from itertools import pairwise

from facts.dates.calendar import calendar_dates, make_date
from facts.readers.stamps import DAY_AND_TIME, NUMERIC_DATE, TIME, in_local_time
from facts.source import Line

# An export is made within so long of its last message, as a rule.
_RECENT = dt.timedelta(14)

_DAY_AND_TIME = re.compile(DAY_AND_TIME)
# IRC clients give the day once, on a row of its own.
_NEW_DAY = re.compile(r"(?:-{3}|\*{4}) (?:Day changed|Log opened|BEGIN LOGGING AT) (.{5,40})")
_ORDERS = ("dmy", "mdy", "ymd")


def message_days(lines: list[Line], near: dt.date) -> tuple[dict[int, dt.date], str]:
    """Return the day that starts at each line number, or else a date that can be read two ways.

    No message is later than `near`. That, and their order, show whether 04/01 is in April.
    """
    written = {line.number: stamp for line in lines if (stamp := _written(line))}
    distinct = list(dict.fromkeys(written.values()))
    readings = []
    for order in _ORDERS if distinct else ():
        days = [day for each in distinct if (day := _day(each, order, near))]
        if len(days) == len(distinct) and days not in readings:
            readings.append(days)
    if not readings:
        return {}, ""
    # From the file's own order of day and month, the likelier: not ahead, in order, and closer together.
    ranked = sorted(readings, key=lambda days: (*_faults(days, near), near - max(days)))
    best = ranked[0]
    if len(ranked) > 1 and _faults(best, near) == _faults(ranked[1], near) and near - max(best) > _RECENT:
        return {}, distinct[0]
    day_of = dict(zip(distinct, best, strict=True))
    return {number: day_of[stamp] for number, stamp in written.items()}, ""


def _faults(days: list[dt.date], near: dt.date) -> tuple[bool, int, dt.timedelta]:
    is_ahead = max(days) > near + dt.timedelta(1)
    return is_ahead, sum(later < earlier for earlier, later in pairwise(days)), max(days) - min(days)


def _written(line: Line) -> str:
    """Return the date that stands before the line, without its time."""
    if line.speaker:
        match = _DAY_AND_TIME.search(" ".join(line.label[-300:].split()))
        stamp = in_local_time(match[0]) if match else ""
    else:
        match = _NEW_DAY.fullmatch(line.text)
        stamp = match[1] if match else ""
    if numeric := re.search(rf"(?<![\d:]){NUMERIC_DATE}|^\d\d?/\d\d?", stamp):
        return numeric[0]
    return " ".join(re.sub(TIME, "", stamp).split())


def _day(written: str, order: str, near: dt.date) -> dt.date | None:
    numbers = re.findall(r"\d+", written)
    year = None
    if re.search(r"[^\W\d]", written):
        if not (found := calendar_dates(written)):
            return None
        year, (month, day) = found[0].year, found[0].readings[0]
    else:
        # Those who write dots put the day first, and a year of two digits comes last.
        if (order == "ymd") != (len(numbers[0]) == 4) or (order == "mdy" and "." in written):
            return None
        parts = dict(zip(order, map(int, numbers), strict=False))
        month, day = parts["m"], parts["d"]
        if "y" in parts:
            year = parts["y"] + 2000 if parts["y"] < 100 else parts["y"]
    if year:
        return make_date(year, month, day)
    this_year = make_date(near.year, month, day)
    return (
        this_year
        if this_year and this_year <= near + dt.timedelta(1)
        else make_date(near.year - 1, month, day)
    )
