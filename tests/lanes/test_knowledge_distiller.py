import datetime as dt
from pathlib import Path

import pytest

from core import clock
from tests.support.models import use_pair
from tests.support.stating import use_small_worker

LANE = "knowledge-distiller"
LANES = {LANE: {"sources": ["Meetings"]}}
OPENING = "Omar: Let us go through the list.\nLukas: Fine by me.\nOmar: Go on.\n"
TALK = """Dana: Blue or green for the box?
Omar: Blue then.
Lukas: Every cell went flat in the cold room.
Dana: Nobody knows who pays for the audit.
"""
SAID = {
    "Blue then": {"kind": "decision", "claim": "The box will be blue."},
    "went flat": {"kind": "lesson", "claim": "Cells go flat in the cold."},
    "Nobody knows": {"kind": "question", "claim": "Who pays for the audit is not known."},
}
FOUND = [
    ("The box will be blue.", "decision", "KEEP"),
    ("Cells go flat in the cold.", "lesson", "KEEP"),
    ("Who pays for the audit is not known.", "open question", "KEEP"),
]


def distil(home, text, days_ago=0):
    home.write(f"Meetings/{clock.today() - dt.timedelta(days_ago)} sync.txt", OPENING + text)
    result = home.run("lane", LANE)
    assert result.code == 0, result.out
    return (home.run("review").reports or result.reports)[0]["findings"]


def told(findings):
    return [(finding["claim"], finding["detail"], finding["verdict"]) for finding in findings]


@pytest.fixture
def listing(home, server, monkeypatch):
    return lambda claims: use_pair(home, server, monkeypatch, claims, lanes=LANES)


def test_a_capable_worker_lists_each_kind_and_nothing_is_queued(listing, home):
    listing(SAID)

    assert told(distil(home, TALK)) == FOUND
    assert home.run("queue").json["items"] == []


def test_a_small_worker_is_asked_about_each_ranked_line_as_its_kind(home, server, monkeypatch):
    use_small_worker(home, server, monkeypatch, SAID, lanes=LANES)

    findings = distil(home, TALK)

    assert sorted(told(findings)) == sorted(FOUND)
    assert not any(finding["tentative"] for finding in findings)
    prompts = [str(body["messages"]) for body in server.prompts if body["model"] == "big"]
    (lesson,) = [prompt for prompt in prompts if "The line: Lukas: Every cell" in prompt]
    assert "what was learned" in lesson
    assert "rotted in clay" in lesson
    assert "gravel" not in lesson


def test_the_line_that_names_the_subject_is_cited_too(listing, home):
    listing({"other one": "The strap will be rubber."})

    (finding,) = distil(home, "Dana: Leather or rubber for the strap?\nOmar: Not the first, the other one.\n")

    assert [evidence["lines"] for evidence in finding["evidence"]] == [[5, 5], [4, 4]]


def test_a_copied_example_is_dropped_with_its_reason(listing, home):
    listing({"went flat": "The tulip bulbs rotted in clay."})

    (finding,) = distil(home, TALK)

    assert finding["verdict"] == "DROP"
    assert "copies an example" in finding["reason"]


def test_a_kind_that_the_worker_made_up_costs_only_the_label(listing, home):
    listing({"went flat": {"kind": "rumour", "claim": "Cells go flat in the cold."}})

    assert told(distil(home, TALK)) == [("Cells go flat in the cold.", None, "KEEP")]


def test_findings_are_grouped_by_the_notes_they_name_and_else_by_source(listing, home):
    for note in ("Notes/Fitting guide", "Notes/Firefly", "People/Dana Reyes"):
        home.write(f"vault/{note}.md", "A note.")
    claims = [
        "Dana Reyes goes to the fair.",
        "The Firefly box gets a fitting guide.",
        "Buyers skip the fitting guide.",
    ]
    listing({claim: claim for claim in claims})

    findings = distil(home, "".join(f"Dana: {claim}\n" for claim in claims))

    assert [(finding["group"], finding["related"]) for finding in findings] == [
        ("Fitting guide", ["Notes/Firefly.md", "Notes/Fitting guide.md"]),
        ("Fitting guide", ["Notes/Fitting guide.md"]),
        ("Sync", ["People/Dana Reyes.md"]),
    ]
    (note,) = (home.vault / "Nightlanes/Reports").glob("*.md")
    assert "## Fitting guide" in note.read_text()
    assert "See also [[" in note.read_text()


def test_what_is_older_than_the_week_is_set_apart_and_stays_out_of_the_brief(listing, home):
    listing(SAID)

    findings = distil(home, TALK, days_ago=40)

    assert {finding["group"] for finding in findings} == {"Earlier: Sync"}
    assert "will be blue" not in Path(home.run("brief").json["html"]).read_text()
