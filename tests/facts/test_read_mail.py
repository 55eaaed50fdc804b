import datetime as dt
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
    ],
)
def test_quoted_replies_and_signatures_are_left_out(read, rest):
    assert texts(read(mail(f"Agreed.\n\n{rest}"))) == ["Agreed."]


@pytest.mark.parametrize("last", ["Will do Friday.", "- Send budget", "P.S. Call Omar"])
def test_a_task_after_thanks_is_no_signature(read, last):
    assert texts(read(mail(f"Hi,\n\nThanks!\n\n{last}")))[-1] == last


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
        mail("One.\n\nFrom now on, two.", Message_ID="<1@example.com>"),
        mail("x", Content_Type="multipart/encrypted"),
        mail("Three.", From="omar@example.com", Date="5 Jan 2027 09:00 +0000", References="<1@example.com>"),
    ]

    source = read("".join(f"From - Mon Jan  4 09:00:00 2027\n{text}\n" for text in messages), "a.mbox")

    assert [(line.speaker, line.date.day) for line in source.lines] == [("Dana Reyes", 4)] * 2 + [("Omar", 5)]
    assert source.warnings == ("message 2 is encrypted. Save a decrypted copy.",)
    assert (
        headers_at(source.path, 2)["Message-ID"]
        == headers_at(source.path, 3)["References"]
        == "<1@example.com>"
    )
    with pytest.raises(UnreadableSource, match="no line 4"):
        headers_at(source.path, 4)


@pytest.mark.skipif(not SAMPLES.exists(), reason="the public samples are not here")
@pytest.mark.parametrize("name", ["apple_mail", "gmail", "iphone", "thunderbird"])
def test_public_samples_give_only_the_reply(name):
    assert texts(read_source(SAMPLES / f"{name}.eml")) == ["Hello"]


PIECES = [*"\n\n >_é", "On 1 Jan, Omar wrote:", "From: a\n", "To: <\n", "Date: 9\n", "Thanks,", "--", "so on"]


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_body_gives_numbered_lines_with_text(read, body):
    lines = read(mail(body, Subject="Fwd: x", Content_Type="text/plain; format=flowed")).lines

    assert [line.number for line in lines if line.text.strip()] == list(range(1, len(lines) + 1))
