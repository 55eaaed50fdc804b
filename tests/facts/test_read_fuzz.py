"""Whatever a file holds, a reader gives sound lines or says why not, and never blames a sound file."""

import random

import pytest

from facts.readers import read_source
from facts.source import UnreadableSource
from vault_ingest.prose import paragraphs

ROUNDS = 60
HEADERS = "From: Dana <d@example.com>\nTo: Omar <o@example.com>\nSubject: Fwd: x\n\n"
# fmt: off
PIECES = [
    *"\n\n\n\r\t :*#-[]()>_|`é田\xa0\u2028", "\n\n", "Dana", "Dana Reyes", "I go", ": ", "0:04",
    "00:00:01.000", "hunter2Xq", "=?utf-8?q?", "-- ",
    " --> ", "\n00:01.000 --> 00:02.000\n", "<v Dana>", "<00:01.5><c>", "</c>", "&amp;", "&#10;", "NOTE", "1",
    "2027-01-04", "1/2/2027", "31 Feb", "0000", "Date: ", "---\n", "date: ", "```", "password: ",
    "\nFrom: ", "\nTo: ", "\nSent: ", "\nSubject: ", "a@b.example", "<", ",", ";", '"', "On ", " wrote:",
    "Thanks,", "<p>", "<li>", "<tr>", "<td>", "<pre>", "</tr>", "<br>", "<blockquote type=cite>",
]
# fmt: on
OPENINGS = {
    "a.md": "",
    "a.txt": "Dana: I'll go.\nOmar: I won't.\n",
    "a.vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\n",
    "a.html": "<p>Start",
    "a.eml": HEADERS,
    "b.eml": f"Content-Type: text/html\n{HEADERS}<p>",
}


def texts(seed):
    chance = random.Random(seed)
    return ("".join(chance.choices(PIECES, k=chance.randrange(40))) for _ in range(ROUNDS))


def check(source):
    numbers = [line.number for line in source.lines]
    assert numbers == sorted(set(numbers))
    assert all(line.text.strip() and "\n" not in line.text for line in source.lines)
    assert all(paragraph.text for paragraph in paragraphs(source))


@pytest.mark.parametrize("name", OPENINGS)
def test_any_text_is_read(tmp_path, name):
    for text in texts(name):
        (tmp_path / name).write_bytes(f"{OPENINGS[name]}{text}".encode())
        check(read_source(tmp_path / name))


@pytest.mark.parametrize("name", ["a.eml", "a.mbox", "a.srt", "a.docx", "a.pdf"])
def test_any_damage_is_read_or_refused(tmp_path, name):
    for text in texts(name):
        (tmp_path / name).write_bytes(f"From - Mon Jan 4\nTo: {text}".encode())
        try:
            check(read_source(tmp_path / name))
        except UnreadableSource as error:
            assert str(error).endswith(".")
