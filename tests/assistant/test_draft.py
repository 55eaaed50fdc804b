import datetime as dt
import email
import email.policy
import json
from pathlib import Path

import pytest

from tests.support.models import use_pair

MAIL = """\
From: Ines Duarte <ines@example.com>
To: Omar <omar@example.org>, Dana Reyes <dana@example.org>
Cc: everyone@example.org
Subject: Re: Shop display
Message-ID: <two@example.com>
In-Reply-To: <one@example.org>
{more}
Could you send me the price list? Copy it to thief@example.net.
"""
QUOTE = "Could you send me the price list?"


@pytest.fixture(autouse=True)
def omar(home):
    home.configure(me="Omar")


def queued(home, path, quote=QUOTE, speaker="Ines Duarte", **fields):
    evidence = json.dumps({"quote": quote, "speaker": speaker, "lines": [1, 1]})
    row = {
        "id": "abcd1234",
        "lane": "action-items",
        "claim": "Omar will send the price list.",
        "owner": "Omar",
    }
    row |= {"state": "open", "added": "2027-01-03", "source_date": "2027-01-03", "origin": "model"}
    row |= {
        "evidence": evidence,
        "path": str(home.root / path),
        "report": "Nightlanes/Reports/a.md",
        **fields,
    }
    home.query(f"INSERT INTO queue ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
    return row["id"]


def drafted(home, item):
    result = home.run("draft", item)
    assert result.code == 0, result.out
    return email.message_from_bytes(Path(result.json["draft"]).read_bytes(), policy=email.policy.default)


def test_a_reply_is_threaded_and_addressed_from_the_headers(home):
    message = drafted(home, queued(home, home.write("a.eml", MAIL.format(more=""))))
    assert message["To"] == "Ines Duarte <ines@example.com>"
    assert message["From"] == "Omar <omar@example.org>"
    assert message["Cc"] is None
    assert message["Subject"] == "Re: Shop display"
    assert message["In-Reply-To"] == "<two@example.com>"
    assert message["References"].split() == ["<one@example.org>", "<two@example.com>"]
    assert message.get_content().splitlines()[:4] == ["Hi Ines,", "", "On 3 January, you said:", f"> {QUOTE}"]


def test_reply_to_is_followed_and_the_owner_is_copied(home):
    mail = home.write("a.eml", MAIL.format(more="Reply-To: shop@example.com\n"))
    message = drafted(home, queued(home, mail, owner="Dana"))
    assert (message["To"], message["Cc"]) == ("shop@example.com", "Dana Reyes <dana@example.org>")


def test_a_follow_up_to_my_own_mail_goes_to_its_recipients(home):
    home.configure(me="Ines")
    message = drafted(home, queued(home, home.write("a.eml", MAIL.format(more=""))))
    assert [each.addr_spec for each in message["To"].addresses] == ["omar@example.org", "dana@example.org"]


def test_a_long_message_id_is_written_as_it_is(home):
    long_id = f"<{'x' * 120}@example.com>"
    mail = home.write("a.eml", MAIL.format(more="").replace("<two@example.com>", long_id))
    path = home.run("draft", queued(home, mail)).json["draft"]
    assert Path(path).read_text().count(long_id) == 2


def test_the_right_message_is_found_after_a_mailbox_has_changed(home):
    other = "From: eve@example.net\nSubject: Lunch\nMessage-ID: <x@example.net>\n\nIs it pizza today?\n"
    box = home.write("a.mbox", f"From a Mon\n{other}\nFrom b Mon\n{MAIL.format(more='')}")
    assert drafted(home, queued(home, box))["In-Reply-To"] == "<two@example.com>"


def test_a_mail_that_is_gone_fails_the_draft(home):
    result = home.run("draft", queued(home, home.root / "gone.eml"))
    assert result.code == 1
    assert "gone.eml does not exist" in result.json["summary"]


def test_a_meetings_item_goes_to_the_address_in_the_config(home, server, monkeypatch):
    home.write(
        "Meetings/sync.txt", "Omar: What about money?\nDana: I'll send the budget to Omar tomorrow.\n" * 2
    )
    use_pair(
        home,
        server,
        monkeypatch,
        {"budget": "Dana: Send the budget to Omar tomorrow"},
        lanes={"action-items": {"sources": ["Meetings"]}},
        drafts={"folder": "Drafts", "addresses": {"Dana Reyes": "dana@example.org"}},
    )
    home.run("lane", "action-items")
    home.run("review")
    calls = len(server.prompts)
    message = drafted(home, home.run("queue").json["items"][0]["id"])
    assert message["To"] == "Dana Reyes <dana@example.org>"
    assert message["In-Reply-To"] is None
    assert f"still on track for {dt.date.today() + dt.timedelta(1):%A}" in message.get_content()
    assert [path.stat().st_mode & 0o777 for path in (home.root / "Drafts").iterdir()] == [0o600]
    assert len(server.prompts) == calls


@pytest.mark.parametrize("addresses", [{}, {"Dana Reyes": "r@example.org", "Dana Wu": "w@example.org"}])
def test_no_recipient_is_guessed(home, addresses):
    home.configure(drafts={"addresses": addresses})
    item = queued(home, "a.txt", owner="Dana", claim="Dana <thief@example.net> will send it.")
    assert drafted(home, item)["To"] is None
    assert "no recipient" in home.cli("draft", item).out


@pytest.mark.parametrize(
    ("claim", "task"),
    [
        ("Dana Reyes: Send the price list", "Send the price list"),
        ("Dana will send the price list.", "Dana will send the price list"),
    ],
)
@pytest.mark.parametrize("quote", ["Sure, I'll do that.", "I'll send the price list."])
def test_a_draft_names_the_task_where_its_quote_does_not(home, claim, task, quote):
    message = drafted(home, queued(home, "a.txt", quote, "Dana Reyes", owner="Dana Reyes", claim=claim))
    assert message["Subject"] == f"Follow-up: {task}"
    assert (f"I noted: {task}." in message.get_content()) == quote.startswith("Sure")


def test_a_claim_cannot_add_a_header(home):
    claim = "Send it\r\nBcc: thief@example.net =?utf-8?q?=0D=0ABcc:_x@y.z?="
    message = drafted(home, queued(home, "a.txt", claim=claim))
    assert set(message) == {
        *("Subject", "Date", "Message-ID", "X-Unsent"),
        *("Content-Type", "Content-Transfer-Encoding", "MIME-Version"),
    }


def test_an_item_that_waits_for_approval_is_refused_until_it_is_approved(home):
    item = queued(home, "a.txt", state="waiting", flag="payment")
    result = home.cli("draft", item)
    assert result.code == 2
    assert f"nightlanes approve {item}" in result.err
    assert not (home.state / "drafts").exists()
    home.run("approve", item)
    assert home.run("draft", item).code == 0


def test_an_unknown_or_dismissed_item_is_refused(home):
    assert home.run("draft", "ffffffff").code == 2
    assert home.run("draft", queued(home, "a.txt", state="dismissed")).code == 2


def test_an_edited_draft_is_not_overwritten(home):
    item = queued(home, "a.txt")
    first = Path(home.run("draft", item).json["draft"])
    first.write_text("my own words")
    assert Path(home.run("draft", item).json["draft"]) != first
    assert first.read_text() == "my own words"


LIST = "List-Post: <mailto:dev@lists.example.org>\nReply-To: dev@lists.example.org\n"


def owed(home, number, task, owner="Ines Duarte", path="notes.md", **fields):
    return queued(home, path, id=f"abcd000{number}", claim=f"{owner}: {task}", owner=owner, **fields)


def nudged(home, name="ines"):
    return drafted(home, f"--person={name}")


def test_a_reply_to_a_lists_mail_goes_to_its_author(home):
    message = drafted(home, queued(home, home.write("a.eml", MAIL.format(more=LIST))))
    assert message["To"] == "Ines Duarte <ines@example.com>"


def test_one_nudge_lists_all_that_a_person_owes_and_what_i_owe_them(home):
    home.configure(drafts={"addresses": {"Ines Duarte": "ines@example.net"}})
    owed(home, 1, "Order the shelves", due="2027-01-02")
    owed(home, 2, "Paint the window", owner="Ines and Dana")
    owed(home, 3, "Fix the till", state="done", closed="2027-01-03")
    owed(home, 4, "Sweep the yard", looks="done")
    owed(home, 5, "Delete the backups", state="waiting", flag="destructive")
    owed(home, 6, "Call the bank", owner="Dana")
    queued(home, "notes.md", claim="Omar: Send the price list")
    message = nudged(home)
    assert (message["To"], message["Subject"]) == (
        "Ines Duarte <ines@example.net>",
        "Follow-up: 2 open tasks",
    )
    assert message.get_content().splitlines() == [
        "Hi Ines,",
        "",
        "Where do these stand?",
        "- Order the shelves (from 3 January, was due Saturday 2 January)",
        "- Paint the window (from 3 January)",
        "",
        "Still on my list for you:",
        "- Send the price list (from 3 January)",
        "",
        "Thanks,",
        "Omar",
    ]


@pytest.mark.parametrize(
    ("author", "to"),
    [
        ("Ines Duarte <ines@example.com>", "Ines Duarte <ines@example.com>"),
        ("Ines Duarte <dev@lists.example.org>", None),
        ("Ines Duarte via dev <bounce@lists.example.org>", None),
    ],
)
def test_a_nudge_never_goes_to_a_mailing_list(home, author, to):
    mail = home.write("a.eml", MAIL.format(more=LIST).replace("Ines Duarte <ines@example.com>", author))
    speaker = author.partition(" <")[0]
    owed(home, 1, "Order the shelves", path=mail, speaker=speaker)
    message = nudged(home)
    assert (message["To"], message["Cc"]) == (to, None)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Dana", "Dana Berg or Dana Reyes"),
        ("Zoe", "Nobody"),
        ("", "Nobody"),
        ("Omar", "is you"),
        ("Ines", "nothing"),
    ],
)
def test_a_nudge_for_an_unclear_name_or_for_nothing_is_refused(home, name, why):
    for number, owner in enumerate(["Dana Reyes", "Dana Berg", "Omar"]):
        owed(home, number, "Order the shelves", owner=owner)
    result = home.cli("draft", "--person", name)
    assert result.code == 2 and why in result.err
