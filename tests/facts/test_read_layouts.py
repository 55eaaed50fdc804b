"""Each app's way to write a turn, with the names that people give themselves there."""

import datetime as dt
import json
import os

import pytest

from facts.readers import read_source

SAVED = dt.datetime(2027, 1, 20, 12)
SPEECH = ["Where are we with the budget?", "I will send it by Friday.", "Good, see you at 10:30", "Bye."]
# As shown, and as read.
NAMES = {
    "Dana Reyes (she/her)": "Dana Reyes",
    "Dana Reyes, she/her": "Dana Reyes",
    "dana reyes": "dana reyes",
    "Dana's iPhone": "Dana's iPhone",
    "Jan van den Berg": "Jan van den Berg",
    "Ahmed el Masri": "Ahmed el Masri",
    "Dana Key": "Dana Key",
    "Reyes, Dana (FIN-EU2)": "Reyes, Dana",
    "Reyes, Dana [US] (ES)": "Reyes, Dana",
    "Dana Reyes (External) (Guest)": "Dana Reyes",
    "Dana Reyes / Acme": "Dana Reyes",
    "Dana | R&D 2": "Dana",
    "Dana 🌻": "Dana",
    "~ Petra": "Petra",
    "+1 (415) 555-0100": "+1 (415) 555-0100",
    "will from the shop": "will from the shop",
    "田中 太郎": "田中 太郎",
}
CUE = "00:00:{s}.000 --> 00:00:{s}.900"
LAYOUTS = {
    "zoom.txt": "[{name}] 10:02:{s}\n{text}\n\n",
    "zoom.vtt": "{s}\n" + CUE + "\n{name}: {text}\n\n",
    "zoom-chat.txt": "10:02:{s} From {name} to Everyone:\n\t{text}\n",
    "zoom-new-chat.txt": "2027-01-04 10:02:{s} From {name} to Omar Haddad (direct message):\n\t{text}\n\n",
    "teams.txt": "{name}   0:{s}\n{text}\n",
    "teams.vtt": CUE + "\n<v {name}>{text}</v>\n\n",
    "teams-old.txt": "0:0:{s}.0 --> 0:0:{s}.9\n{name}\n{text}\n",
    "teams-copied.txt": "{name}\n0:{s}\n{text}\n\n",
    "teams-chat.txt": "[10:{s} AM] {name}\n{text}\n\n",
    "otter-from-a-pdf.txt": "{name} 0:{s}\n{text}\n",
    "meet.srt": "{s}\n" + CUE + "\n({name})\n{text}\n\n",
    "meet.sbv": "0:00:{s}.000,0:00:{s}.900\n{name}: {text}\n\n",
    "meet.md": "### 00:01:{s}\n\n**{name}:** {text}\n\n",
    "webex.vtt": '{s} "{name}" (100200)\n' + CUE + "\n{text}\n\n",
    "webex-chat.txt": "January 4, 2027    10:{s} AM    from {name} to everyone:    {text}\n",
    "fathom.txt": "0:{s} - {name}\n  {text}\n\n",
    "fathom.md": "[@0:{s}](https://example.com/?t={s}) - **{name}**\n{text}\n\n",
    "granola.md": "### {name} (2027-01-04T12:00:{s}.000Z)\n\n{text}\n\n",
    "rev.txt": "{name} (00:{s}):\n{text}\n\n",
    "slack-copied.txt": "{name}  [10:{s} AM]\n{text}\n",
    "whatsapp-iphone.txt": "[04/01/2027, 1:15:{s} p.m.] {name}: {text}\n",
    "whatsapp-android.txt": "1/4/27, 1:{s}\u202fPM - {name}: {text}\n",
    "whatsapp-tabs.txt": "[04/01/2027\t13:15:{s}] {name}: {text}\n",
    "whatsapp-web.txt": "[13:{s}, 04/01/2027] {name}: {text}\n",
    "whatsapp-finnish.txt": "4.1.2027 klo 13.{s} - {name}: {text}\n",
    "timed.txt": "[00:00:{s}] {name}: {text}\n",
    "plain.txt": "{name}: {text}\n",
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="chat.txt", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text))
        os.utime(path, (SAVED.timestamp(), SAVED.timestamp()))
        return read_source(path, **options)

    return read


def said(source):
    return [(line.speaker, line.text.strip()) for line in source.lines]


@pytest.mark.parametrize("file", LAYOUTS)
def test_any_display_name_starts_a_turn(read, file):
    for shown, name in NAMES.items():
        turns = zip(
            ["Omar Haddad", shown, "Omar Haddad", "Ines Falk", "Omar Haddad"], [*SPEECH, "Bye."], strict=True
        )
        text = "".join(
            LAYOUTS[file].format(name=who, text=text, s=10 * at + 10) for at, (who, text) in enumerate(turns)
        )

        source = read(text, file)

        assert said(source)[:4] == list(
            zip(["Omar Haddad", name, "Omar Haddad", "Ines Falk"], SPEECH, strict=True)
        )
        assert source.kind == "transcript"


@pytest.mark.parametrize(
    "row",
    [
        "<{}> {}",
        "10:02:03 <{}> {}",
        "[10:02] <@{}> {}",
        "10:02 < {}> {}",
        "2027-01-04T10:02:03  <{}> {}",
        "Jan 04 10:02:03 <{}>\t{}",
        "2027-01-04 10:02:03\t+{}\t{}",
        "2027-01-04 10:02:03 <@{}:example.org> {}",
    ],
)
def test_irc_nicks(read, row):
    turns = [
        ("dana_", "#topic release"),
        ("o|mar", "dana_: i can do that"),
        ("will", "#action o|mar to tag it"),
    ]

    assert said(read("\n".join(row.format(*turn) for turn in turns), "team.log")) == turns


def test_irc_notices_are_nobodys_and_days_change(read):
    source = read(
        "--- Log opened Mon Jan 04 09:00:00 2027\n23:58 <dana> hi\n23:59 -!- omar has joined\n"
        "--- Day changed Tue Jan 05 2027\n00:01  * omar will look\n"
    )

    assert [(line.speaker, line.date.day) for line in source.lines] == [
        ("", 4), ("dana", 4), ("", 4), ("", 5), ("omar", 5),
    ]  # fmt: skip


def test_a_message_covers_its_paragraphs_and_a_notice_is_nobodys(read):
    source = read("13/01/2027, 09:00 - Dana: List\n\nNote: milk\n# 2\n14/01/2027, 09:01 - Omar left\n")

    assert [line.speaker for line in source.lines] == ["Dana", "Dana", "Dana", ""]


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["14/12/2026", "02/01/2027"], ["2026-12-14", "2027-01-02"]),
        (["12/14/26", "1/2/27"], ["2026-12-14", "2027-01-02"]),
        (["04/01/2027", "04/01/2027"], ["2027-01-04", "2027-01-04"]),
        (["03/11/2026", "04/11/2026"], ["2026-11-03", "2026-11-04"]),
        (["02.11.26", "02.12.26"], ["2026-11-02", "2026-12-02"]),
        (["2026/11/02", "2026/12/02"], ["2026-11-02", "2026-12-02"]),
    ],
)
def test_each_message_has_its_day(read, written, days):
    source = read("".join(f"[{day}, 09:00:00] Dana: Hello\n" for day in written))

    assert [str(source.date_of(line)) for line in source.lines] == days


def test_a_chat_whose_day_has_two_readings_is_not_guessed(read):
    source = read("[03/04/2026, 09:00:00] Dana: Hello\n")

    assert not source.dated
    assert "03/04/2026" in source.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "10:00 - Welcome\nI open.\n10:15 - Budget Review\nFigures.\n",
        "0:00 - Intro\nWhy it matters.\n4:10 - Setup\nThe tools.\n",
        "## Standup 2027-01-04 09:30\nI was late.\n## Standup 2027-01-05 09:30\nFine.\n",
        "<b>Bold</b> text\n<i>More</i> text\n",
        "server name: alpha\nmax size: 3\n",
        "# Sync\n\nWe met.\n\nShe wrote:\n\n10:02 <dana> hi\n\nThat was all.\n",
    ],
)
def test_rows_that_only_look_like_turns(read, text):
    assert {speaker for speaker, _ in said(read(text))} == {""}


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Omar: Who?\nDana Key: Sure.\ndana reyes: Fine.\n", ["Omar", "Dana Key", "dana reyes"]),
        ("[Omar] 10:02:01\nWho?\n[Room 2: Dana] 10:02:15\nSure.\n", ["Omar", "Room 2: Dana"]),
        (
            "".join(f"13/01/27, 09:01 - {who}: ok\n" for who in ("mum", "🌸", "The Vet")),
            ["mum", "🌸", "The Vet"],
        ),
    ],
)
def test_a_few_turns_show_the_layout(read, text, speakers):
    assert [speaker for speaker, _ in said(read(text))] == speakers


def test_me_and_you_are_the_user(read):
    text = "Me: Fine.\nThem: I agree.\nYou: Good.\n"

    assert [speaker for speaker, _ in said(read(text, me="Robin"))] == ["Robin", "Them", "Robin"]
    assert [speaker for speaker, _ in said(read(text))] == ["Me", "Them", "You"]


def test_zoom_does_not_give_an_unnamed_cue_to_the_last_speaker(read):
    cues = ["Dana: One.", "Dana: Two.", "Omar: Three.", "Four."]
    text = "".join(f"{CUE.format(s=10 + at)}\n{cue}\n\n" for at, cue in enumerate(cues))

    assert said(read(text, "a.vtt"))[-1] == ("", "Four.")


def test_highlighted_words_are_said_once(read):
    cues = ["<u>I</u> agree.", "I agree.", "I <u>agree.</u>"]
    text = "".join(f"{CUE.format(s=10 + at)}\n{cue}\n\n" for at, cue in enumerate(cues))

    assert said(read(text, "a.vtt")) == [("", "I agree.")]


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("a.json", {"text": "so " * 20_000, "segments": [{"id": 0, "start": 61, "end": 62, "text": " Hi."}]}),
        ("a.json", {"transcription": [{"offsets": {"from": 61_000, "to": 62_000}, "text": " Hi."}]}),
        ("a.json", [{"start": 61.5, "end": 62, "text": "Hi."}]),
        ("a.tsv", "start\tend\ttext\n61000\t62000\tHi.\n"),
        ("a.tsv", "Text\tStart\tEnd\nHi.\t61000.0\tN/A\n"),
        ("a.json", {"segments": [{"start": 0, "text": None}, {"start": 61, "end": "N/A", "text": "Hi."}]}),
    ],
    ids=["whisper", "whisper.cpp", "list", "tsv", "edited tsv", "edited json"],
)
def test_what_whisper_writes(read, name, export):
    assert [(line.place, line.text) for line in read(export, name).lines] == [("00:01:01", "Hi.")]


def test_other_json_is_text(read):
    assert said(read({"name": "app"}, "package.json")) == [("", '{"name": "app"}')]


def test_a_day_of_a_slack_channel(read):
    read([{"id": "U1", "profile": {"real_name": "Dana Reyes"}}, {"id": "U2", "name": "omar"}], "users.json")
    sent = f"{dt.datetime(2027, 1, 4, 23, 30).timestamp():.6f}"
    messages = [
        {"user": "U2", "subtype": "channel_join", "text": "<@U2> has joined", "ts": sent},
        {"user": "U1", "text": "<@U2> see <https://example.com|R&amp;D>\nin <#C1|ops>", "ts": sent},
    ]

    source = read(messages, "general/2027-01-05.json")

    assert said(source) == [("Dana Reyes", "@omar see R&D (https://example.com)"), ("Dana Reyes", "in #ops")]
    assert (source.title, source.date) == ("#general", dt.date(2027, 1, 4))
