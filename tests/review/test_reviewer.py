import random
import re
from math import comb

import pytest

from core.report import DEFAULT_QUESTION, TASK_QUESTION
from facts.words import overlap
from review import canaries
from review.canaries import PASS_MARK, PLANTED
from tests.support.models import honest_reviewer, pointing_at, use_pair
from tests.support.server import last_message

MEETING = """\
Omar: Where are we with the launch?
Dana: I'll send the revised budget to Omar by Friday.
Omar: Thanks.
Priya: Good.
Lukas: I will order new brackets from the factory.
Omar: Great.
Priya: Fine.
"""
CLAIMS = {
    "revised budget": "Dana: Send the revised budget",
    "brackets": "Lukas: Order new brackets",
}


@pytest.fixture
def read(home, server, monkeypatch):
    """Run the lane, with these models as reviewers."""

    def run(*reviewers, **settings):
        home.write("Meetings/sync.txt", MEETING)
        use_pair(home, server, monkeypatch, CLAIMS, lanes={"action-items": {"sources": ["Meetings"]}})
        models = {f"r{n}": server.model(f"r{n}", says) for n, says in enumerate(reviewers)}
        roles = {"worker": ["big"], "reviewer": list(models)}
        home.configure(**{"models": home.settings["models"] | models, "roles": roles} | settings)
        assert home.run("lane", "action-items").code == 0

    return run


def verdicts(result):
    return [finding["verdict"] for finding in result.reports[0]["findings"]]


def matches_words(body):
    evidence, claim = re.search(r"(?s)Evidence:(.*)\nClaim: (.*?)\n", last_message(body)).groups()
    return "yes" if overlap(claim, evidence) >= 0.6 else "no"


def test_findings_are_judged_one_by_one_and_canaries_stay_out(home, read, monkeypatch):
    read(honest_reviewer(monkeypatch, lambda prompt: "yes" if "Claim: Dana" in prompt else "No."))
    result = home.run("review")
    (report,) = result.reports
    assert (result.code, report["status"], verdicts(result)) == (0, "PARTIAL", ["KEEP", "REJECT"])
    assert re.fullmatch(r"reviewer got (\d+) of \1 planted findings right", report["canaries"])
    assert [item["claim"] for item in home.run("queue").json["items"]] == [CLAIMS["revised budget"]]


@pytest.mark.parametrize("says", ["yes", "KEEP", "no", "", matches_words])
def test_a_reviewer_that_cannot_tell_is_voided(home, server, read, says):
    read(says)
    result = home.run("review")
    assert (result.code, result.reports[0]["status"], verdicts(result)) == (75, "HELD", ["HELD", "HELD"])
    assert "voided" in result.json["summary"]
    assert home.run("queue").json["items"] == []


def test_the_next_reviewer_is_tried_and_the_first_stopped_early(home, server, read, monkeypatch):
    read("Perhaps.", honest_reviewer(monkeypatch))
    result = home.run("review")
    assert (verdicts(result), result.reports[0]["reviewer"]) == (["KEEP", "KEEP"], "r1")
    assert len({body["messages"][1]["content"] for body in server.prompts if body["model"] == "r0"}) < PLANTED


@pytest.mark.parametrize("reply", ["Verdict: FAIL", "", "Yes and no.", "I cannot say", "<think>yes"])
def test_an_unclear_reply_is_never_a_keep(home, read, monkeypatch, reply):
    read(honest_reviewer(monkeypatch, lambda prompt: reply))
    assert "KEEP" not in verdicts(home.run("review"))


def test_held_findings_are_reviewed_by_a_later_run(home, server, read, monkeypatch):
    read(lambda body: lambda request: request.send_json({"error": "out of memory"}, 500))
    assert verdicts(home.run("review")) == ["HELD", "HELD"]
    server.script["r0"] = honest_reviewer(monkeypatch)
    assert verdicts(home.run("review")) == ["KEEP", "KEEP"]
    assert len(list(home.vault.rglob("*action-items*.md"))) == 1


def test_with_nothing_to_review_no_canary_is_asked(home, server, read, monkeypatch):
    read(honest_reviewer(monkeypatch))
    home.run("review")
    server.prompts.clear()
    assert home.cli("review").out == ""
    assert server.prompts == []


def test_review_never_sees_what_the_filter_drops(home, server, read, monkeypatch):
    read(honest_reviewer(monkeypatch))
    home.write("Meetings/sync.txt", "Omar: One moment.\n" + MEETING.replace("I will order", "I won't order"))
    result = home.run("review")
    kept, dropped = result.reports[0]["findings"]
    assert (kept["verdict"], kept["evidence"][0]["lines"]) == ("KEEP", [3, 3])
    assert "The source has changed" in dropped["reason"]
    assert not any(CLAIMS["brackets"] in prompt for prompt in server.asked("r0"))


@pytest.mark.parametrize("allowed", [False, True])
def test_a_model_under_another_name_reviews_itself_only_if_allowed(home, server, read, monkeypatch, allowed):
    read()
    worker, reviewer = pointing_at(CLAIMS), honest_reviewer(monkeypatch)
    alias = server.model("big", lambda body: (reviewer if "Claim: " in last_message(body) else worker)(body))
    home.configure(
        models=home.settings["models"] | {"alias": alias},
        roles={"worker": ["big"], "reviewer": ["alias"]},
        review={"allow_self": allowed},
    )
    result = home.run("review")
    assert verdicts(result) == ["KEEP" if allowed else "HELD"] * 2
    assert ("Self-review" in next(home.vault.rglob("*action-items.md")).read_text()) == allowed


def test_another_programs_report_is_reviewed_in_place_and_not_queued(home, server, monkeypatch, external):
    use_pair(home, server, monkeypatch, {})
    path = external(("Dana will send the budget.", "I'll send the revised budget"))
    result = home.run("review", path)
    assert (result.json["reports"], verdicts(result)) == ([str(path)], ["KEEP"])
    assert home.run("queue").json["items"] == []


@pytest.mark.parametrize(
    ("lane", "question"), [("action-items", TASK_QUESTION), ("theirs", DEFAULT_QUESTION)]
)
def test_another_programs_tasks_get_the_task_question(home, server, monkeypatch, external, lane, question):
    use_pair(home, server, monkeypatch, {})
    path = external(("Dana will send the budget.", "I'll send the revised budget"), lane=lane)
    assert verdicts(home.run("review", path)) == ["KEEP"]
    assert all(question in prompt for prompt in server.asked("judge"))


def test_canaries_are_built_from_the_nights_evidence_and_look_like_findings(home, server, read, monkeypatch):
    read(honest_reviewer(monkeypatch))
    home.run("review")
    asked = [body for body in server.prompts if body["model"] == "r0"]
    from_tonight = [body for body in asked if re.search("budget|brackets", last_message(body))]
    assert len(from_tonight) > len(CLAIMS)
    shapes = {(body["messages"][0]["content"], last_message(body).splitlines()[-1]) for body in asked}
    assert len(shapes) == 1


def test_the_pass_mark_stops_a_coin_and_spares_a_good_reviewer():
    def passes(skill):
        return sum(
            comb(PLANTED, right) * skill**right * (1 - skill) ** (PLANTED - right)
            for right in range(PASS_MARK, PLANTED + 1)
        )

    assert passes(0.5) < 0.021
    assert passes(0.9) > 0.98


@pytest.mark.parametrize("name", sorted(path.stem for path in canaries.CANARY_SETS.glob("*.yaml")))
@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.7, 1.0])
def test_matching_words_seldom_passes_any_reserve(name, threshold):
    rng = random.Random(1)
    marks = {
        true: [
            (overlap(canary.case.claim, canary.case.evidence) >= threshold) == true
            for canary in canaries.reserve(name, "")
            if canary.true == true
        ]
        for true in (True, False)
    }
    # At worst, it gets every canary right that was built from the night's evidence.
    built = canaries.FROM_THE_NIGHT if name in ("tasks", "claims") else 0
    given, drawn = 2 * built, PLANTED // 2 - built
    scores = [
        given + sum(rng.sample(marks[True], drawn) + rng.sample(marks[False], drawn)) for _ in range(999)
    ]
    assert sum(score >= PASS_MARK for score in scores) <= 20
