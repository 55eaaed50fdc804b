import json
from pathlib import Path

import pytest

import lanes
from core import clock
from core.config.lanes import BUILTIN_LANES, find_builtin_lanes
from tests.support.models import use_pair

QUESTION = "Did someone raise this risk?"
RISK = "There is a risk that the strap supplier misses our March deadline."
CLAIM = "The strap supplier may miss the March deadline."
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

    def run(claims, find="Risks to a deadline", *, grade="capable", says=lambda prompt: "yes"):
        lane = {"sources": ["Meetings"], "find": find, "question": QUESTION}
        use_pair(home, server, monkeypatch, claims, says, lanes={"risks": lane})
        home.settings["models"]["big"]["grade"] = grade
        home.configure()
        read = home.run("lane", "risks")
        assert read.code == 0, read.out
        return [finding for report in home.run("review").reports for finding in report["findings"]]

    return run


def queued(home):
    return [item["claim"] for item in home.run("queue").json["items"]]


@pytest.mark.parametrize("grade", ["capable", "small"])
def test_every_worker_is_told_what_to_find_and_reads_everything(own, home, server, monkeypatch, grade):
    monkeypatch.setattr("core.models.router.Router.ranker", property(lambda _: pytest.fail("It was ranked")))

    own({"strap supplier": CLAIM}, grade=grade)

    (asked,) = server.asked("big")
    assert "Risks to a deadline" in asked
    assert all(line in asked for line in TALK.splitlines())
    assert queued(home) == [CLAIM]


def test_a_finding_needs_no_word_of_find(own, home):
    own({"kitchen fan": "The kitchen fan is noisy."}, "Office comfort", grade="small")

    assert queued(home) == ["The kitchen fan is noisy."]


def test_the_filter_and_the_users_question_both_apply(own, home):
    findings = own(
        {"strap supplier": "Acme will miss the deadline.", "kitchen": "The kitchen fan is noisy."},
        says=lambda prompt: "no" if QUESTION in prompt else "yes",
    )

    assert [finding["verdict"] for finding in findings] == ["DROP", "REJECT"]
    assert queued(home) == []


def test_a_changed_find_reads_the_sources_again(own):
    complaint = "Two customers complained about the price of the strap."

    assert own({"strap supplier": CLAIM})
    assert own({"price": complaint}) == []
    assert [finding["claim"] for finding in own({"price": complaint}, "Customer complaints")] == [complaint]


def test_a_built_in_lane_over_documents_is_one_yaml_file(home, server, monkeypatch):
    home.write(f"Meetings/{clock.today()} sync.txt", TALK)
    spec = f'schedule: "5 6 * * 2"\nfind: List the risks.\nquestion: {QUESTION}\n'
    folder = home.write("lanes/deadline_risks/lane.yaml", spec).parents[1]
    monkeypatch.setattr("lanes.__path__", [*lanes.__path__, str(folder)])
    monkeypatch.setattr("core.config.lanes.LANES_FOLDER", folder)
    assert find_builtin_lanes() == {"deadline-risks": "5 6 * * 2"}
    monkeypatch.setitem(BUILTIN_LANES, "deadline-risks", "5 6 * * 2")
    use_pair(home, server, monkeypatch, {RISK: CLAIM}, lanes={"deadline-risks": {"sources": ["Meetings"]}})

    (file,) = home.run("lane", "deadline-risks").json["reports"]

    report = json.loads(Path(file).read_text())
    assert (report["question"], [each["claim"] for each in report["findings"]]) == (QUESTION, [CLAIM])
