"""What words such as "next Tuesday" and "in two weeks" can mean on a given day, likeliest first."""

import datetime as dt
import re
from collections.abc import Callable

from dateutil.relativedelta import relativedelta

from facts.dates.calendar import (
    MONTH,
    ORDINAL,
    RECENT,
    day_number,
    follows_preposition,
    make_date,
    month_number,
    stands_alone,
)

Match = re.Match[str]

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun"
_FRIDAY = 4
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {
    "a": 1,
    "fourteen": 14,
    "fifteen": 15,
    "thirty": 30,
    "a couple of": 2,
    "a couple": 2,
}
AMOUNT = (
    rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) "
    r"(?P<unit>(?:business |working )?day|week|fortnight|month|hour)s?"
)
_SHIFTS = {"next": 1, "last": -1}
_NAMED_DAYS = {
    "day after tomorrow": 2,
    "day before yesterday": -2,
    "tomorrow": 1,
    "yesterday": -1,
    "last night": -1,
}


def _after(day: dt.date, days: int) -> dt.date:
    return day + dt.timedelta(days)


def _named_day(match: Match, today: dt.date) -> list[dt.date]:
    return [_after(today, _NAMED_DAYS.get(match[0].lower(), 0))]


def _weekday(match: Match, today: dt.date) -> list[dt.date]:
    name = match["weekday"]
    which = (match["which"] or "").lower()
    week = (match["before"] or match["after"] or "").lower()
    is_word = name.lower() in ("sat", "sun", "wed", "weds", "mon")
    is_placed = which or week or follows_preposition(match.string, match.start())
    if name in ("sat", "sun") or (
        is_word and not is_placed and not stands_alone(match.string, *match.span())
    ):
        return []
    this_week = _after(today, _WEEKDAYS.index(name[:3].lower()) - today.weekday())
    coming = this_week if this_week > today else _after(this_week, 7)
    previous = this_week if this_week < today else _after(this_week, -7)
    if week:
        return [coming if week == "this" and today.weekday() > _FRIDAY else _shifted(this_week, week)]
    if which == "next":
        return [_after(this_week, 7), coming, _after(coming, 7)]
    if which in ("last", "this past"):
        return [previous, _after(this_week, -7)]
    if which.endswith("coming"):
        return [coming]
    if which:
        return [today, coming] if this_week == today else [coming, this_week]
    # The coming one is likeliest even on that weekday, since people call today "today".
    return [coming, this_week, previous]


def _shifted(day: dt.date, which: str) -> dt.date:
    return _after(day, 7 * _SHIFTS.get(which, 0))


def _period(match: Match, today: dt.date) -> list[dt.date]:
    part, which, unit = (words.lower() for words in match.groups(""))
    if part or which in ("this", "next", "last") or (which, unit) == ("the", "weekend"):
        return _days_of(part, which, unit, today)
    return []


def _days_of(part: str, which: str, unit: str, today: dt.date) -> list[dt.date]:
    """A week or a month stands for each of its days, and first for its end."""
    if unit.startswith("week"):
        monday = _shifted(_after(today, -today.weekday()), which)
        if unit == "week" and today.weekday() > _FRIDAY and which not in _SHIFTS:
            monday = _after(monday, 7)
        order = {"": (4, 0, 1, 2, 3, 5, 6), "end": (4, 5, 6), "mid": (2, 1, 3)}.get(part[:3], (0, 1, 2))
        return [_after(monday, offset) for offset in ((6, 5) if unit == "weekend" else order)]
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    if months > 1 and not part:
        return []
    into_period = (today.month - 1) % months
    first = today + relativedelta(day=1, months=months * _SHIFTS.get(which, 0) - into_period)
    return _part_of(part, first, months)


def _part_of(part: str, first: dt.date, months: int) -> list[dt.date]:
    last = first + relativedelta(months=months, days=-1)
    length = (last - first).days + 1
    if part == "end":
        return [last, _after(last, -max(0, last.weekday() - _FRIDAY))]
    if part.startswith("mid"):
        return [_after(first, (length - 1) // 2 - 1 + offset) for offset in (0, 1, -1)]
    if part:
        return [_after(first, offset) for offset in range(7)]
    return [_after(last, -offset) for offset in range(length)]


def _first_of(month: int, months: int, year: str | None, today: dt.date) -> dt.date:
    """Return the first day of a period that starts in `month`: the next one, or one that has just ended."""
    if year:
        return dt.date(int(year), month, 1)
    firsts = (dt.date(today.year + shift, month, 1) for shift in (-1, 0, 1))
    return next(first for first in firsts if first + relativedelta(months=months) > today - RECENT)


def _part_of_month(match: Match, today: dt.date) -> list[dt.date]:
    first = _first_of(month_number(match["month"]), 1, match["year"], today)
    return _part_of(match["part"].lower(), first, 1)


def _part_of_quarter(match: Match, today: dt.date) -> list[dt.date]:
    first = _first_of(int(match["quarter"]) * 3 - 2, 3, match["year"], today)
    return _part_of(match["part"].lower(), first, 3)


def _nth_day(match: Match, today: dt.date) -> list[dt.date]:
    if match["month"]:
        first = _first_of(month_number(match["month"]), 1, match["year"], today)
    else:
        first = today + relativedelta(day=1, months=_SHIFTS.get(match["which"].lower(), 0))
    days = sorted(_part_of("", first, 1))
    kind, nth = match["kind"].lower(), match["nth"].lower()
    if " " in kind:
        days = [day for day in days if day.weekday() <= _FRIDAY]
    elif kind != "day":
        days = [day for day in days if day.weekday() == _WEEKDAYS.index(kind[:3])]
    if nth in ("last", "final"):
        return days[-1:]
    return days[day_number(nth) - 1 : day_number(nth)]


def _after_next(match: Match, today: dt.date) -> list[dt.date]:
    if match["weekday"] and not match["week"]:
        return [_after(weekday_beside(today, match["weekday"], 1), 7)]
    if match["weekday"]:
        return [_after(today, 14 + _WEEKDAYS.index(match["weekday"][:3].lower()) - today.weekday())]
    return _days_of("", "next", "week", _after(today, 7))


def _weeks_on(match: Match, today: dt.date) -> list[dt.date]:
    start = match["start"].lower()
    day = (
        weekday_beside(today, start, 1)
        if start[:3] in _WEEKDAYS
        else _after(today, _NAMED_DAYS.get(start, 0))
    )
    return [moved(day, match.groupdict().get("count", "1"), match["unit"], 1)]


def _weekday_in_weeks(match: Match, today: dt.date) -> list[dt.date]:
    day = moved(today, match["count"], "week", 1)
    return [_after(day, _WEEKDAYS.index(match["weekday"][:3].lower()) - day.weekday())]


def _abbreviated_end(match: Match, today: dt.date) -> list[dt.date]:
    initial = (match[1] or match[2])[0].lower()
    return _days_of("end", "this", {"w": "week", "m": "month", "q": "quarter", "y": "year"}[initial], today)


def weekday_beside(day: dt.date, name: str, sign: int) -> dt.date:
    """Return the nearest such weekday after the day, or before it if `sign` is -1."""
    distance = sign * (_WEEKDAYS.index(name[:3].lower()) - day.weekday()) % 7
    return _after(day, sign * (distance or 7))


def moved(day: dt.date, number: str, unit: str, sign: int) -> dt.date:
    """Return the day that is an `AMOUNT` later, or earlier if `sign` is -1."""
    count, unit = _COUNTS.get(number.lower()) or int(number), unit.lower()
    if unit == "month":
        return day + relativedelta(months=sign * count)
    if unit == "hour":
        return _after(day, sign * (count // 24))
    if " " in unit:
        days = (_after(day, sign * offset) for offset in range(1, count * 2 + 3))
        return [day, *(other for other in days if other.weekday() <= _FRIDAY)][count]
    return _after(day, sign * count * {"day": 1, "week": 7, "fortnight": 14}[unit])


def _offset(match: Match, today: dt.date) -> list[dt.date]:
    day = moved(today, match["count"], match["unit"], -1 if match[0].lower().endswith("ago") else 1)
    return [] if day == today else [day]


def _day_of_month(match: Match, today: dt.date) -> list[dt.date]:
    words, which = match["day"].lower(), (match["which"] or "").lower()
    is_count = words in ("first", "second", "third") or not follows_preposition(match.string, match.start())
    if words[0].isalpha() and is_count and not which:
        return []
    shifts = (_SHIFTS[which],) if which in _SHIFTS else (0, 1, -1)
    months = [today + relativedelta(months=shift) for shift in shifts]
    days = [day for month in months if (day := make_date(month.year, month.month, day_number(words)))]
    return sorted(days, key=lambda day: (day < today, abs(day - today)))


_PART = r"(?P<part>end|start|beginning|middle|early|mid)(?: of |[- ])"
_PERIOD = (
    rf"\b(?:{_PART})?(?!(?<=the )last)"
    r"(?:(?P<which>this|next|last|the) )?(?P<unit>weekend|week|month|quarter|year)\b"
)

# Where two overlap, the one that starts first wins, and then the longer.
PHRASES: tuple[tuple[str, Callable[[Match, dt.date], list[dt.date]]], ...] = (
    (
        rf"\b(?:{'|'.join(_NAMED_DAYS)}|today|tonight|this (?:morning|afternoon|evening)|eod|cob|eob"
        r"|end of the day(?= on \w+day\b)"
        r"|(?<!at the )end of (?:the )?(?:day|business)|close of (?:business|play))\b",
        _named_day,
    ),
    (
        r"\b(?:(?P<before>this|next|last) week,? (?:on |by )?"
        r"|(?P<which>this past|this coming|coming|this|next|last) )?"
        rf"(?P<weekday>{WEEKDAY})\b(?:,? (?:of )?(?P<after>this|next|last) week\b)?",
        _weekday,
    ),
    (_PERIOD, _period),
    (rf"\b{_PART}(?P<month>{MONTH})\b(?: (?P<year>20\d\d)\b)?", _part_of_month),
    (rf"\b{_PART}q(?P<quarter>[1-4])\b(?: (?P<year>20\d\d)\b)?", _part_of_quarter),
    (r"\b(?:eo([wmqy])|(month|quarter|year)[- ]end)\b", _abbreviated_end),
    (
        rf"\b(?:in|within) (?:about |the next )?{AMOUNT}\b(?! from| of| after| before)(?:['’]s? time)?",
        _offset,
    ),
    (rf"\b{AMOUNT} ago\b", _offset),
    (rf"\b(?:in )?{AMOUNT} from now\b", _offset),
    # "A week on Friday", "a week today", "Friday week"
    (
        rf"\b(?=\w+ (?:week|fortnight)){AMOUNT} (?:on )?(?P<start>today|tomorrow|(?<=on )(?:{WEEKDAY}))\b",
        _weeks_on,
    ),
    (rf"\b(?P<start>tomorrow|{WEEKDAY}) (?P<unit>week|fortnight)\b", _weeks_on),
    (rf"\b(?P<weekday>{WEEKDAY}),? in (?=\w+ week){AMOUNT}\b", _weekday_in_weeks),
    (rf"\b(?P<weekday>{WEEKDAY})(?P<week>,? (?:of )?(?:the )?week)? after next\b(?! week)", _after_next),
    (
        rf"\b(?:end of )?(?:the )?(?P<week>week) after next\b(?:,? (?:on )?(?P<weekday>{WEEKDAY})\b)?",
        _after_next,
    ),
    (
        rf"""(?x)\b(?:the\ )?(?P<nth>(?-x:{ORDINAL})|last|final)                  # the first
        \ (?P<kind>{WEEKDAY}|(?:business\ |working\ )?day)\ (?:of\ |in\ )?        # Monday of
        (?:(?P<month>{MONTH})(?:\ (?P<year>20\d\d))?|(?P<which>this|next|the)\ month)\b""",
        _nth_day,
    ),
    (rf"\b(?P<day>{ORDINAL}) of (?P<which>this|next|the) month\b", _day_of_month),
    (
        # "The 2nd option" is no date, so only a word that cannot be a noun may follow.
        rf"\bthe (?P<day>{ORDINAL})(?: of (?P<which>this|next|last|the) month\b|(?= ?(?:$|[^\w\s-]|- )"
        r"| (?:at|and|or|so|if|to|for|but|then|is|was|we|i|you|please|with"
        r"|because|as|in|when|works|by|from|latest)\b))",
        _day_of_month,
    ),
)
