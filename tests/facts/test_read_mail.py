import datetime as dt
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facts.readers import read_source
from facts.readers.mail import headers_at
from facts.source import UnreadableSource

SAMPLES = Path(__file__).parents[3] / "shared/data/formats/email"
OLDER = (
    "From: Omar Haddad <omar@example.com>\nSent: Friday, January 1, 2027 9:00 AM\nTo: Dana\n\nI'll book it."
)


def mail(body, **changes):
    headers = {
        "From": '"Reyes, Dana" <dana@example.com>',
        "To": "=?utf-8?q?Zo=C3=AB?= <zoe@example.com>",
        "Subject": "Budget",
        "Date": "Mon, 4 Jan 2027 23:30:00 -0800",
    } | {name.replace("_", "-"): value for name, value in changes.items()}
    return "".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{body}\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.eml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_source(tmp_path / name)

    return read


def texts(source):
    return [line.text for line in source.lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_mail_has_speaker_addressee_and_the_senders_day(read, encoding):
    wrapped = "I’ll send the revised budget for the café and the new shop over to\nOmar by Friday."

    source = read(mail(wrapped).replace("\n", "\r\n"), encoding=encoding)

    (line,) = source.lines
    assert (line.speaker, line.addressee, line.text) == ("Dana Reyes", "Zoë", wrapped.replace("\n", " "))
    assert (source.kind, source.title, line.date) == ("mail", "Budget", dt.date(2027, 1, 4))


@pytest.mark.parametrize(
    ("stated", "used"), [("iso-8859-1", "utf-8"), ("utf-8", "cp1252"), ("nonsense", "utf-8")]
)
def test_a_wrongly_stated_charset_does_no_harm(read, stated, used):
    text = mail("I’ll call José.", Content_Type=f"text/plain; charset={stated}")

    assert texts(read(text, encoding=used)) == ["I’ll call José."]


def test_several_recipients_are_no_addressee(read):
    assert read(mail("Hi", To="a@example.com, b@example.com")).lines[0].addressee == ""


@pytest.mark.parametrize(
    "rest",
    [
        "On Fri, 1 Jan 2027, Omar wrote:\n> I'll book it.",
        "On Fri, 1 Jan 2027 at 09:00, Omar Haddad <\nomar@example.com> wrote:\n\nI'll book it.",
        "Am 01.01.2027 um 09:00 schrieb Omar:\n> I'll book it.",
        f"-----Original Message-----\n{OLDER}",
        f"{'_' * 32}\n{OLDER}",
        OLDER,
        "-- \nDana, who will always call back",
        "Best regards,\nDana Reyes\nHead of Sales\n+1 555 0100",
        "Sent from my iPhone",
        OLDER.replace("\n", "\n\n"),
        OLDER.replace(" <omar", "\n<omar"),
        "-----Ursprüngliche Nachricht-----\nVon: Omar\nGesendet: Montag\nBetreff: x\n\nI'll book it.",
        "De: Omar\nEnviado el: lunes\nPara: Dana\nAsunto: x\n\nI'll book it.",
        "差出人: Omar\n送信日時: 2027年1月1日\n件名: x\n\nI'll book it.",
        "2027年1月1日(金) 9:00 Omar <omar@example.com>:\n\n> I'll book it.",
        "Omar Haddad wrote:\n> I'll book it.",
        "---- On Fri, 01 Jan 2027 09:00:00 +0100 Omar <omar@example.com> wrote ----\n\nI'll book it.",
        "Regards,\nDana\n\nIf you are not the intended\nrecipient, please notify the sender.",
    ],
)
def test_quoted_replies_and_signatures_are_left_out(read, rest):
    assert texts(read(mail(f"Agreed.\n\n{rest}", Subject="Re: Room"))) == ["Agreed."]


@pytest.mark.parametrize("last", ["Will do Friday.", "- Send budget", "P.S. Call Omar"])
def test_a_task_after_thanks_is_no_signature(read, last):
    assert texts(read(mail(f"Hi,\n\nThanks!\n\n{last}")))[-1] == last


@pytest.mark.parametrize(
    "before",
    [
        "On 5 January, the auditor wrote to us about this:",
        "One thing.\n\n--",
        "Sent from my iPhone",
        "From: Berlin\nTo: Paris\nDate: 4 May",
    ],
)
def test_what_only_looks_like_the_end_of_a_mail_is_not(read, before):
    assert texts(read(mail(f"{before}\n\nI'll send the ledger.")))[-1] == "I'll send the ledger."


def multipart(kind, *parts, **changes):
    body = "".join(f"--b\nContent-Type: {part}\n" for part in parts) + "--b--"
    return mail(body, Content_Type=f"multipart/{kind}; boundary=b", **changes)


@pytest.mark.parametrize(
    "text",
    [
        multipart("alternative", "text/plain\n\n", "text/html\n\n<p>One.<p>Two."),
        multipart("alternative", "text/plain\n\nOne.\nTwo.", "text/html\n\n<p>One.<p>Two."),
        multipart("mixed", "text/plain\n\nOne.", "image/png\n\nx", "text/plain\n\nTwo."),
        mail("One.\nTwo.", Content_Type="multipart/mixed; boundary=lost"),
        mail("<div style='display: none'>Preview</div><p>One.<p>Two.", Content_Type="text/html"),
    ],
)
def test_the_whole_text_is_found_once_however_it_is_packed(read, text):
    assert texts(read(text)) == ["One.", "Two."]


@pytest.mark.parametrize(
    "text",
    [
        mail(f"FYI\n\n{OLDER}", Subject="[EXT] WG: Room"),
        mail(
            "FYI\n\nFrom: Haddad, Omar [mailto:o@example.com]\nSent: 1 January 2027\nTo: a@example.com,\n"
            "b@example.com\nImportance: High\n\nI'll book it.",
            Subject="FW: Room",
        ),
        mail(
            "FYI<blockquote type=cite>Begin forwarded message:<br>From: Haddad, Omar<br>Subject: Room<br>"
            "Date: 1 January 2027<br><p>I'll book it.",
            Subject="Fwd: Room",
            Content_Type="text/html",
        ),
        multipart(
            "mixed",
            "text/plain\n\nFYI",
            "message/rfc822\n\n"
            + mail("I'll book it.", From="Omar Haddad <o@example.com>", Date="1 Jan 2027 09:00"),
            Subject="Fwd: Room",
        ),
    ],
)
def test_each_way_of_forwarding_keeps_the_author(read, text):
    said = [(line.speaker, line.date.day, line.text) for line in read(text).lines]

    assert said == [("Dana Reyes", 4, "FYI"), ("Omar Haddad", 1, "I'll book it.")]


def test_headers_as_outlook_writes_them(read):
    changes = {"From": "Reyes, Dana <d@example.com>", "To": "A <a@example.com>; B <b@example.com>"}

    source = read(mail("Hi", Subject="Grüße", **changes), encoding="cp1252")

    assert (source.title, source.lines[0].speaker, source.lines[0].addressee) == ("Grüße", "Dana Reyes", "")


def test_answers_between_quotes_are_kept(read):
    body = "On 1 Jan 2027, Omar wrote:\n> Budget?\nI'll send it.\n> Room?\nBooked."

    assert texts(read(mail(body))) == ["I'll send it.", "Booked."]


def test_html_mail_leaves_out_its_quote(read):
    body = "<div>Agreed.</div><div>On 1 Jan 2027, Omar wrote:</div><blockquote type=cite>I'll go</blockquote>"

    assert texts(read(mail(body, Content_Type="text/html"))) == ["Agreed."]


def test_forwarded_text_is_its_authors(read):
    source = read(mail(f"FYI\n\n---------- Forwarded message ---------\n{OLDER}", Subject="Fwd: Room"))

    assert [(line.speaker, line.date.day, line.text) for line in source.lines] == [
        ("Dana Reyes", 4, "FYI"),
        ("Omar Haddad", 1, "I'll book it."),
    ]


def test_a_mailbox_dates_each_message_and_finds_its_headers(read):
    messages = [
        mail("One.\n\nFrom now on,\nNB: two.", Message_ID="<1@example.com>"),
        mail("x", Content_Type="multipart/encrypted"),
        mail("Three.", From="omar@example.com", Date="5 Jan 2027 09:00 +0000", References="<1@example.com>"),
    ]

    source = read("".join(f"From - Mon Jan  4 09:00:00 2027\n{text}\n" for text in messages), "a.mbox")

    assert [(line.speaker, line.date.day) for line in source.lines] == [("Dana Reyes", 4)] * 3 + [("Omar", 5)]
    assert source.warnings == ("message 2 is encrypted. Save a decrypted copy.",)
    assert (
        headers_at(source.path, 2)["Message-ID"]
        == headers_at(source.path, 4)["References"]
        == "<1@example.com>"
    )
    with pytest.raises(UnreadableSource, match="no line 5"):
        headers_at(source.path, 5)


@pytest.mark.skipif(not SAMPLES.exists(), reason="the public samples are not here")
@pytest.mark.parametrize("name", ["apple_mail", "gmail", "iphone", "thunderbird"])
def test_public_samples_give_only_the_reply(name):
    assert texts(read_source(SAMPLES / f"{name}.eml")) == ["Hello"]


PIECES = [*"\n\n >_é", "On 1 Jan, Omar wrote:", "From: a\n", "To: <\n", "Date: 9\n", "Thanks,", "--", "so on"]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_body_gives_numbered_lines_with_text(read, body):
    path = read(mail(body, Subject="Fwd: x", Content_Type="text/plain; format=flowed")).path
    lines = read_source(path, with_quoted=True).lines

    assert [line.number for line in lines if line.text.strip()] == list(range(1, len(lines) + 1))


@pytest.mark.parametrize("separator", ["From ", "From - Mon Jan  4 09:00:00 2027\n>From - Mon Jan  4 2027"])
def test_a_mailbox_of_thunderbird(read, separator):
    deleted = "X-Mozilla-Status: 0009\n" + mail("Gone.")
    text = "".join(f"{separator}\n{each}\n" for each in (mail("One."), deleted, mail("Two.")))

    assert texts(read(text, "Inbox")) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("subject", "separator"),
    [("EXT: Fwd: Room", ""), ("For you", ""), ("Re: Room", "---------- Forwarded message ---------\n")],
)
def test_a_forwarded_mail_is_kept_whatever_the_subject(read, subject, separator):
    source = read(mail(f"FYI\n\n-- \nDana\n\n{separator}{OLDER}", Subject=subject))

    assert [(line.speaker, line.text) for line in source.lines] == [
        ("Dana Reyes", "FYI"),
        ("Omar Haddad", "I'll book it."),
    ]


def test_all_of_a_forwarded_thread_is_kept(read):
    body = (
        f"FYI\n\n{OLDER}\n\nOn Thu, 31 Dec 2026 at 09:00, Ines Falk <i@example.com> wrote:\n> Who books it?"
    )

    assert [(line.speaker, line.date.day) for line in read(mail(body, Subject="Fwd: x")).lines] == [
        ("Dana Reyes", 4),
        ("Ines Falk", 31),
        ("Omar Haddad", 1),
    ]


def test_a_reply_with_a_new_subject_forwards_nothing(read):
    assert texts(read(mail(f"Agreed.\n\n{OLDER}", To="Omar Haddad <omar@example.com>"))) == ["Agreed."]


@pytest.mark.parametrize("tag", ["\n[DR] ", " [Dana] ", "\nDR: ", "\nDana> "])
def test_answers_written_into_outlooks_quote_are_their_authors(read, tag):
    source = read(mail(f"Hi.\n\n{OLDER} And the food?{tag}I'll order it.\nBye.", Subject="RE: Room"))

    assert [(line.speaker, line.text) for line in source.lines][1:] == [("Dana Reyes", "I'll order it.")]


def test_answers_that_nothing_marks_are_kept_as_nobodys(read):
    source = read(mail(f"My answers below.\n\n{OLDER}\nFine, by Friday.", Subject="RE: Room"))

    assert (source.lines[-1].speaker, source.lines[-1].text) == ("", "Fine, by Friday.")


@pytest.mark.parametrize("rest", ["Budget Friday", "Dana\n\nBudget Friday"])
def test_a_short_line_after_thanks_is_kept(read, rest):
    assert texts(read(mail(f"Hi.\n\nThanks,\n{rest}")))[-1] == "Budget Friday"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (f"Yes.\n\n{OLDER}", "plain"),
        (
            "Yes.\n\nOn Fri, 1 Jan 2027 at 9:00 AM Omar Haddad <o@example.com> wrote:\n"
            "> I'll book it.\n>> Old.",
            "plain",
        ),
        ("Am 01.01.2027 um 09:00 schrieb Omar Haddad:\n> I'll book it.\n\nYes.", "plain"),
        ("<p>Yes.<blockquote type=cite>On 1 Jan 2027, at 09:00, Omar Haddad wrote:<p>I'll book it.", "html"),
    ],
)
def test_what_is_answered_can_stand_before_the_answer(read, body, kind):
    alone = read(mail(body, Subject="Re: Room", Content_Type=f"text/{kind}"))

    quoted, answer = read_source(alone.path, with_quoted=True).lines

    assert (quoted.quoted, quoted.speaker, quoted.date.day, quoted.text) == (
        True,
        "Omar Haddad",
        1,
        "I'll book it.",
    )
    assert alone.lines == (answer,)


def test_a_date_in_utc_is_local(read, in_california):
    assert read(mail("Hi", Date="Tue, 5 Jan 2027 02:00:00 +0000")).date == dt.date(2027, 1, 4)


@pytest.mark.parametrize(
    ("charset", "text"),
    [("iso-8859-1", "Ask Muñoz, it’s à la carte"), ("iso-8859-2", "Wyślę"), ("iso-2022-jp", "金曜日")],
)
def test_a_stated_charset_decides(read, charset, text):
    encoding = charset.replace("iso-8859-1", "cp1252")

    assert texts(
        read(mail(text, To="z@example.com", Content_Type=f"text/plain; charset={charset}"), encoding=encoding)
    ) == [text]


def test_a_long_rule_takes_no_time(read):
    start = time.process_time()

    read(mail("-" * 200_000 + "x"))

    assert time.process_time() - start < 1
