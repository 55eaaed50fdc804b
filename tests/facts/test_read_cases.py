"""Small made-up files, each of a kind that was once misread."""

import datetime as dt
import os
import shutil
from pathlib import Path

import pytest

from facts.readers import read_source

CASES = Path(__file__).parents[1] / "cases"
# A word of a task, who says it, and on which day.
SAID = {
    "2027-01-04 display-names.txt": [
        ("spreadsheet", "Dana Reyes", "2027-01-04"),
        ("room", "Jan van den Berg", "2027-01-04"),
    ],
    "chat-dotted-am-pm.txt": [("new projector", "Tom Weir", "2027-01-04")],
    "chat-message-dates.txt": [("invoice", "Tom Weir", "2026-12-14"), ("keys", "Ines Falk", "2026-12-29")],
    "chat-sender-wrong-person.txt": [("deposit", "Petra", "2027-01-04")],
    "commitment-after-that.vtt": [("Please note that I'll send the P&L sheet", "Ines Falk", "2027-01-04")],
    "json-transcript.json": [("drivers", "SPEAKER_01", "2027-01-04")],
    "markdown-speaker-label.md": [("flour", "Robin", "2027-01-04"), ("schedule", "Guest", "2027-01-04")],
    "me-them-owner.txt": [("redlined", "Them", "2027-01-04"), ("invoice", "Robin", "2027-01-04")],
    "speaker-in-cue-id.vtt": [("council", "Tom Weir", "2027-01-04")],
    "speaker-named-once.srt": [("trustees", "Tom", "2027-01-04")],
    "turn-header-layout.txt": [("landlord", "Tom Weir", "2027-01-04"), ("reader", "Ines Falk", "2027-01-04")],
    "utc-date-property.md": [("reprint", "Tom", "2026-12-29")],
}


@pytest.mark.parametrize("name", SAID)
def test_each_task_has_its_speaker_and_day(tmp_path, in_california, name):
    path = Path(shutil.copy(CASES / name, tmp_path))
    saved = dt.datetime(2027, 1, 4, 14).timestamp()
    os.utime(path, (saved, saved))

    source = read_source(path, me="Robin")

    for words, speaker, day in SAID[name]:
        (line,) = [line for line in source.lines if words in line.text]
        assert (line.speaker, str(source.date_of(line))) == (speaker, day)
