import datetime as dt
from pathlib import Path

import pytest

from core import clock
from tests.support.models import use_pair

LANE = "knowledge-distiller"
OPENING = "Omar: Let us go through the list.\nLukas: Fine by me.\nOmar: Go on.\n"
LONG = (
    "Omar: So um we decided not to ship the the charger with the light in the first year, which is what "
    "Dana and the people from the factory had been telling us all along anyway.\n"
)


@pytest.fixture
def distil(home, server, monkeypatch):
    def run(text, *, name="sync.txt", days_ago=0, claims=None, worker=None):
        use_pair(home, server, monkeypatch, claims or {}, lanes={LANE: {"sources": ["Meetings"]}})
        if claims is None:
            home.settings["models"]["big"] = server.model("big", worker, grade="small")
            home.configure()
        day = clock.today() - dt.timedelta(days_ago)
        home.write(f"Meetings/{day} {name}", OPENING * name.endswith(".txt") + text)
        result = home.run("lane", LANE)
        assert result.code == 0, result.out
        return (home.run("review").reports or result.reports)[0]["findings"]

    return run


@pytest.mark.parametrize(
    ("line", "kind", "claim"),
    [
        (
            "Okay, so, um, we decided to use the the larger cell.",
            "decision",
            "We decided to use the larger cell.",
        ),
        ("Let's go with the rubber strap.", "decision", "Let's go with the rubber strap."),
        ("Um, we decided on plan b for the st strap.", "decision", "We decided on plan b for the strap."),
        ("We agreed that the strap gets option A.", "decision", "We agreed that the strap gets option A."),
        ("We decided against the glass lens.", "decision", "We decided against the glass lens."),
        ("It turns out that cold drains the cell.", "lesson", "It turns out that cold drains the cell."),
        ("We haven't decided on the box colour.", "open question", "We haven't decided on the box colour."),
    ],
)
def test_a_small_worker_gets_the_lines_that_say_what_they_are(distil, line, kind, claim):
    (finding,) = distil(f"Dana: {line}\n")

    assert (finding["claim"], finding["detail"], finding["verdict"]) == (claim, kind, "KEEP")
    assert finding["evidence"][0]["quote"] == line
    assert not finding["tentative"]


@pytest.mark.parametrize(
    "line",
    [
        "Someday we should just move the whole company to Lisbon.",
        "If we decided to use the larger cell, the price would rise.",
        "Have we agreed to ship the charger?",
        "We never agreed to ship the charger.",
        "We decided on that.",
        "I'll send the revised budget to Omar by Friday.",
    ],
)
def test_other_talk_is_left(distil, line):
    assert distil(f"Dana: {line}\n") == []


def test_written_notes_are_read_by_their_headings_and_labels(distil):
    findings = distil(
        "# Retro\n\n## Decisions\n\n- Use Postgres for billing\n\n"
        "## Lessons learned\n\n- Small batches fail less\n"
        "\n## Open questions\n\n- Who pays for the audit?\n- None so far\n\n"
        "## Other\n\n- Lunch was served late\n"
        "- **Decision:** the office closes in August\n\n> We decided to sell the van.\n",
        name="retro.md",
    )

    assert {finding["claim"]: finding["detail"] for finding in findings} == {
        "Use Postgres for billing.": "decision",
        "Small batches fail less.": "lesson",
        "Who pays for the audit?": "open question",
        "Decision: the office closes in August.": "decision",
    }
    assert {finding["verdict"] for finding in findings} == {"KEEP"}


@pytest.mark.parametrize(
    ("reply", "used"),
    [
        ("We decided not to ship the charger with the light in the first year.", True),
        ("We decided to ship the charger with the light in the first year.", False),
        ("We decided not to ship the cable with the light in the first year.", False),
        ("Dana decided not to ship the charger with the light.", False),
    ],
)
def test_a_small_worker_may_only_shorten(distil, reply, used):
    (finding,) = distil(LONG, worker={"claim": reply})

    assert (finding["claim"] == reply) == used
    assert finding["claim"].startswith("We decided not to ship the charger with the light")


def test_findings_are_grouped_by_topic_and_linked_and_not_queued(distil, home):
    home.write("vault/Notes/Battery.md", "One cell.")
    home.write("vault/People/Ottilie.md", "Buyer.")

    findings = distil(
        "Dana: We decided to put a fitting guide in the box.\n"
        "Omar: We agreed to use the larger battery.\n"
        "Dana: We learned that buyers skip the fitting guide.\n"
        "Omar: We decided to send Ottilie to Hanover.\n"
    )

    assert [(finding["group"], finding["related"]) for finding in findings] == [
        ("Fitting guide", []),
        ("Fitting guide", []),
        ("Battery", ["Notes/Battery.md"]),
        ("Sync", ["People/Ottilie.md"]),
    ]
    (note,) = (home.vault / "Nightlanes/Reports").glob("*.md")
    assert "## Fitting guide" in note.read_text()
    assert "See also [[" in note.read_text()
    assert home.run("queue").json["items"] == []


def test_what_is_older_than_the_week_is_set_apart_and_stays_out_of_the_brief(distil, home):
    (finding,) = distil("Dana: We decided to use the larger cell.\n", days_ago=40)

    assert finding["group"].startswith("Earlier: ")
    assert "larger cell" not in Path(home.run("brief").json["html"]).read_text()


def test_a_capable_worker_reads_every_line(distil):
    (finding,) = distil(
        "Dana: Blue or green for the box?\nOmar: Blue then.\n",
        claims={"Blue then": "The team decided on a blue box."},
    )

    assert (finding["detail"], finding["verdict"], finding["tentative"]) == ("decision", "KEEP", False)
    assert finding["evidence"][0]["lines"] == [4, 5]
