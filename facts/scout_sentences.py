"""Lines as the scout reads them: cut into sentences, with what the text around them says of each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from facts.source import Line

# In words. A longer run is speech without punctuation, and is cut into overlapping pieces.
LONGEST_SENTENCE = 60

# A list under one of these headings is read as if each item began with the cue.
_SECTIONS = {
    "Action: ": re.compile(r"actions?|action (?:item|point)s?|next steps?|to.?dos?|tasks|follow.?ups?", re.I),
    "Decision: ": re.compile(r"(?:key )?decisions?(?: made)?|decided|agreed|resolutions", re.I),
    "Done: ": re.compile(r"done|completed|finished|yesterday", re.I),
}
_HEADING = re.compile(r"[#*_ .\d]{0,9}(?P<title>[A-Za-z][A-Za-z -]{0,20}[A-Za-z])[*_: ]{0,6}")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\||\[[ xX]\])")
_TELLING_LABEL = re.compile(r"\[[ x]\]|\b(?:action|to-?do|decision|decided|agreed|resolved|done)\b", re.I)
_FINISHED = re.compile(r"\[[xX]\] |~~|✅|[(\[](?i:done|completed|cancell?ed)[)\]]|\bDONE\b")
_SENTENCE_END = re.compile(r"(?<=[\w)]{2}[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+")
_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|please)\b", re.I)
_REFUSAL = re.compile(
    r"\b(?:I (?:really |just )?(?:can.?t|cannot|won.?t|already)|I.ve already|I.d rather not"
    r"|I.m not (?:going|doing|taking)|I don.t have (?:the )?(?:time|bandwidth|capacity)"
    r"|no need|already done|did that)\b",
    re.I,
)
_OFFER = re.compile(r"\b(?:I.ll|I will|I can|but)\s", re.I)
_RETRACTION = re.compile(r"\b(?:scratch that|never ?mind|just kidding|only joking|don.t bother)\b", re.I)


class Sentence(NamedTuple):
    # The index of its line.
    place: int
    text: str
    # Part of a list or a table, so written rather than spoken.
    listed: bool
    # Ticked off, or refused or taken back straight away.
    closed: bool


def read_sentences(lines: Sequence[Line]) -> list[Sentence]:
    """At least one sentence for each line."""
    found = []
    section = ""
    for place, line in enumerate(lines):
        written = line.label + line.text
        listed = bool(_LIST_ITEM.match(written))
        if not listed:
            section = _section(written)
        cue = section if listed else ""
        # A reader may have taken "- [x] Dana: " or "Decision: " for a speaker's label.
        text = written if listed or _TELLING_LABEL.search(line.label) else line.text
        finished = listed and (cue == "Done: " or bool(_FINISHED.search(text)))
        following = lines[place + 1] if place + 1 < len(lines) else None
        parts = cut(text)
        # A lane has already cut a line into pieces, which share its number.
        rest = [following.text] if following and following.number == line.number else []
        for index, part in enumerate(parts):
            after = " ".join([*parts[index + 1 : index + 3], *rest][:2])
            closed = finished or bool(after and _RETRACTION.search(after)) or _refused(part, line, following)
            found.append(Sentence(place, cue + part, listed, closed))
    return found


def cut(text: str) -> list[str]:
    """The parts of a line that are scored on their own; at least one."""
    parts = []
    for sentence in _SENTENCE_END.split(text):
        words = sentence.split()
        if len(words) <= LONGEST_SENTENCE:
            parts.append(sentence)
            continue
        step = LONGEST_SENTENCE // 3
        parts += [" ".join(words[start : start + 2 * step]) for start in range(0, len(words) - step, step)]
    return parts


def _section(written: str) -> str:
    if heading := _HEADING.fullmatch(written):
        for cue, titles in _SECTIONS.items():
            if titles.fullmatch(heading["title"]):
                return cue
    return ""


def _refused(sentence: str, line: Line, reply: Line | None) -> bool:
    if reply is None or reply.speaker == line.speaker or not _REQUEST.search(sentence):
        return False
    # "I can't today, but I'll do it on Friday" still accepts.
    opening = reply.text[:200]
    return bool(_REFUSAL.search(opening, 0, 60)) and not _OFFER.search(opening)
