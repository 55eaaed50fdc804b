import pytest
from lanes.sought import WHOLE, Sought

from core import clock
from facts.source import Line
from tests.support.models import use_pair

QUESTION = "Did someone raise this risk?"
RISK = "There is a risk that the strap supplier misses our March deadline."
TALK = f"""Omar: Let us go through the list.
Lukas: {RISK}
Omar: Is there any risk to the deadline from the lab?
Dana: There is no risk to the deadline from the lab.
Omar: Good.
Mei: Two customers complained about the price of the strap.
Omar: Next.
Dana: I am worried about the noisy kitchen fan.
Omar: Next.
Lukas: The lab is my worry.
Omar: We launch in May.
"""


@pytest.fixture
def own(home, server, monkeypatch):
    home.write(f"Meetings/{clock.today()} sync.txt", TALK)

    def run(find="Risks to a deadline", *, claims=None, says=lambda prompt: "yes"):
        lane = {"sources": ["Meetings"], "find": find, "question": QUESTION}
        use_pair(home, server, monkeypatch, claims or {}, says, lanes={"risks": lane})
        if claims is None:
            home.settings["models"]["big"]["grade"] = "small"
            home.configure()
        read = home.run("lane", "risks")
        assert read.code == 0, read.out
        return [finding for report in home.run("review").reports for finding in report["findings"]]

    return run


def queued(home):
    return [item["claim"] for item in home.run("queue").json["items"]]


def test_code_picks_a_small_workers_lines_and_only_a_full_match_is_queued(own, home):
    assert [(finding["claim"], finding["tentative"]) for finding in own()] == [
        (RISK, False),
        ("The lab is my worry.", True),
    ]
    assert queued(home) == [RISK]


def test_a_capable_worker_is_told_what_to_find_and_reads_everything(own, home, server):
    own(claims={"strap supplier": "The strap supplier may miss the March deadline."})

    (body,) = [body for body in server.prompts if body["model"] == "big"]
    assert "Risks to a deadline" in body["messages"][0]["content"]
    assert "go through the list" in body["messages"][-1]["content"]
    assert queued(home) == ["The strap supplier may miss the March deadline."]


def test_the_filter_and_the_users_question_both_apply(own, home):
    findings = own(
        claims={"strap supplier": "Acme will miss the deadline.", "kitchen": "The kitchen fan is noisy."},
        says=lambda prompt: "no" if QUESTION in prompt else "yes",
    )

    assert [finding["verdict"] for finding in findings] == ["DROP", "REJECT"]
    assert queued(home) == []


def test_a_changed_find_reads_the_sources_again(own):
    assert own()
    assert own() == []
    assert [finding["claim"] for finding in own("Customer complaints")] == [
        "Two customers complained about the price of the strap."
    ]


@pytest.mark.parametrize(
    ("find", "text", "matches"),
    [
        ("Risks to a deadline", "A failed retest could delay the launch.", True),
        ("Risks to a deadline", "The deadline is in March.", False),
        ("Anything about the budget", "That costs eighty cents more.", True),
        ("Mentions of Acme or Globex", "Globex rang about the contract.", True),
        ("Mentions of Acme or Globex", "They rang about the contract.", False),
        ("Blockers. Ignore the weather.", "We are waiting on the lab.", True),
        ("Blockers. Ignore the weather.", "The weather was fine.", False),
        ("Questions that nobody answered", "It is still unclear who pays for the audit.", True),
        ("Security concerns", "I'm worried about the shared password.", True),
        ("Lieferanten", "Die Lieferanten sind spät dran.", True),
    ],
)
def test_a_find_matches_its_words_and_their_like(find, text, matches):
    assert (Sought(find).scores([Line(1, text)]) == [WHOLE]) == matches
