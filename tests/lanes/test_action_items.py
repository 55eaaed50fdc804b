"""A capable worker lists the tasks of a whole source, and code makes findings of its fields."""

import re

import pytest

from tests.support.models import pointing_at, use_pair
from tests.support.server import last_message

OPENING = "Omar: Let us go through the list.\nLukas: Fine by me.\nPriya Nair: Ready when you are.\n"


@pytest.fixture
def findings(home, server, monkeypatch):
    """Read and review one text, with a worker that makes these claims."""

    def read(text, claims, name="2027-01-04 sync.txt"):
        use_pair(home, server, monkeypatch, {}, lanes={"action-items": {"sources": ["Meetings"]}})
        server.script["big"] = claims if callable(claims) else pointing_at(claims)
        home.write(f"Meetings/{name}", text)
        (report,) = home.run("lane", "action-items").reports
        return (home.run("review").reports or [report])[0]["findings"]

    return read


def chatter(turns):
    return "".join(f"Omar: Point {n} is about colours.\nDana: Colour {n} suits it.\n" for n in range(turns))


def test_the_whole_source_comes_first_and_the_question_last(findings, server):
    talk = OPENING + chatter(60)
    assert findings(talk, {}) == []
    (prompt,) = server.asked("big")
    text, question = prompt.split("\n\n")
    assert text.splitlines()[1:] == [f"{n} {row}" for n, row in enumerate(talk.splitlines(), start=1)]
    assert question.startswith("List the action items")


@pytest.mark.parametrize(
    ("talk", "said", "owner"),
    [
        ("Priya Nair: I'll write the manual.", "Priya", "Priya Nair"),
        ("Priya Nair: I'll write the manual.", "I", "Priya Nair"),
        ("Omar: Lukas and Priya, write the manual.", "Lukas & Priya", "Lukas and Priya Nair"),
        ("Omar: Backend will write the manual.", "Backend team", "Backend team"),
        ("Omar: Please help to write the manual.", "everybody", "Everyone"),
        ("Omar: Someone has to write the manual.", "Someone", None),
    ],
)
def test_people_teams_and_everyone_are_owners(findings, talk, said, owner):
    (finding,) = findings(OPENING + talk, {"manual": {"owner": said, "task": "Write the manual"}})
    assert (finding["owner"], finding["verdict"]) == (owner, "KEEP")
    assert finding["claim"] == (f"{owner}: Write the manual" if owner else "Write the manual")


@pytest.mark.parametrize(
    ("talk", "words", "due"),
    [
        ("by Friday", "by Friday", "2027-01-08"),
        ("on Friday", "by Friday", "2027-01-08"),
        ("by Friday", "", None),
        ("by Friday", "by Thursday", None),
        ("once the dust settles", "once the dust settles", None),
    ],
)
def test_only_deadline_words_that_the_source_has_become_a_date(findings, talk, words, due):
    reply = {"owner": "Lukas", "task": "Send the drawings", "due": words}
    (finding,) = findings(f"{OPENING}Lukas: I'll send the drawings {talk}.", {"drawings": reply})
    assert (finding["due"], finding["verdict"]) == (due, "KEEP")


def test_a_short_acceptance_is_cited_with_its_request(findings):
    talk = OPENING + "Omar: Lukas, can you send the drawings tomorrow?\nLukas: Sure."
    reply = {"lines": [5, 4], "owner": "Lukas", "task": "Send the drawings", "due": "tomorrow"}
    (finding,) = findings(talk, {"Sure": reply})
    assert [evidence["lines"] for evidence in finding["evidence"]] == [[5, 5], [4, 4]]
    assert (finding["due"], finding["verdict"]) == ("2027-01-05", "KEEP")


def test_an_invented_owner_is_a_recorded_drop(findings):
    (finding,) = findings(OPENING + "Lukas: I'll send the drawings.", {"drawings": "Zora: Send the drawings"})
    assert finding["verdict"] == "DROP"
    assert "“Zora”" in finding["reason"]


def test_a_german_source_keeps_its_language_and_its_date_words(findings):
    talk = (
        "Omar: Wie steht es mit dem Geld für die neue Lampe?\n"
        "Dana: Ich schicke dir das überarbeitete Budget bis Freitag.\nOmar: Danke, das hilft mir sehr.\n"
    )
    reply = {"owner": "Dana", "task": "Den überarbeiteten Finanzplan schicken", "due": "bis Freitag"}
    (finding,) = findings(talk, {"Budget": reply})
    assert finding["claim"] == "Dana: Den überarbeiteten Finanzplan schicken"
    assert (finding["due"], finding["verdict"]) == ("2027-01-08", "KEEP")


def test_a_mail_is_shown_with_its_addressee_and_what_it_quotes_gives_no_finding(findings, server):
    mail = (
        "From: Ines <ines@example.com>\nTo: Omar <omar@example.org>\nDate: Mon, 4 Jan 2027 09:00:00 +0000\n"
        "Subject: Prices\n\nCould you send me the price list by Thursday?\n\n"
        "On 3 Jan 2027, Omar wrote:\n> I will drop off the display by Friday.\n"
    )
    claims = {
        "price list": "Omar: Send Ines the price list by Thursday",
        "display": "Omar: Drop off the display by Friday",
    }
    (finding,) = findings(mail, claims, "prices.eml")
    assert (finding["owner"], finding["due"], finding["verdict"]) == ("Omar", "2027-01-07", "KEEP")
    (prompt,) = server.asked("big")
    assert "Ines (to Omar): Could you" in prompt and "Omar: I will drop off" in prompt


def test_an_open_box_needs_no_model_and_a_ticked_one_overrules_it_on_record(findings):
    note = "# Sync\n\n- [ ] File the test report (@dana) 📅 2027-01-12\n- [x] Ship the samples (@omar)\n"
    open_box, ticked = findings(note, {"samples": "Omar: Ship the samples"}, "2027-01-04 sync.md")
    assert open_box["claim"] == "@dana: File the test report"
    assert (open_box["origin"], open_box["due"], open_box["verdict"]) == ("code", "2027-01-12", "KEEP")
    assert (ticked["verdict"], ticked["reason"]) == ("DROP", "The source has it ticked off or struck out.")


@pytest.mark.parametrize(
    ("box", "owner", "claim"),
    [
        ("Dana: file the report", "Dana", "Dana: file the report"),
        ("Ana/Ben to file the report", "Ana and Ben", "Ana/Ben to file the report"),
        ("File the report, Dana", "Dana", "Dana: File the report, Dana"),
    ],
)
def test_a_box_keeps_its_words_and_opens_with_its_owner_once(findings, box, owner, claim):
    (finding,) = findings(f"# Sync\n\n- [ ] {box}\n", {"report": f"{owner}: Hand it in"}, "sync.md")
    assert (finding["claim"], finding["owner"], finding["verdict"]) == (claim, owner, "KEEP")


def test_a_passage_that_gets_no_usable_list_is_halved(findings, server):
    def worker(body):
        rows = re.findall(r"(?m)^\d+ ", body["messages"][1]["content"])
        return pointing_at(claims)(body) if len(rows) < 100 else "No JSON here"

    claims = {"drawings": "Lukas: Send the drawings", "manual": "Dana: Write the manual"}
    talk = f"Lukas: I'll send the drawings.\n{chatter(60)}Dana: I'll write the manual.\n"
    assert [finding["claim"] for finding in findings(talk, worker)] == list(claims.values())
    first, last = server.prompts[0], [body for body in server.prompts if body["model"] == "big"][-1]
    assert "drawings" in last_message(first) and "drawings" not in last_message(last)
