"""An emptied folder, a lost database and a wrong clock are told, and no secret is."""

import shutil

import pytest

from tests.support.models import use_pair
from tests.support.mornings import fact

LANE = "lane action-items"
CLAIMS = {
    "budget": "Dana: Send the budget to Omar",
    "hall": "Omar: Book the hall",
    "keys": "Ana: Return the keys",
}
TALK = "Dana: I'll send the budget to Omar.\nOmar: I will book the hall.\nAna: I will return the keys.\n"


@pytest.fixture
def pair(home, server, monkeypatch, mornings):
    use_pair(home, server, monkeypatch, CLAIMS, lanes={"action-items": {"sources": ["Meetings", "Calls"]}})
    home.write("Calls/call.md", "Nothing was decided here.\n")


def night(home, mornings):
    mornings.next_night(without=[LANE])
    home.run("lane", "action-items")
    home.run("review")
    return mornings.brief()


def test_one_folder_of_two_that_goes_empty_is_told_until_it_has_files(home, mornings, pair):
    home.write("Meetings/sync.md", "We only talked.\n")
    assert night(home, mornings)["status"] == "ALL_CLEAR"
    (home.root / "Calls/call.md").unlink()
    for _ in range(2):
        brief = night(home, mornings)
        assert fact(brief, f"action-items: {home.root / 'Calls'}")["level"] == "UNKNOWN"
        assert brief["resolved"] == []
    home.write("Calls/call.md", "Nothing was decided here.\n")
    assert night(home, mornings)["status"] == "ALL_CLEAR"


@pytest.mark.parametrize("loss", ["emptied", "folder"])
def test_a_lost_database_is_told_and_rebuilt(home, server, mornings, pair, loss):
    home.write("Meetings/sync.md", TALK)
    night(home, mornings)
    items = {item["owner"]: item for item in home.run("queue").json["items"]}
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text("".join(row for row in note.read_text().splitlines(True) if "keys" not in row))
    home.run("queue")
    if loss == "emptied":
        (home.state / "state.db").write_bytes(b"")
    else:
        shutil.rmtree(home.state)
    asked = len(server.asked("big"))
    mornings.wait(days=20)
    brief = night(home, mornings)
    assert fact(brief, "Lost database")["level"] == "WARN"
    assert len(server.asked("big")) == asked
    assert home.run("done", items["Omar"]["id"]).code == 0
    assert home.run("queue").json["items"] == [items["Dana"]]
    brief = night(home, mornings)
    assert (brief["status"], brief["resolved"]) == ("ALL_CLEAR", [])


def test_a_first_night_is_no_loss(home, mornings, pair):
    home.write("Meetings/sync.md", TALK)
    assert fact(night(home, mornings), "Lost database") is None


def test_a_night_with_the_clock_ahead_is_told_and_hides_nothing(home, mornings):
    mornings.night()
    mornings.brief()
    mornings.wait(days=30)
    mornings.night()
    mornings.brief()
    mornings.wait(days=-29)
    home.run("filter")
    mornings.night(without=["garden", "review"])
    mornings.ran("garden", "failed", "It broke.")
    brief = mornings.brief()
    assert fact(brief, "Wrong clock")["level"] == "WARN"
    assert fact(brief, "garden")["level"] == "FAIL"
    assert "did not run" in fact(brief, "review")["text"]
    mornings.next_night()
    brief = mornings.brief()
    assert brief["status"] == "ALL_CLEAR"
    assert {line["name"] for line in brief["resolved"]} == {"garden", "review"}


def test_no_secret_reaches_a_prompt_the_vault_or_the_mail(home, server, mornings, pair):
    token, password = "ghp_" + "a1b2c3d4e5f6" * 3, "Tr0ub4" + "dor3x"
    home.configure(ingest={"inbox": "Inbox"})
    home.write(f"Meetings/sync_{token}.md", TALK.replace("hall.", f"hall, pw: {password}"))
    home.write(f"Meetings/{token}.docx", "damaged")
    cue = "00:00:0{}.000 --> 00:00:09.000\n{}\n\n"
    home.write(
        "Calls/a.vtt", "WEBVTT\n\n" + cue.format(1, f"Passphrase: {password}") + cue.format(2, "Hello.")
    )
    home.write(f"Inbox/{token}.md", "Kimchi is preserved by fermentation of cabbage in cool rooms.\n")
    worker = server.script["big"]
    said = {
        "sentence": "Kimchi is preserved by fermentation.",
        "quote": "Kimchi is preserved by fermentation",
    }
    server.script["big"] = lambda body: (
        {"summary": [said], "topics": []} if "Kimchi" in str(body) else worker(body)
    )
    home.configure(roles=home.settings["roles"] | {"summarizer": ["big"]})
    assert home.run("ingest").code == 0
    night(home, mornings)
    assert len(home.run("queue").json["items"]) == 3
    files = [file for folder in (home.vault, home.state / "outbox") for file in folder.rglob("*.*")]
    texts = [f"{file} {file.read_text()}".replace("=\n", "") for file in files if file.is_file()]
    for text in [*texts, *server.asked("big"), *server.asked("judge")]:
        assert token[4:] not in text
        assert password not in text


def test_a_database_lost_with_half_the_queue_note_closes_nothing(home, mornings, pair):
    home.write("Meetings/sync.md", TALK)
    night(home, mornings)
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text(note.read_text().partition("- [ ]")[0])
    shutil.rmtree(home.state)
    assert len(home.run("queue").json["items"]) == 3


def test_a_file_that_stays_unread_is_never_resolved(home, mornings, pair):
    home.write("Meetings/minutes.docx", "damaged")
    for _ in range(3):
        brief = night(home, mornings)
        assert (brief["status"], brief["resolved"]) == ("ATTENTION", [])
