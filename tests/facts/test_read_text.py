import datetime as dt
import os
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facts.readers import read_source
from facts.source import UnreadableSource

SAVED = dt.datetime(2027, 1, 20, 12)
HELD = dt.date(2027, 1, 4)


@pytest.fixture
def read(tmp_path):
    def read(text, name="notes.md", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        os.utime(path, (SAVED.timestamp(), SAVED.timestamp()))
        return read_source(path)

    return read


def said(source):
    return [(line.number, line.speaker, line.text) for line in source.lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_note_keeps_its_numbers_and_markup(read, end, encoding):
    rows = ["---", "title: Sync", "date: 2027-01-04", "---", "## Tasks", "", "- [x] Café", "Zoë: I’ll go"]

    source = read(end.join(rows), "NOTES.MD", encoding)

    assert said(source) == [(5, "", "## Tasks"), (7, "", "- [x] Café"), (8, "Zoë", "I’ll go")]
    assert (source.title, source.date, source.dated) == ("Sync", HELD, True)


@pytest.mark.parametrize(
    ("label", "speaker", "place"),
    [
        ("Dana: ", "Dana", ""),
        ("**Dana Reyes:** ", "Dana Reyes", ""),
        ("**Dana**: ", "Dana", ""),
        ("DANA:\t", "DANA", ""),
        ("SPEAKER_00: ", "SPEAKER_00", ""),
        ("Project Manager: ", "Project Manager", ""),
        ("Dr. Ana de Souza (she/her): ", "Dr. Ana de Souza", ""),
        ("[00:00:04] Dana: ", "Dana", "00:00:04"),
        ("Dana (12:04): ", "Dana", "12:04"),
        ("[10:02 AM] Dana: ", "Dana", "10:02 AM"),
        ("10:02:03 From Dana to Everyone: ", "Dana", "10:02:03"),
        ("[00:04.000 --> 00:09.000]  ", "", "00:04"),
        ("田中：", "田中", ""),
    ],
)
def test_labels_are_cut_off(read, label, speaker, place):
    source = read(f"{label}Agreed: at 10:30.\n")

    (line,) = source.lines
    assert (line.label, line.speaker, line.place, line.text) == (label, speaker, place, "Agreed: at 10:30.")
    assert source.kind == "transcript"


@pytest.mark.parametrize(
    "row",
    [
        "Action: I send it",
        "Note: my fault",
        "Date: soon",
        "TODO: call",
        "Subject: Hi",
        "**Next steps:** none",
        "https://example.com: down",
        "One more thing: I forgot",
        "timeout: 30",
    ],
)
def test_fields_are_not_speakers(read, row):
    source = read(f"Dana: Hello.\nOmar: Hi.\n{row}\n")

    assert said(source)[-1] == (3, "", row)


def test_in_a_note_only_people_speak(read):
    rows = [
        "Attendees: Dana Reyes, Omar",
        "",
        "We met.",
        "",
        "Hosting: too slow",
        "- Omar: will call",
        "- Tea",
    ]

    source = read("\n".join(rows))

    assert source.kind == "note"
    assert [line.speaker for line in source.lines] == ["", "", "", "Omar", ""]


@pytest.mark.parametrize("header", ["{}  0:0{}", "{} (00:0{}):", "[{}] 10:00:0{}", "**{}** 0:0{}", "{}:"])
def test_a_name_above_a_turn_covers_it(read, header):
    text = f"{header.format('Dana', 1)}\nI will send\nthe plan.\n\n{header.format('Omar', 9)}\nGood.\n"

    assert said(read(text)) == [(2, "Dana", "I will send"), (3, "Dana", "the plan."), (6, "Omar", "Good.")]


@pytest.mark.parametrize(
    "text", ["Gym 7:30\nlegs\n\nLunch 12:30\nwith Omar\n", "Groceries:\n- milk\n\nHardware:\nnails\n"]
)
def test_a_diary_or_a_list_is_no_transcript(read, text):
    assert [line.text for line in read(text).lines] == [row for row in text.split("\n") if row]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\nDate: '[[2027-01-04]]'\n---\nHi"),
        ("a.md", "---\ndate: 2027-01-04T23:30:00-08:00\ncreated: 2026-01-01\n---\nHi"),
        ("a.md", "# Sync\n\n**Date:** Monday, January 4, 2027\n"),
        ("a.md", "# Weekly sync, 4 Jan\n"),
        ("a.md", "# Release review 2027-01-04\n"),
        ("a.txt", "Budget\nMon 04.01.2027, 3:00 PM\nDana: Hi"),
        ("2027-01-04.md", "Date: 01/04/2027"),
        ("2027-01-04.md", "# Plan\n\n## 2027-03-01\nLaunch\n## 2027-04-01\nParty"),
        ("2027-01-04.md", "# Launch plan for 1 March 2027\nText"),
        ("GMT20270104-103000_Recording.transcript.txt", "Hi"),
        ("sync_2027_01_04.txt", "Hi"),
        ("sync-4-jan-2027.txt", "Hi"),
        ("Talk to Omar 2027-01-04.txt", "Hi"),
        ("Sync 4 Jan 2027.txt", "Hi"),
        ("2027-01-04 15.00.00 Sync/transcript.txt", "Hi"),
        ("2027/01/04/sync.txt", "Hi"),
    ],
)
def test_the_day_of_the_meeting_is_found(read, name, text):
    source = read(text, name)

    assert (source.date, source.dated, source.warnings) == (HELD, True, ())


@pytest.mark.parametrize(
    "text",
    [
        "Dana: I'll send it on 8 January 2027.",
        "# Budget due 2027-01-08",
        "Send the budget by 2027-01-08",
        "# Sync\nDue date: 2027-01-08\nNext meeting: 2027-01-11",
        "# Sync\n- 2027-01-08",
        "# Sync\nThe review is on 8 January 2027",
    ],
)
def test_a_deadline_is_not_the_day_of_the_meeting(read, text):
    source = read(text)

    assert (source.date, source.dated) == (SAVED.date(), False)


def test_a_date_with_two_readings_is_not_guessed(read):
    source = read("Date: 01/02/2027\nDana: Hi")

    assert not source.dated
    assert "2 January or 1 February" in source.warnings[0]


@pytest.mark.parametrize(
    ("first", "second"), [("## 2027-01-04", "## 13 Jan: retro"), ("04/01/2027", "13/01/2027")]
)
def test_dated_headings_date_their_entries(read, first, second):
    source = read(f"# Log\n{first}\nOne\n### Tasks\nTwo\n{second}\nThree")

    assert [source.date_of(line).day for line in source.lines[1:]] == [4, 4, 4, 4, 13, 13]
    assert source.date == dt.date(2027, 1, 13)


@pytest.mark.parametrize(
    "text",
    [
        "00:05:00\n\nDana Reyes: I'll send it.\nOmar: Thanks.",
        "Dana Reyes\n00:05:00\nI'll send it.\n\nOmar\n00:05:09\nThanks.",
        "0:5:0.0 --> 0:5:2.5\nDana Reyes\nI'll send it.\n\n0:5:3.0 --> 0:5:4.5\nOmar\nThanks.",
        "00:05:00 From Dana Reyes  to  Omar(Direct Message):\nI'll send it.\n00:05:09 From Omar : Thanks.",
    ],
)
def test_transcripts_pasted_from_meet_teams_and_zoom(read, text):
    lines = read(text).lines

    assert [(line.speaker, line.text) for line in lines] == [
        ("Dana Reyes", "I'll send it."),
        ("Omar", "Thanks."),
    ]
    assert lines[0].place == "00:05:00"


@pytest.mark.parametrize(("old", "new"), [(" ", "\xa0"), (" ", "  "), ("\n", "\n\u200e"), ("\n", "\n\ufeff")])
def test_odd_spaces_and_unseen_marks_change_nothing(read, old, new):
    text = "Omar: Who goes?\nDana Reyes: I will go next Friday."

    assert said(read(text.replace(old, new))) == said(read(text))


def test_a_word_above_a_time_is_no_speaker(read):
    assert {line.speaker for line in read("0:01\nso we begin\n0:04\nOkay\n0:07\nand go on").lines} == {""}


def test_scrolling_captions_say_each_word_once(read):
    cues = ["I<00:00:00.500><c> will</c>", "I will", "I will\nsend<00:00:02.500><c> it</c>"]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))

    assert [line.text for line in read(text).lines] == ["I will send it"]


def test_generated_notes_are_marked(read):
    assert read("---\ngenerated_by: nightlanes\n---\nHi").generated
    assert not read("generated_by: nightlanes").generated


def test_secrets_are_masked_in_text_and_title(read):
    secret = "hunter2" + "!x"

    source = read(f"---\ntitle: the password is {secret}\n---\nWifi Password: {secret}\nDana: Bye")

    assert secret not in repr(source)
    assert source.lines[-1].number == 5


def test_colour_codes_and_decomposed_accents_do_not_hide_a_speaker(read):
    assert said(read("\x1b[32mZoe\u0308: Ma\u0308rz\x1b[0m")) == [(1, "Zoë", "März")]


def test_text_with_an_unknown_suffix_is_read(read):
    assert said(read("Hello", "notes.log")) == [(1, "", "Hello")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.write_bytes(bytes(range(256))), "binary"),
        (lambda path: path.write_bytes(b"a\n" * 500_001), "500,000 lines"),
        (lambda path: (path.touch(), os.truncate(path, 10**9)), "20 MB"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, make, cause):
    make(tmp_path / "a.txt")

    with pytest.raises(UnreadableSource, match=cause):
        read_source(tmp_path / "a.txt")


PIECES = [
    *"\n\n\r :*#-[]()é\u2028",
    "Dana",
    "I go",
    "0:04",
    "2027-01-04",
    "1/2/2027",
    "Date: ",
    "4 Jan",
    "```",
]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_each_line_is_the_row_of_its_number(read, text):
    rows = re.split(r"\r\n|\r|\n", f"Start\n{text}")

    for line in read(f"Start\n{text}").lines:
        assert line.text.strip()
        assert (line.label.rpartition("\n")[2] + line.text).split() == rows[line.number - 1].split()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Offsite on 12 February\nHi"),
        ("a.md", "# Wedding on 20 September\nHi"),
        ("a.md", "# Board meeting on 3 March 2027\nHi"),
        ("Planning the 14 March launch.md", "Hi"),
        ("Notes on the 4 January outage.md", "Hi"),
        ("Invoice 20260311 dispute.md", "Hi"),
        ("a.sync-conflict-20270110-101010-ABCDEFG.md", "Hi"),
        ("a (conflicted copy 2027-01-10).md", "Hi"),
    ],
)
def test_the_date_of_something_else_is_not_the_notes(read, name, text):
    assert not read(text, name).dated


@pytest.mark.parametrize(
    "head",
    [
        "---\ndate: 2027-01-05T02:00:00Z\n---",
        "---\ndate: 2027-01-04T00:00:00.000Z\n---",
        "+++\ndate = 2027-01-05T02:00:00Z\n+++",
        "Date: 2027-01-05 02:00 UTC",
    ],
)
def test_a_time_in_utc_is_local(read, in_california, head):
    assert read(f"{head}\nHi").date == HELD


def test_toml_properties(read):
    source = read('+++\ntitle = "Sync"\ndate = 2027-01-04\n+++\nDana: Hi')

    assert (source.title, source.date, said(source)) == ("Sync", HELD, [(5, "Dana", "Hi")])


def test_an_undated_entry_is_not_of_the_day_above(read):
    source = read("## 2026-03-02\nOne\n## 2026-03-09\nTwo\n## Later\nThree")

    assert [str(source.date_of(line)) for line in source.lines[3:]] == [
        "2026-03-09",
        *[str(SAVED.date())] * 2,
    ]
