"""Timed pieces of speech, joined into the lines of a transcript."""

import math
from dataclasses import dataclass

from facts.readers.stamps import clock_at
from facts.source import Line

_MAX_JOINED_CHARACTERS = 400
_MAX_PAUSE_SECONDS = 2.5


@dataclass(slots=True)
class Cue:
    number: int
    start: float
    end: float
    speaker: str
    text: str


def seconds_in(field: object) -> float:
    """A time that is missing or odd is 0, which costs a cue its place and not its words."""
    try:
        seconds = float(str(field))
    except ValueError:
        return 0
    return seconds if math.isfinite(seconds) else 0


def lines_of(cues: list[Cue]) -> list[Line]:
    return [
        Line(
            cue.number, cue.text, cue.speaker, f"{cue.speaker}: " if cue.speaker else "", clock_at(cue.start)
        )
        for cue in _joined(cues)
    ]


def _joined(cues: list[Cue]) -> list[Cue]:
    """Join the cues of one sentence, even where somebody else spoke over it."""
    joined: list[Cue] = []
    latest: dict[str, Cue] = {}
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
