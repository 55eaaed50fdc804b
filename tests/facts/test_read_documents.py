import datetime as dt
import zipfile
from pathlib import Path

import docx
import pypdf
import pytest
from docx.oxml import OxmlElement
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from facts.readers import read_source
from facts.source import UnreadableSource

SAMPLES = Path(__file__).parents[3] / "shared/data/formats/transcripts"


def said(path, text=None):
    if text is not None:
        path.write_text(text)
    return [(line.speaker, line.place, line.text) for line in read_source(path).lines]


def write_pdf(path, pages, password=None):
    writer = pypdf.PdfWriter()
    font = DictionaryObject({NameObject("/BaseFont"): NameObject("/Helvetica")})
    font[NameObject("/Subtype")] = NameObject("/Type1")
    for rows in pages:
        page = writer.add_blank_page(600, 800)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        stream = DecodedStreamObject()
        stream.set_data(
            f"BT /F 10 Tf 14 TL 50 750 Td {''.join(f'({row}) Tj T* ' for row in rows)}ET".encode()
        )
        page.replace_contents(stream.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(path)
    return path


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("name", ["zoom.VTT", "zoom.txt"])
def test_split_cues_are_joined(tmp_path, name, end):
    text = (
        "WEBVTT\n\n1\n00:12:31.000 --> 00:12:33.000\nDana Reyes: I'll send it to\n\n"
        "2\n00:12:33.200 --> 00:12:35.000\nDana Reyes: Omar by Friday.\n\nNOTE not said\n\n"
        "3\n01:00:00.000 --> 01:00:01.000 align:start\n<v Omar>R&amp;D <i>thanks</i> you</v>\n"
    )

    assert said(tmp_path / name, text.replace("\n", end)) == [
        ("Dana Reyes", "00:12:31", "I'll send it to Omar by Friday."),
        ("Omar", "01:00:00", "R&D thanks you"),
    ]


def test_whisper_subtitles_keep_their_speakers(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,000\n[SPEAKER_00]: How many?\n2\n00:00:02,000 --> 00:00:03,000\n12\n"

    assert said(tmp_path / "a.srt", text) == [("SPEAKER_00", "00:00:01", "How many?"), ("", "00:00:02", "12")]


@pytest.mark.skipif(not SAMPLES.exists(), reason="the public samples are not here")
@pytest.mark.parametrize(
    ("name", "lines", "speakers"),
    [
        ("teams.docx", 7, {"Jane Doe", "John Doe"}),
        ("teams.vtt", 10, {"Speaker A", "Speaker B", ""}),
        ("otter.txt", 3, {"Alice Chen", "Bob Ferreira"}),
        ("bracketed.txt", 3, {"Alice", "Bob"}),
        ("webvttpy_sample.vtt", 16, {""}),
        ("webvttpy_using_identifiers.vtt", 6, {""}),
        ("webvttpy_comments.vtt", 5, {""}),
        ("webvttpy_missing_caption_text.srt", 4, {""}),
    ],
)
def test_public_samples(name, lines, speakers):
    read = said(SAMPLES / name)

    assert (len(read), {speaker for speaker, _, _ in read}) == (lines, speakers)


def test_a_teams_transcript_in_word(tmp_path):
    document = docx.Document()
    for text in ("Sync-Meeting Recording", "January 4, 2027, 3:00PM", "Dana Reyes started transcription"):
        document.add_paragraph(text)
    document.add_paragraph("\nDana Reyes   0:03\nHello.\nI'll send it.")
    document.save(tmp_path / "a.docx")

    assert said(tmp_path / "a.docx")[2:] == [
        ("Dana Reyes", "0:03", text) for text in ("Hello.", "I'll send it.")
    ]
    assert read_source(tmp_path / "a.docx").date == dt.date(2027, 1, 4)


def test_word_headings_lists_tables_and_tracked_insertions(tmp_path):
    document = docx.Document()
    document.add_heading("Minutes")
    item = document.add_paragraph("Call ", style="List Bullet")
    insertion = OxmlElement("w:ins")
    insertion.append(item.add_run("Omar").element)
    item._p.append(insertion)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Dana", "Send\nit"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")

    assert [text for _, _, text in said(tmp_path / "a.docx")] == [
        "# Minutes",
        "- Call Omar",
        "| Dana | Send it |",
    ]


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 31_000_000)

    with pytest.raises(UnreadableSource, match="unpacks to more"):
        read_source(tmp_path / "a.docx")


@pytest.mark.parametrize("password", [None, ""])
def test_pdf_rows_are_joined_and_pages_cited(tmp_path, password):
    wrapped = ["After a long talk it was agreed that the revised budget goes to", "Omar by Friday."]
    path = write_pdf(tmp_path / "a.pdf", [["Minutes", *wrapped], [], ["- One", "- Two"]], password)

    assert [(place, text) for _, place, text in said(path)] == [
        ("page 1", "Minutes"),
        ("page 1", " ".join(wrapped)),
        ("page 3", "- One"),
        ("page 3", "- Two"),
    ]
    assert "1 of 3 pages" in read_source(path).warnings[0]


@pytest.mark.parametrize(
    ("pages", "password", "cause"),
    [([[]], None, "scan"), ([["a"]], "sesame", "encrypted"), ([["a" * 5_000_000]], None, "unpacks")],
    ids=["scan", "encrypted", "bomb"],
)
def test_a_pdf_that_cannot_be_read_says_why(tmp_path, pages, password, cause):
    with pytest.raises(UnreadableSource, match=cause):
        read_source(write_pdf(tmp_path / "a.pdf", pages, password))


def test_a_pdf_that_takes_too_long_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr("facts.readers.pdf.MAX_SECONDS", -1)

    with pytest.raises(UnreadableSource, match="takes more than"):
        read_source(write_pdf(tmp_path / "a.pdf", [["a"]]))


def test_a_web_page_gives_its_main_text(tmp_path):
    story = "We moved the build to one machine, and it now takes four minutes. " * 5
    page = f"<title>Builds</title><div class=menu><a href=/>Home</a></div><article><p>{story}</p></article>"

    assert said(tmp_path / "a.html", f"<html>{page}<footer>Legal</footer></html>") == [
        ("", "", story.strip())
    ]
    assert read_source(tmp_path / "a.html").title == "Builds"


def test_exported_minutes_lose_nothing(tmp_path):
    page = "<h1>Sync</h1><script>x</script><ul><li>\n<p>Call\n<b>Omar</b></ul>"
    page += "<table><tr><td>Dana<td><p>Send</table>"

    assert [text for _, _, text in said(tmp_path / "a.htm", page)] == [
        "# Sync",
        "- Call Omar",
        "| Dana | Send |",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.docx", "words", "damaged"),
        ("a.pdf", "words", "damaged"),
        ("a.vtt", "words", "no timed cues"),
        ("a.html", "<div>" * 5000 + "words", "nested"),
        ("a.html", "<script>draw()</script>", "no text"),
    ],
    ids=lambda value: value[:8],
)
def test_a_damaged_file_says_why(tmp_path, name, text, cause):
    with pytest.raises(UnreadableSource, match=cause):
        said(tmp_path / name, text)


PIECES = [
    *"\n\n -1",
    "\n00:01.000 --> 00:02.000\n",
    "<v Dana>",
    "<v  >",
    "</v>",
    "Omar: ",
    "so",
    "NOTE",
    "&#10;",
]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_cues_give_rising_lines_with_text(tmp_path, text):
    (tmp_path / "a.vtt").write_text(f"WEBVTT\n\n00:00.000 --> 00:01.000\n{text}")

    lines = read_source(tmp_path / "a.vtt").lines

    assert [line.number for line in lines] == sorted({line.number for line in lines})
    assert all(line.text.strip() and "\n" not in line.text for line in lines)
