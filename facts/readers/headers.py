"""Rows such as "Dana Reyes  0:04", which meeting apps write above each turn."""

import re
from collections import Counter
from typing import NamedTuple

from facts.readers.display_names import USER_LABELS, could_be_name, display_name, is_name
from facts.readers.labels import FIRST_PERSON, Label, label_of
from facts.readers.stamps import DATE, ONLY_A_TIME, STAMP, clock, seconds_of

_LONGEST_ROW = 200
# Seconds between two turns.
_LONGEST_TURN = 600

_OPENING = r"\s*+(?P<heading>#{1,6} )?(?:\*\*)?"
_NAME_FIRST = re.compile(
    rf"{_OPENING}(?P<name>\S.{{0,99}}?)(?P<gap>:?(?:\*\*)?\s++(?:[-–—|•·] )?)"
    rf"[*_]{{0,2}}(?P<time>{STAMP})[*_]{{0,2}}:?\s*+"
)
# Fathom links each time to its recording.
_TIME_FIRST = re.compile(
    rf"{_OPENING}\[?@?(?P<time>{STAMP})(?:\(http[^\s()]++\))?(?P<gap>(?:\*\*)?\s++(?:[-–—|] )?)"
    r"(?P<name>\S.{0,99}?)\s*+"
)
_ONLY_A_STAMP = re.compile(rf"[\s#*]*+{STAMP}[\s*]*+")
_A_TIME = re.compile(r"\d:\d\d")
_DATE = re.compile(DATE)


class _Shape(NamedTuple):
    """What the headers of one file have in common."""

    time_first: bool = False
    time_below: bool = False
    heading: bool = False
    bracketed_name: bool = False
    dated: bool = False
    # What parts the name from the time, if it is more than a space.
    gap: str = ""


class _Header(NamedTuple):
    name: str
    time: str
    shape: _Shape


def turn_headers(rows: list[str]) -> dict[int, Label]:
    """Likely names show what shape the file's headers have. Then any row of that shape is one."""
    found = {index: header for index in range(len(rows)) if (header := _header(rows, index))}
    likely = {index: header for index, header in found.items() if could_be_name(header.name)}
    # A title with its date may have another shape.
    for shape, count in Counter(header.shape for header in likely.values()).most_common(2):
        headers = {index: header for index, header in likely.items() if header.shape == shape}
        shaped = {index for index, header in found.items() if header.shape == shape}
        if count * 3 >= len(likely) and _are_turns(rows, headers, shaped, shape):
            break
    else:
        return {}
    names = {header.name for header in headers.values()}
    # Speech that ends in a time, or starts with one, has these shapes too.
    is_marked = shape._replace(time_first=False) != _Shape()
    latest = None
    for index, header in found.items():
        follows = latest is not None and _follows(found[latest].time, header.time)
        if header.shape != shape:
            is_turn = header.name in names and not header.shape.time_first
        else:
            is_turn = index in headers or is_marked or (follows and latest != index - 1)
        if is_turn:
            headers[index], latest = header, index
    return {index: Label(header.name, len(rows[index]), header.time) for index, header in headers.items()}


def _header(rows: list[str], index: int) -> _Header | None:
    row = rows[index]
    if len(row) > _LONGEST_ROW or not row.strip():
        return None
    if not _A_TIME.search(row):
        # Copied from Teams or Slack, the time is on the row below the name.
        below = rows[index + 1] if len(row) < 100 and index + 2 < len(rows) else ""
        if ":" in below and "#" not in below and row[0] != "#" and _ONLY_A_STAMP.fullmatch(below):
            return _Header(display_name(row), clock(below), _Shape(time_below=True))
        return None
    match = _TIME_FIRST.fullmatch(row) or _NAME_FIRST.fullmatch(row)
    if not match or _ONLY_A_STAMP.fullmatch(row):
        return None
    time_first = match.re is _TIME_FIRST
    is_bracketed = match["name"][0] + match["name"][-1] == "[]"
    # A label with its text, or an item of a list.
    if not is_bracketed and (": " in f"{match['name']} " or match["name"].startswith("- ")):
        return None
    gap = match["gap"].replace("*", "")
    bracket = match["time"][-1] if match["time"][-1] in ")]" and not time_first else ""
    shape = _Shape(
        time_first=time_first,
        heading=bool(match["heading"]),
        bracketed_name=is_bracketed,
        dated=bool(_DATE.search(match["time"])),
        gap=gap.strip() + bracket or ("" if gap == " " else "wide"),
    )
    return _Header(
        display_name(match["name"][1:-1] if is_bracketed else match["name"]), clock(match["time"]), shape
    )


def _are_turns(rows: list[str], headers: dict[int, _Header], shaped: set[int], shape: _Shape) -> bool:
    """Tell a transcript from a diary, an agenda and a list of chapters, which have such rows too."""
    speech = [_next_filled(rows, index + shape.time_below) for index in headers]
    if sum(index is not None and index not in shaped for index in speech) * 2 <= len(headers):
        return False
    # Where most times have no name above them, a word that happens to stand above one is no name.
    if len(shaped) * 2 <= sum(1 for row in rows if ONLY_A_TIME.fullmatch(row)):
        return False
    if (shape.time_first or shape.time_below) and len(headers) * 2 <= len(shaped):
        return False
    if len(shaped) <= sum(1 for index, row in enumerate(rows) if index not in shaped and label_of(row)):
        return False
    names = {header.name for header in headers.values()}
    if shape.dated and len(names) < 2:
        return False
    repeats = len(names) * 2 <= len(headers)
    # "Lunch 12:30" has no wide gap and no seconds, and does not count from zero.
    is_timed = shape.gap == "wide" or any(
        header.time.startswith(("0:", "00:")) or header.time.count(":") == 2 for header in headers.values()
    )
    is_spoken = any(index is not None and FIRST_PERSON.search(rows[index]) for index in speech)
    if shape.heading or shape.time_first or shape.gap == ":":
        is_talk = len(names) < len(headers) or is_spoken or any(name.lower() in USER_LABELS for name in names)
        is_message = (
            shape.time_first and not shape.heading and all(rows[index][0] == "[" for index in headers)
        )
        return len(names) > 1 and is_talk and (is_timed or is_message or (repeats and not shape.heading))
    if shape.bracketed_name or (repeats and any(map(is_name, names))):
        return True
    is_message = is_spoken and len(names) > 1 and (shape.time_below or shape.gap in ("]", "—"))
    return is_message or (is_timed and (repeats or is_spoken or any(map(is_name, names))))


def _next_filled(rows: list[str], index: int) -> int | None:
    return next((at for at in range(index + 1, min(index + 5, len(rows))) if rows[at].strip()), None)


def _follows(earlier: str, later: str) -> bool:
    if not (earlier and later):
        return False
    return 0 <= seconds_of(later.rstrip(" AaPpMm.")) - seconds_of(earlier.rstrip(" AaPpMm.")) <= _LONGEST_TURN
