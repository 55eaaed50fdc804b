"""Claims that a report's own evidence does not support."""

import json

import pytest

from tests.support.models import honest_reviewer
from tests.support.repositories import findings
from tests.support.server import last_message

CLAIM = "The new cache halved the load on the database."
REPORT = f"The cache was installed on Monday.\nDatabase load was not measured.\n\n## Summary\n\n{CLAIM}\n"
DOUBT = {"items": [{"lines": [6, 2], "claim": "The load was not measured."}]}
NO_DOUBT = {"items": []}


@pytest.fixture
def set_up(home, server, monkeypatch):
    def set_up(worker=DOUBT, reviewer="no", grade="capable", report=REPORT, name="a.md"):
        models = {
            "big": server.model("big", worker, grade=grade),
            "judge": server.model("judge", honest_reviewer(monkeypatch, lambda _: reviewer)),
        }
        roles = {"worker": ["big"], "reviewer": ["judge"]}
        home.configure(models=models, roles=roles, lanes={"report-qa": {"sources": ["Agents"]}})
        home.write(f"Agents/{name}", report)

    return set_up


def verdict(result):
    return result.reports[-1]["judged"][0]["verdict"]


@pytest.mark.parametrize(("reviewer", "outcome"), [("no", ("KEEP", "FAIL")), ("yes", ("REJECT", "PASS"))])
def test_a_doubt_stands_only_if_the_reviewer_shares_it(home, server, set_up, reviewer, outcome):
    set_up(reviewer=reviewer)
    assert verdict(home.run("lane", "report-qa")) == "PENDING"

    result = home.run("review")

    (finding,) = findings(result)
    assert (finding["verdict"], verdict(result)) == outcome
    (asked,) = [prompt for prompt in server.asked("judge") if CLAIM in prompt]
    assert asked.count(CLAIM) == 1
    assert "load was not measured" in asked


def test_a_reviewer_that_denies_everything_condemns_nothing(home, server, set_up):
    set_up()
    server.script["judge"] = "no"
    home.run("lane", "report-qa")

    assert verdict(home.run("review")) == "HELD"


def test_a_supported_claim_is_no_finding(home, server, set_up):
    set_up(worker=NO_DOUBT)

    result = home.run("lane", "report-qa")

    assert (findings(result), verdict(result)) == ([], "PASS")
    assert CLAIM in last_message(server.prompts[0])


def test_claims_stay_owed_while_the_worker_is_down_and_faults_are_not_repeated(home, server, set_up):
    set_up(worker=lambda _: lambda handler: handler.send_json({}, 400), report=f"See src/a.py:1.\n\n{REPORT}")
    first = home.run("lane", "report-qa")
    assert (first.code, verdict(first), len(findings(first))) == (75, "HELD", 1)
    assert findings(home.run("lane", "report-qa")) == []

    server.script["big"] = NO_DOUBT
    later = home.run("lane", "report-qa")

    assert (later.code, verdict(later), findings(later)) == (0, "DOUBTFUL", [])
    assert home.run("lane", "report-qa").reports == []


def as_json(pairs):
    return json.dumps({"findings": [{"claim": claim, "evidence": quote} for claim, quote in pairs]})


@pytest.mark.parametrize("grade", ["small", "capable"])
def test_any_worker_is_asked_about_a_finding_and_its_quote(home, set_up, grade):
    pairs = [
        ("Sales rose in May.", "In May sales fell sharply"),
        ("The shop opens at nine.", "the shop opens at nine"),
    ]
    set_up(
        lambda body: "no" if "Sales" in last_message(body) else "yes", "no", grade, as_json(pairs), "a.json"
    )
    home.run("lane", "report-qa")

    result = home.run("review")

    (finding,) = findings(result)
    assert (finding["verdict"], verdict(result)) == ("KEEP", "FAIL")
    assert [each["quote"] for each in finding["evidence"]] == list(pairs[0])
    assert "2 of 2 claims" in result.reports[0]["judged"][0]["remark"]


@pytest.mark.parametrize(
    ("worker", "report", "name"),
    [
        ("yes", as_json([(f"Shop {n} is open.", f"shop {n} opened today") for n in range(41)]), "a.json"),
        ("yes", as_json([("The shop is open.", [])]), "a.json"),
        (NO_DOUBT, "".join(f"Shop {n} was open all day.\n" for n in range(3000)), "a.md"),
        ({"items": [{"lines": [6], "claim": "It is unproven."}]}, REPORT, "a.md"),
    ],
    ids=["too many claims", "no quote", "too long", "a doubt without evidence"],
)
def test_a_report_with_an_unchecked_claim_does_not_pass(home, set_up, worker, report, name):
    set_up(worker, report=report, name=name)

    assert verdict(home.run("lane", "report-qa")) == "UNCHECKED"


def test_another_programs_finding_cannot_turn_a_no_into_a_keep(home, set_up):
    set_up()
    evidence = [{"source": 1, "quote": "The cache was installed on Monday."}]
    finding = {"claim": "The cache was removed.", "disputes": True, "evidence": evidence}
    report = {"lane": "other", "sources": [{"id": 1, "path": "Agents/a.md"}], "findings": [finding]}

    result = home.run("review", home.write("other.json", json.dumps(report)))

    assert findings(result)[0]["verdict"] == "REJECT"


def test_a_report_too_long_for_a_small_worker_goes_to_a_capable_one(home, set_up):
    report = REPORT + "".join(f"Shop {n} was open all day.\n" for n in range(200))
    set_up(grade="small", report=report)
    assert verdict(home.run("lane", "report-qa")) == "UNCHECKED"
    assert home.run("lane", "report-qa").reports == []

    set_up(grade="capable", report=report)

    assert len(findings(home.run("lane", "report-qa"))) == 1


def test_evidence_that_a_small_worker_chose_makes_a_report_doubtful_at_worst(home, set_up):
    set_up(grade="small")
    home.run("lane", "report-qa")

    assert verdict(home.run("review")) == "DOUBTFUL"
