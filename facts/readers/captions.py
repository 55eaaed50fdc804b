"""WebVTT, SRT, and the same cues as Teams writes them in Word files.

One parser reads all three, because webvtt-py does not tell on which row a cue stands.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from facts.readers.document import Document, rows_of, text_of
from facts.readers.speakers import Label, is_name, label_of, tidy_name
from facts.source import Line, UnreadableSource

_MAX_JOINED_CHARACTERS = 400
_MAX_PAUSE_SECONDS = 2.5

_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+(?:-->|[–—]>)\s*+({_TIME})")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,100})?\s([^<>]{1,100})>")
_MARKUP = re.compile(r"</?(?:[vcibu]|ruby|rt|lang|font|\d[\d:.]*+)(?:[\s.][^<>]{0,200})?>|\{\\an\d\}")
_WHISPER_SPEAKER = re.compile(r"[\[(](speaker[ _]?\w{1,3})[\])]:? ", re.IGNORECASE)
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


@dataclass(slots=True)
class _Cue:
    number: int
    start: float
    end: float
    speaker: str
    text: str


def read(data: bytes) -> Document:
    rows = rows_of(text_of(data))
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
    cues = [cue for block in _blocks(rows) for cue in _cues(*block, name_above_text)]
    lines = [
        Line(cue.number, cue.text, cue.speaker, f"{cue.speaker}: " if cue.speaker else "", _clock(cue.start))
        for cue in _joined(cues)
    ]
    title = rows[0][len("WEBVTT") :].strip(" \t-") if rows[0].startswith("WEBVTT") else ""
    return Document("transcript", lines, title)


def _without_scrolling(rows: list[str]) -> Iterator[str]:
    """YouTube shows each row again in the next two cues."""
    shown = ""
    for row in rows:
        text = _MARKUP.sub("", row).strip()
        is_said = bool(text) and not _TIMING.match(row)
        yield "" if is_said and text == shown else row
        shown = text if is_said else shown


def _blocks(rows: list[str]) -> Iterator[tuple[float, float, list[tuple[int, str]]]]:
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
        yield _seconds(timing[1]), _seconds(timing[2]), said


def _is_next_cue_id(rows: list[str], said: list[tuple[int, str]]) -> bool:
    number, row = said[-1]
    touches_timing = bool(rows[number].strip())
    stands_alone = not rows[number - 2].strip()
    if touches_timing:
        return stands_alone or row.isdigit()
    # With a blank line after every line, a cue's id can be told from speech only by its form.
    return stands_alone and len(said) > 1 and bool(re.fullmatch(r"\d+|[\da-f-]{36}/[\d-]+", row))


def _cues(start: float, end: float, said: list[tuple[int, str]], name_above_text: bool) -> Iterator[_Cue]:
    """One cue for each speaker in a block."""
    speaker = ""
    if name_above_text and len(said) > 1 and is_name(said[0][1]):
        speaker, said = said[0][1], said[1:]
    turns: list[tuple[int, str, list[str]]] = []
    for number, row in said:
        voice = _VOICE.search(row)
        text = " ".join(html.unescape(_MARKUP.sub("", row)).split())
        if voice:
            speaker = tidy_name(html.unescape(voice[1]))
        elif not (speaker and name_above_text) and (label := _label(text)):
            speaker, text = label.name, text[label.length :]
        if not text.strip("- "):
            continue
        if turns and turns[-1][1] == speaker and not text.startswith("- "):
            turns[-1][2].append(text)
        else:
            turns.append((number, speaker, [text.removeprefix("- ")]))
    for number, speaker, texts in turns:
        yield _Cue(number, start, end, speaker, " ".join(texts))


def _label(text: str) -> Label | None:
    if match := _WHISPER_SPEAKER.match(text):
        return Label(match[1], match.end(), "", False)
    return label_of(text)


def _joined(cues: list[_Cue]) -> list[_Cue]:
    """Join the cues of one sentence, even where somebody else spoke over it."""
    joined: list[_Cue] = []
    latest: dict[str, _Cue] = {}
    for cue in cues:
        before = latest.get(cue.speaker)
        longest_pause = _MAX_PAUSE_SECONDS if joined and before is joined[-1] else 0.1
        if before and _runs_on(before.text, cue.text) and cue.start - before.end <= longest_pause:
            before.text += f" {cue.text}"
            before.end = cue.end
        else:
            joined.append(cue)
            latest[cue.speaker] = cue
    return joined


def _runs_on(text: str, following: str) -> bool:
    if len(text) >= _MAX_JOINED_CHARACTERS or text.rstrip('"”').endswith(tuple(".?!。？！]")):
        return False
    return text[-1].isalpha() or text[-1] == "," or not following[0].isupper()


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"
