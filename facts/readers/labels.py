"""A name before the text of a row: "Dana: ...", "[00:04] **Dana:** ..."."""

import re
from collections import Counter
from typing import NamedTuple

from facts.readers.display_names import could_be_name, display_name, is_field, is_name
from facts.readers.stamps import STAMP, clock

FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|i['’](?:ll|m))\b")

_NAME = r"[^\W\d_][\w.,'’@ \xa0\u0300-\u036f-]{0,48}?"
_ASIDE = r"(?: \([^()\d]{1,40}\)| \[[^\[\]\d]{1,20}\]| \| [\w &]{1,30}?)?"
# In a Zoom chat.
_AUDIENCE = r"(?: ++to ++(?:Everyone|[^:()]{1,50}\((?i:direct message|privately)\)))?"
_OPENING = rf"(?:\*\*|__)?(?:(?P<before>{STAMP})(?:\*\*)?\s++(?:[-–] )?(?:From +)?)?+(?:\*\*|__)?"
_CLOSING = rf"(?:\*\*|__)?(?: (?P<after>{STAMP}))?(?:\*\*|__)? ?(?::(?:\*\*|__)?(?:\s+|$)|：\s*)"
# "Dana:", "- **Dana:**", "[00:04] Dana:", "Dana [00:04]:", "10:02 From Dana to Everyone:".
LABEL = re.compile(
    rf"\s*+(?P<bullet>[-*+•>]\s+)?{_OPENING}\[{{0,2}}@?(?P<name>{_NAME})\]{{0,2}}{_AUDIENCE}{_ASIDE}{_CLOSING}"
)
_ANY_LABEL = re.compile(
    rf"\s*+{_OPENING}(?![-*+•>#|] )(?P<name>[^\s:：][^:：]{{0,79}}?){_AUDIENCE}{_CLOSING}"
)


class Label(NamedTuple):
    # Empty for a row that ends a turn and starts none, such as "10:02 Dana joined".
    name: str
    length: int
    time: str = ""
    bulleted: bool = False


def label_of(row: str) -> Label | None:
    """The label that opens the row, if it has the look of a person's name."""
    match = LABEL.match(row) if ":" in row or "：" in row else None
    if not match or not is_name(match["name"]):
        return None
    return _label(match)._replace(bulleted=bool(match["bullet"]))


def free_labels(rows: dict[int, str], *, is_dialogue: bool = False) -> dict[int, Label]:
    """Where the rows are `name: text` as a rule, return the label of each, whatever the display name."""
    shaped = {
        index: _label(match)
        for index, row in rows.items()
        if (":" in row or "：" in row) and (match := _ANY_LABEL.match(row)) and match.end() < len(row)
    }
    shaped = {index: label for index, label in shaped.items() if _is_whole(label.name)}
    said = Counter(label.name for label in shaped.values())
    likely = {index: label for index, label in shaped.items() if could_be_name(label.name)}
    sure = {
        label.name
        for index, label in likely.items()
        if label.time
        or said[label.name] > 1
        or FIRST_PERSON.search(rows[index], label.length)
        # "timeout: 30" is a setting.
        or (is_dialogue and (" " in label.name or not label.name.islower()))
    }
    if not sure or len(likely) * 2 <= len(rows):
        return {}
    # Above the first turn stand the title and the like.
    first = next(index for index, label in shaped.items() if label.name in sure)
    turns = [index for index in rows if index >= first]
    is_every_row = len(turns) > 3 and sum(index in shaped for index in turns) >= 0.95 * len(turns)
    return {
        index: label
        for index, label in shaped.items()
        if label.name in sure
        or (index >= first and (is_every_row or said[label.name] > 1))
        or (index >= first and index in likely and not label.name.islower())
    }


def _is_whole(name: str) -> bool:
    """A colon inside brackets ends no label."""
    return name.count("(") == name.count(")") and name.count("[") == name.count("]") and not is_field(name)


def _label(match: re.Match[str]) -> Label:
    return Label(display_name(match["name"]), match.end(), clock(match["before"] or match["after"] or ""))
