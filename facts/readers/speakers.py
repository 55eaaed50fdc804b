"""Who says each line of a text: a chat log, turns under headers, or rows with labels."""

import re
from collections import Counter

from facts.readers.chats import messages
from facts.readers.display_names import USER_LABELS, display_name
from facts.readers.headers import turn_headers
from facts.readers.labels import FIRST_PERSON, LABEL, Label, free_labels, label_of
from facts.readers.stamps import ONLY_A_TIME, STAMP, clock
from facts.source import Kind, Line

_STAMP_ALONE = re.compile(rf"\s*+(?=[\[(]|\d\d?:\d\d:){STAMP}\s++(?=\S)")
ATTENDEES = ("attendees", "participants", "present", "attending", "people")


def attribute(rows: list[str], first_number: int = 1) -> tuple[Kind, list[Line]]:
    """Make a line of each row that has text. A row that only names the speaker makes none."""
    chat = messages(rows)
    labels, is_dialogue = chat or turn_headers(rows), True
    if not labels:
        labels, is_dialogue = _labels(rows)
    lines = []
    speaker = place = latest_time = ""
    # Rows that make no line of their own. They join the next one's label, so that a quote may run over them.
    above = ""
    # A chat message, or a name on a row of its own, covers whole paragraphs; a label, only its own.
    covers_paragraphs = False
    for index, row in enumerate(rows):
        if not row or row.isspace():
            if not covers_paragraphs:
                speaker = place = ""
            continue
        label = labels.get(index)
        length = 0
        # Google Meet gives the time on a row of its own, every few minutes.
        if is_dialogue and not chat and ONLY_A_TIME.fullmatch(row):
            place = latest_time = clock(row)
            above += f"{row}\n"
            continue
        if label:
            speaker, place, length = label.name, label.time or latest_time, label.length
            covers_paragraphs = bool(chat) or length == len(row)
            if length == len(row):
                above += f"{row}\n"
                continue
        elif not chat and (not is_dialogue or row[0] == "#" or (not covers_paragraphs and _is_field(row))):
            speaker = place = ""
        if not (label or chat) and (stamp := _STAMP_ALONE.match(row)):
            place, length = clock(stamp[0]), stamp.end()
        lines.append(Line(first_number + index, row[length:], speaker, above + row[:length], place))
        above = ""
    timed = sum(1 for line in lines if line.place)
    return "transcript" if is_dialogue or timed * 2 > len(lines) else "note", lines


def _is_field(row: str) -> bool:
    return bool(LABEL.match(row)) or row.startswith(("http://", "https://"))


def _labels(rows: list[str]) -> tuple[dict[int, Label], bool]:
    """The labels that are speakers', and whether they make the text a dialogue."""
    labels = {}
    prose = {}
    paragraphs = 0
    attendees = ""
    in_code = in_paragraph = False
    for index, row in enumerate(rows):
        start = row.lstrip()
        in_code ^= start.startswith(("```", "~~~"))
        if in_code or not start or start[0] == "#":
            in_paragraph = False
            continue
        if not ONLY_A_TIME.fullmatch(row):
            prose[index] = row
        if label := label_of(row):
            labels[index] = label
        elif start.strip("*-_ ").lower().startswith(ATTENDEES):
            attendees += row[:1000]
        paragraphs += bool(label) or not in_paragraph or start[0] in "-*+"
        in_paragraph = True
    if free := free_labels(prose):
        plain = {index: label for index, label in labels.items() if not label.name.islower()}
        return free | plain, True
    said = Counter(label.name for label in labels.values())
    sure = {
        label.name
        for index, label in labels.items()
        if label.time or label.name.lower() in USER_LABELS or FIRST_PERSON.search(rows[index], label.length)
    }
    sure.update(said.keys() & set(re.findall(r"\w+", attendees)))
    sure.update(said.keys() & {display_name(name) for name in re.split(r"[,;:*()]| and ", attendees)})
    # "timeout: 30" is a setting, but "dana: ok" may be chat.
    named = {name for name, count in said.items() if not name.islower() or count > 2 or name[-1].isdigit()}
    named |= sure
    # "Groceries:" above a list looks like a name above a turn, until somebody says "I" or speaks again.
    alone = [index for index, label in labels.items() if label.length == len(rows[index])]
    speech = [row for index in alone for row in rows[index + 1 : index + 2] if row[:1] not in "-*+"]
    if len(speech) * 2 <= len(alone) or not (
        sure or len(alone) > len(said) or FIRST_PERSON.search(" ".join(speech))
    ):
        labels = {index: label for index, label in labels.items() if label.length < len(rows[index])}
    turns = sum(1 for label in labels.values() if label.name in named and not label.bulleted)
    is_dialogue = turns * 2 >= paragraphs and turns > 0
    speakers = named if is_dialogue else sure
    labels = {
        index: label
        for index, label in labels.items()
        if label.name in speakers and (is_dialogue or label.length < len(rows[index]))
    }
    if not is_dialogue:
        return labels, False
    first = min(labels)
    talk = {index: row for index, row in prose.items() if index >= first}
    return free_labels(talk, is_dialogue=True) | labels, True
