"""WebVTT, SRT, SBV, Whisper's TSV, and the cues that Teams writes in Word files.

One parser reads them all, because webvtt-py does not tell on which row a cue stands.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.text.secrets import mask
from facts.readers.cues import Cue, lines_of, seconds_in
from facts.readers.display_names import could_be_name, display_name
from facts.readers.document import Document, rows_of, text_of
from facts.readers.labels import Label, free_labels, label_of
from facts.readers.stamps import seconds_of
from facts.source import UnreadableSource

_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+(?:-->|[–—]>|(?<=\.\d{{3}}),)\s*+({_TIME})")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,100})?\s([^<>]{1,100})>")
_MARKUP = re.compile(r"</?(?:[vcibu]|ruby|rt|lang|font|\d[\d:.]*+)(?:[\s.][^<>]{0,200})?>|\{\\an\d\}")
_WHISPER_SPEAKER = re.compile(r"[\[(](speaker[ _]?\w{1,3})[\])]:? ", re.IGNORECASE)
_WEBEX_CUE_ID = re.compile(r'\d++ "(.{1,100})"(?: \(\d++\))?\s*+')
_MEET_SPEAKER = re.compile(r"\((.{0,100})\)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_CHANGE_OF_SPEAKER = re.compile(r"(?:-|>>) ")


class _Row(NamedTuple):
    number: int
    text: str
    voice: str
    # It opens with a dash or ">>".
    is_new_turn: bool


class _Block(NamedTuple):
    start: float
    end: float
    speaker: str
    rows: list[_Row]


def read(data: bytes) -> Document:
    # Masked before labels are cut off, since a label may be what marks the rest as a secret.
    rows = rows_of(mask(text_of(data)))
    columns = [name.strip() for name in rows[0].lower().split("\t")]
    if {"start", "text"} <= set(columns):
        return Document("transcript", lines_of(_cues(list(_table_blocks(rows, columns)))))
    said = [row for row in rows if row.strip() and not row.startswith(("WEBVTT", "Kind:", "Language:"))]
    if said and not has_cues(said):
        raise UnreadableSource("has no timed cues. If it is a plain transcript, rename it to end in .txt.")
    return from_rows(rows)


def has_cues(rows: list[str]) -> bool:
    return any(map(_TIMING.match, rows))


def from_rows(rows: list[str], name_above_text: bool = False) -> Document:
    """Each line has the number of the row on which its first cue's text stands."""
    if any("><c>" in row for row in rows[:50]):
        rows = list(_without_scrolling(rows))
    blocks = [block for block in _blocks(rows) if block.rows]
    if any("<u>" in row for row in rows[:50]):
        blocks = _without_highlighting(blocks)
    title = rows[0][len("WEBVTT") :].strip(" \t-") if rows[0].startswith("WEBVTT") else ""
    return Document("transcript", lines_of(_cues(_with_names_above(blocks, name_above_text))), title)


def _without_scrolling(rows: list[str]) -> Iterator[str]:
    """YouTube shows each row again in the next two cues."""
    shown = ""
    for row in rows:
        text = _MARKUP.sub("", row).strip()
        is_said = bool(text) and not _TIMING.match(row)
        yield "" if is_said and text == shown else row
        shown = text if is_said else shown


def _without_highlighting(blocks: list[_Block]) -> list[_Block]:
    """Whisper can show a cue again for each word, which it underlines."""
    kept: list[_Block] = []
    for block in blocks:
        if kept and [row.text for row in kept[-1].rows] == [row.text for row in block.rows]:
            kept[-1] = kept[-1]._replace(end=block.end)
        else:
            kept.append(block)
    return kept


def _table_blocks(rows: list[str], columns: list[str]) -> Iterator[_Block]:
    for number, row in enumerate(rows[1:], 2):
        cells = dict(zip(columns, row.split("\t", len(columns) - 1), strict=False))
        start, end = (seconds_in(cells.get(name)) / 1000 for name in ("start", "end"))
        yield _Block(
            start, end, display_name(cells.get("speaker", "")), [_row(number, cells.get("text", row))]
        )


def _blocks(rows: list[str]) -> Iterator[_Block]:
    timings = [(index, match) for index, row in enumerate(rows) if (match := _TIMING.match(row))]
    stops = [index for index, _ in timings[1:]] + [len(rows)]
    for (index, timing), stop in zip(timings, stops, strict=False):
        said: list[tuple[int, str]] = []
        for at in range(index + 1, stop):
            row, follows_gap = rows[at].strip(), not rows[at - 1].strip()
            if follows_gap and _NOT_A_CUE.match(row):
                break
            if row:
                said.append((at + 1, row))
        if said and stop < len(rows) and _is_next_cue_id(rows, said):
            said.pop()
        cue_id = next(filter(None, reversed(rows[max(index - 2, 0) : index])), "")
        speaker = display_name(named[1]) if (named := _WEBEX_CUE_ID.fullmatch(cue_id)) else ""
        yield _Block(seconds_of(timing[1]), seconds_of(timing[2]), speaker, [_row(*each) for each in said])


def _is_next_cue_id(rows: list[str], said: list[tuple[int, str]]) -> bool:
    number, row = said[-1]
    touches_timing = bool(rows[number].strip())
    stands_alone = not rows[number - 2].strip()
    if _WEBEX_CUE_ID.fullmatch(row):
        return True
    if touches_timing:
        return stands_alone or row.isdigit()
    # With a blank line after every line, a cue's id can be told from speech only by its form.
    return stands_alone and len(said) > 1 and bool(re.fullmatch(r"\d+|[\da-f-]{36}/[\d-]+", row))


def _row(number: int, written: str) -> _Row:
    voice = _VOICE.search(written)
    text = " ".join(html.unescape(_MARKUP.sub("", written)).split())
    change = _CHANGE_OF_SPEAKER.match(text)
    name = display_name(html.unescape(voice[1])) if voice else ""
    return _Row(number, text[change.end() :] if change else text, name, bool(change))


def _with_names_above(blocks: list[_Block], is_teams: bool) -> list[_Block]:
    """Teams gives the name a row of its own, and so does Meet, in brackets."""
    tops = [block.rows[0].text for block in blocks if len(block.rows) > 1]
    if sum(bool(_MEET_SPEAKER.fullmatch(top)) for top in tops) * 2 > len(blocks):
        return [block._replace(rows=list(_with_meet_voices(block.rows))) for block in blocks]
    if not is_teams or sum(map(could_be_name, tops)) * 2 <= len(tops):
        return blocks
    return [
        block._replace(speaker=display_name(block.rows[0].text), rows=block.rows[1:])
        if len(block.rows) > 1
        else block
        for block in blocks
    ]


def _with_meet_voices(rows: list[_Row]) -> Iterator[_Row]:
    voice = ""
    for row in rows:
        if named := _MEET_SPEAKER.fullmatch(row.text):
            voice = display_name(named[1])
        else:
            yield row._replace(voice=voice)


def _cues(blocks: list[_Block]) -> list[Cue]:
    """One cue for each speaker in a block."""
    labels = _labels(blocks)
    names = [label.name for label in labels.values()]
    # Subtitles name a speaker only where another takes over. Zoom names every cue whose speaker it knows.
    carries = len(names) > 1 and all(one != other for one, other in pairwise(names))
    cues: list[Cue] = []
    speaker = ""
    for block in blocks:
        speaker = block.speaker or (speaker if carries else "")
        first = len(cues)
        for number, text, voice, is_new_turn in block.rows:
            if voice:
                speaker = voice
            elif label := labels.get(number):
                speaker, text = label.name, text[label.length :]
            elif carries and (is_new_turn or (number == block.rows[0].number and ": " in text[:80])):
                speaker = ""
            if not text.strip("- "):
                continue
            if len(cues) > first and cues[-1].speaker == speaker and not is_new_turn:
                cues[-1].text += f" {text}"
            else:
                cues.append(Cue(number, block.start, block.end, speaker, text))
    return cues


def _labels(blocks: list[_Block]) -> dict[int, Label]:
    unnamed = [block for block in blocks if block.rows and not (block.speaker or block.rows[0].voice)]
    labels = free_labels({block.rows[0].number: block.rows[0].text for block in unnamed}, is_dialogue=True)
    for block in unnamed:
        for row in block.rows:
            if match := _WHISPER_SPEAKER.match(row.text):
                labels[row.number] = Label(match[1], match.end())
            elif label := label_of(row.text):
                labels[row.number] = label
    return dict(sorted(labels.items()))
