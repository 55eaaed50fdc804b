"""The day that a deadline's words mean."""

import datetime as dt
import re

from facts.dates.mentions import find_dates


def deadline(words: str, said_on: dt.date, context: str = "") -> dt.date | None:
    """Return the day that `words`, copied from the line `context`, mean. None unless all are understood."""
    mentions = find_dates(words, said_on)
    if len(mentions) != 1:
        return None
    (mention,) = mentions
    rest = words[: mention.start] + words[mention.end :]
    if not set(re.findall(r"\w+", rest.lower())) <= {"by", "on", "before", "until", "due", "the"}:
        return None
    day = mention.dates[0]
    if context and not any(day in found.dates for found in find_dates(context, said_on)):
        return None
    return day if day >= said_on else None
