import datetime as dt

import pytest

from core import clock
from lanes.knowledge_distiller import replacing
from tests.support.models import pointing_at, use_pair
from tests.support.server import last_message

LANE = "knowledge-distiller"
OPENING = "Omar: Let us go through the list.\nLukas: Fine by me.\nOmar: Go on.\n"
BLUE, GREEN, STRAP = "The box will be blue.", "The box will be green.", "The strap is rubber."
IN_BLUE = "We keep the box in blue."


class Meetings:
    def __init__(self, home, server, monkeypatch):
        self.home, self.server = home, server
        self.claims, self.relation, self.refused, self.asked = {}, "replaces", "nothing at all", []
        lanes = {LANE: {"sources": ["Meetings"]}}
        use_pair(
            home, server, monkeypatch, {}, lambda case: "no" if self.refused in case else "yes", lanes=lanes
        )
        server.script["big"] = self._worker

    def _worker(self, body):
        if not body["messages"][0]["content"].startswith(replacing.QUESTION.instructions):
            return pointing_at(self.claims)(body)
        self.asked.append(last_message(body))
        return self.relation if callable(self.relation) else {"it": self.relation}

    def hold(self, days_ago, *claims):
        self.claims |= {claim: {"kind": "decision", "claim": claim} for claim in claims}
        day = clock.today() - dt.timedelta(days_ago)
        rows = "".join(f"Dana: {claim}\n" for claim in claims)
        self.home.write(f"Meetings/{day} sync.txt", OPENING.replace("list", f"list of {day}") + rows)
        return day

    def log(self, name="Decisions"):
        self.home.run("lane", LANE)
        assert self.home.run("review").code == 0
        return (self.home.vault / f"Nightlanes/{name}.md").read_text()


@pytest.fixture
def meetings(home, server, monkeypatch):
    return Meetings(home, server, monkeypatch)


def test_kept_decisions_are_logged_by_day_with_their_lines_and_outlive_their_reports(meetings, home):
    older, newer = meetings.hold(9, BLUE, "The van is sold."), meetings.hold(2, STRAP)
    meetings.refused = "Claim: The van"
    log = meetings.log()
    assert log.index(f"## {newer}") < log.index(f"**{STRAP}**") < log.index(f"## {older}") < log.index(BLUE)
    assert f"“{BLUE}” — Dana, [{older} sync.txt](file://" in log and "line 4" in log
    assert "van" not in log and meetings.asked == []
    home.query("DELETE FROM reports")
    assert meetings.log() == log


@pytest.mark.parametrize("order", ["together", "in turn", "the older last"])
def test_a_later_decision_marks_the_one_it_replaces(meetings, server, order):
    first, second = [(9, BLUE), (2, GREEN)][:: -1 if order == "the older last" else 1]
    meetings.hold(*first)
    if order != "together":
        meetings.log()
    meetings.hold(*second)
    log = meetings.log()
    assert f"~~{BLUE}~~" in log and f"]]: {GREEN}" in log and f"**{GREEN}**" in log
    (case,) = [
        case for case in server.asked("judge") if "Claim: This is no longer true" in case and GREEN in case
    ]
    assert BLUE not in case.partition("Claim:")[0]
    meetings.log()
    assert meetings.asked == [f"Earlier: {BLUE}\nLater: {GREEN}"]


@pytest.mark.parametrize("refused", ["Claim: This is no longer true", f"Claim: {GREEN}"])
def test_no_mark_unless_the_gate_keeps_it_and_the_later_decision(meetings, refused):
    meetings.hold(9, BLUE)
    meetings.hold(2, GREEN)
    meetings.refused = refused
    assert f"**{BLUE}**" in meetings.log() and meetings.asked


@pytest.mark.parametrize(("again", "questions"), [(BLUE, 0), (IN_BLUE, 1)])
def test_a_decision_that_is_said_again_is_one_entry(meetings, again, questions):
    meetings.relation = "repeats"
    meetings.hold(9, BLUE)
    day = meetings.hold(2, again)
    log = meetings.log()
    assert (log.count("- **"), len(meetings.asked)) == (1, questions)
    assert f"Said again on {day}" in log


@pytest.mark.parametrize(("relation", "told"), [("replaces", 1), ("repeats", 0)])
def test_the_brief_tells_of_a_replacement_but_not_of_a_repeat(meetings, home, relation, told):
    meetings.relation = relation
    meetings.hold(9, BLUE)
    meetings.hold(2, GREEN)
    meetings.log()
    (brief,) = home.run("brief").reports
    marks = [entry for entry in brief["findings"]["new"] if entry["detail"] != "decision"]
    assert [entry["claim"] for entry in marks] == [f"This is no longer true: {BLUE}"] * told


def test_going_back_to_a_replaced_decision_is_a_new_one(meetings):
    for days_ago, claim in [(9, BLUE), (5, GREEN), (2, BLUE)]:
        meetings.hold(days_ago, claim)
    log = meetings.log()
    assert log.index(f"**{BLUE}**") < log.index(f"~~{GREEN}~~") < log.index(f"~~{BLUE}~~")


def test_questions_over_the_limit_or_in_an_outage_wait(meetings, home, monkeypatch):
    monkeypatch.setattr(replacing, "MOST_QUESTIONS", 1)
    meetings.hold(9, BLUE, STRAP)
    meetings.hold(2, GREEN, "The strap is leather.")
    meetings.relation = lambda reply: reply.send_json({}, 400)
    assert home.run("lane", LANE).code == 75
    meetings.relation = "replaces"
    assert [meetings.log().count("Replaced by") for _ in range(2)] == [1, 2]


def test_an_edited_log_is_left_and_goes_on_beside_it(meetings, home):
    meetings.hold(9, BLUE)
    edited = meetings.log() + "My own remark.\n"
    home.write("vault/Nightlanes/Decisions.md", edited)
    meetings.hold(2, STRAP)
    assert meetings.log() == edited
    assert all(claim in meetings.log("Decisions 2") for claim in (BLUE, STRAP))


@pytest.mark.parametrize("citing", [f"Dana: {BLUE}", f"{BLUE} (Replaced"])
def test_ask_adds_the_newer_decision_to_an_answer_from_the_older(meetings, home, server, citing):
    meetings.hold(9, BLUE)
    day = meetings.hold(2, GREEN)
    meetings.log()

    def worker(body):
        (block,) = [block for block in last_message(body).split("\n\n") if citing in block]
        return {"sentences": [{"text": BLUE, "passage": block[1]}], "answered": True}

    server.script["big"] = worker
    assert (
        f"The box will be green (decided {day})." in home.run("ask", "What colour is the box?").json["answer"]
    )
