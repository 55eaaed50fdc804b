"""Which sources belong together: the mails of a thread, and the minutes of one recurring meeting."""

import datetime as dt
import re
from pathlib import Path

from facts.formats import is_one_mail
from facts.source import Source, UnreadableSource
from lanes.runner.unread import open_source

# "Re: ", "AW: ", "Fwd: " and their like.
_REPLY_PREFIXES = re.compile(r"^(?:\w{2,4}[:：] ?)+")


def thread_of(mail: Source) -> str:
    return _REPLY_PREFIXES.sub("", mail.title).casefold()


def is_mail(path: str | Path) -> bool:
    return is_one_mail(str(path))


def series_of(path: Path) -> str:
    """Return what the sources of one series share: a mail's subject, or a path without its date."""
    from facts.dates import find_dates

    if is_mail(path):
        try:
            return f"mail {thread_of(open_source(str(path)))}"
        except UnreadableSource:
            return str(path)
    name = path.stem
    for mention in reversed(find_dates(name, dt.date(2000, 1, 1))):
        name = name[: mention.start] + name[mention.end :]
    return " ".join(re.findall(r"[^\W\d_]+", f"{path.parent} {name}".casefold()))
