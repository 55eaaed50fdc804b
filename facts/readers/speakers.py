"""Who says each line of a text: "Dana: ...", "[00:04] **Dana:** ...", or under "Dana Reyes  0:04"."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from facts.source import Kind, Line

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
_TIME = rf"{_CLOCK}(?:[.,]\d{{1,3}})?(?: ?[AaPp][Mm]\b)?"
_STAMP = rf"[\[(]?(?:[\d/.-]{{6,10}},? )?{_TIME}(?: ?(?:-->|-|–) ?{_TIME})?[\])]?"
_NAME = r"[^\W\d_][\w.,'’@ \xa0\u0300-\u036f-]{0,48}?"
_ASIDE = r"(?: \([^()\d]{1,40}\)| \[[^\[\]\d]{1,20}\]| \| [\w &]{1,30}?)?"
# In a Zoom chat.
_AUDIENCE = r"(?: ++to ++(?:Everyone|[^:()]{1,50}\((?i:direct message|privately)\)))?"
# "Dana:", "- **Dana:**", "[00:04] Dana:", "Dana [00:04]:", "10:02 From Dana to Everyone:".
_LABEL = re.compile(
    rf"\s*+(?P<bullet>[-*+•>]\s+)?(?:\*\*|__)?(?:(?P<before>{_STAMP})(?:\*\*)?\s++(?:[-–] )?(?:From +)?)?"
    rf"(?:\*\*|__)?\[{{0,2}}@?(?P<name>{_NAME})\]{{0,2}}{_AUDIENCE}{_ASIDE}(?:\*\*|__)?"
    rf"(?: (?P<after>{_STAMP}))?(?:\*\*|__)? ?(?::(?:\*\*|__)?(?:\s+|$)|：\s*)"
)
_STAMP_ALONE = re.compile(rf"\s*+(?=[\[(]|\d\d?:\d\d:){_STAMP}\s++(?=\S)")
_ONLY_A_TIME = re.compile(rf"\s*+[\[(]?{_TIME}[\])]?\s*+")
# A name and a time on a row of their own: "Dana Reyes  0:04", "**Dana** - 10:02".
_HEADER = re.compile(
    rf"\s*+(?:\*\*)?\[?(?P<name>{_NAME})\]?{_ASIDE}(?:\*\*)?"
    rf"(?P<gap>\s++)(?:[-–|] )?(?P<time>{_STAMP})(?:\*\*)?\s*"
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|i['’](?:ll|m))\b")
_ATTENDEES = ("attendees", "participants", "present", "attending", "people")
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "dos", "du", "la", "le", "van", "von"])
# A label that starts or ends with one of these names a part of a note, not a person.
_FIELDS = frozenset(
    """
    absent action actions agenda agreed also answer apologies approved assignee attachment attachments
    attendees attending author background bcc blocked blocker blockers budget bug call cause cc chair
    comment comments conclusion cons context cost created date day deadline decided decision decisions
    description details done due duration edit email error example facilitator feedback fix fixme
    follow-up followup from fyi goal goals idea ideas impact important info issue issues item items key
    learning lesson lessons link links location meeting minutes name nb next note notes objective option
    outcome overview owner owners participants password people phone photo photograph place plan point
    points present pricing priority problem progress project proposal pros ps purpose question questions
    re reason recap recorded recording reference reminder request resolution resolved result results risk
    risks scope secret sent solution source speakers status step steps subject summary tag tags takeaway
    takeaways task tasks the time timeline tip title to to-do todo today token tomorrow topic topics total
    transcript type update updated updates url version warning what when where who why yesterday monday
    tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
_ROLES = frozenset(["manager", "lead", "owner", "chair", "facilitator", "room"])


class Label(NamedTuple):
    name: str
    length: int
    time: str
    bulleted: bool


@lru_cache(maxsize=4096)
def is_name(words: str) -> bool:
    parts = words.replace(",", " ").split()
    if not 1 <= len(parts) <= 5 or re.search(r"\b20\d\d\b|,$", words):
        return False
    first, last = parts[0].lower(), parts[-1].lower().rstrip(".")
    is_role = last in ("chair", "facilitator") or (len(parts) > 1 and last in _ROLES)
    if not is_role and (first in _FIELDS or last in _FIELDS - {"day"}):
        return False
    return len(parts) == 1 or all(not part[0].islower() or part in _PARTICLES for part in parts)


def label_of(row: str) -> Label | None:
    """The label that opens the row, if it could be a speaker's."""
    match = _LABEL.match(row) if ":" in row or "：" in row else None
    if not match or not is_name(match["name"]):
        return None
    time = clock(match["before"] or match["after"] or "")
    return Label(tidy_name(match["name"]), match.end(), time, bool(match["bullet"]))


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def clock(stamp: str) -> str:
    """The first time in a stamp, as it was written, without fractions of a second."""
    match = re.search(rf"{_CLOCK}(?: ?[AaPp][Mm])?", stamp) if stamp else None
    return match[0] if match else ""


def attribute(rows: list[str], first_number: int = 1) -> tuple[Kind, list[Line]]:
    """Make a line of each row that has text. A row that only names the speaker makes none."""
    headers = _headers(rows)
    labels, is_dialogue = ({}, True) if headers else _labels(rows)
    lines = []
    speaker = place = latest_time = ""
    # Rows that make no line of their own. They join the next one's label, so that a quote may run over them.
    above = ""
    # A name on a row of its own covers whole paragraphs; one before the text, only its own.
    covers_paragraphs = False
    for index, row in enumerate(rows):
        if not row or row.isspace():
            if not covers_paragraphs:
                speaker = place = ""
            continue
        label = headers.get(index) or labels.get(index)
        length = 0
        # Google Meet gives the time on a row of its own, every few minutes.
        if is_dialogue and _ONLY_A_TIME.fullmatch(row):
            place = latest_time = clock(row)
            above += f"{row}\n"
            continue
        if label:
            speaker, place, length = label.name, label.time or latest_time, label.length
            covers_paragraphs = length == len(row)
            if covers_paragraphs:
                above += f"{row}\n"
                continue
        elif not is_dialogue or row[0] == "#" or (not covers_paragraphs and _is_field(row)):
            speaker = place = ""
        if not label and (stamp := _STAMP_ALONE.match(row)):
            place, length = clock(stamp[0]), stamp.end()
        lines.append(Line(first_number + index, row[length:], speaker, above + row[:length], place))
        above = ""
    timed = sum(1 for line in lines if line.place)
    return "transcript" if is_dialogue or timed * 2 > len(lines) else "note", lines


def _is_field(row: str) -> bool:
    return bool(_LABEL.match(row)) or row.startswith(("http://", "https://"))


def _headers(rows: list[str]) -> dict[int, Label]:
    """Rows such as "Dana Reyes  0:04", as Otter, Teams and Zoom write them above each turn."""
    headers = {}
    is_sure = False
    for index, row in enumerate(rows):
        # Copied from Teams or Slack, the time is on the row below the name.
        below = rows[index + 1] if len(row) < 50 and index + 2 < len(rows) else ""
        header = f"{row} {below.strip()}" if ":" in below and _ONLY_A_TIME.fullmatch(below) else row
        match = _HEADER.fullmatch(header) if len(header) < 100 and ":" in header[-20:] else None
        if match and is_name(match["name"]):
            time = clock(match["time"])
            headers[index] = Label(tidy_name(match["name"]), len(row), time, False)
            # "Lunch 12:30" in a diary looks the same, but has no wide gap and does not count from zero.
            is_sure |= match["gap"] != " " or time.startswith(("0:", "00:")) or time.count(":") == 2
    # Where most times have no name above them, a word that happens to stand above one is no name.
    if not headers or len(headers) * 2 <= sum(1 for row in rows if _ONLY_A_TIME.fullmatch(row)):
        return {}
    repeats = len({label.name for label in headers.values()}) * 2 <= len(headers)
    has_speech = sum(index + 1 not in headers for index in headers) * 2 > len(headers)
    inline = sum(1 for row in rows if label_of(row))
    return headers if (is_sure or repeats) and has_speech and len(headers) > inline else {}


def _labels(rows: list[str]) -> tuple[dict[int, Label], bool]:
    """The labels that are speakers', and whether they make the text a dialogue."""
    labels = {}
    paragraphs = 0
    attendees = ""
    in_code = in_paragraph = False
    for index, row in enumerate(rows):
        start = row.lstrip()
        in_code ^= start.startswith(("```", "~~~"))
        if in_code or not start or start[0] == "#":
            in_paragraph = False
            continue
        if label := label_of(row):
            labels[index] = label
        elif start.strip("*-_ ").lower().startswith(_ATTENDEES):
            attendees += row[:1000]
        paragraphs += bool(label) or not in_paragraph or start[0] in "-*+"
        in_paragraph = True
    said = Counter(label.name for label in labels.values())
    sure = {
        label.name
        for index, label in labels.items()
        if label.time or _FIRST_PERSON.search(rows[index], label.length)
    }
    sure.update(said.keys() & set(re.findall(r"\w+", attendees)))
    sure.update(said.keys() & {tidy_name(name) for name in re.split(r"[,;:*()]| and ", attendees)})
    # "timeout: 30" is a setting, but "dana: ok" may be chat.
    named = {name for name, count in said.items() if not name.islower() or count > 2 or name[-1].isdigit()}
    named |= sure
    # "Groceries:" above a list looks like a name above a turn, until somebody says "I" or speaks again.
    alone = [index for index, label in labels.items() if label.length == len(rows[index])]
    speech = [row for index in alone for row in rows[index + 1 : index + 2] if row[:1] not in "-*+"]
    if len(speech) * 2 <= len(alone) or not (
        sure or len(alone) > len(said) or _FIRST_PERSON.search(" ".join(speech))
    ):
        labels = {index: label for index, label in labels.items() if label.length < len(rows[index])}
    turns = sum(1 for label in labels.values() if label.name in named and not label.bulleted)
    is_dialogue = turns * 2 >= paragraphs and turns > 0
    speakers = named if is_dialogue else sure
    return {
        index: label
        for index, label in labels.items()
        if label.name in speakers and (is_dialogue or label.length < len(rows[index]))
    }, is_dialogue
