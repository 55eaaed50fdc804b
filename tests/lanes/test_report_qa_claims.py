"""Claims that a report's own evidence does not support."""

import json

import pytest

from tests.support.models import honest_reviewer
from tests.support.repositories import findings
from tests.support.server import last_message

CLAIM = "The new cache halved the load on the database."
REPORT = f"The cache was installed on Monday.\nDatabase load was not measured.\n\n## Summary\n\n{CLAIM}\n"


@pytest.fixture
def set_up(home, server, monkeypatch):
    def set_up(worker="no", reviewer="no", grade="capable", report=REPORT, name="a.md"):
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
    set_up(worker="yes")

    result = home.run("lane", "report-qa")

    assert (findings(result), verdict(result)) == ([], "PASS")
    assert CLAIM in last_message(server.prompts[0])


def test_claims_stay_owed_while_the_worker_is_down_and_faults_are_not_repeated(home, server, set_up):
    set_up(worker=lambda _: lambda handler: handler.send_json({}, 400), report=f"See src/a.py:1.\n\n{REPORT}")
    first = home.run("lane", "report-qa")
    assert (first.code, verdict(first), len(findings(first))) == (75, "HELD", 1)
    assert findings(home.run("lane", "report-qa")) == []

    server.script["big"] = "yes"
    later = home.run("lane", "report-qa")

    assert (later.code, verdict(later), findings(later)) == (0, "DOUBTFUL", [])
    assert home.run("lane", "report-qa").reports == []


def test_a_small_worker_is_not_asked_and_code_picks_the_claims(home, server, set_up):
    pairs = [
        ("Sales rose in May.", "In May sales fell sharply"),
        ("The shop opens at nine.", "the shop opens at nine"),
    ]
    report = {"findings": [{"claim": claim, "evidence": quote} for claim, quote in pairs]}
    set_up(grade="small", report=json.dumps(report), name="a.json")
    home.run("lane", "report-qa")

    result = home.run("review")

    (finding,) = findings(result)
    assert finding["verdict"] == "KEEP"
    assert [each["quote"] for each in finding["evidence"]] == list(pairs[0])
    assert "1 of 2 claims" in result.reports[0]["judged"][0]["remark"]
    assert server.asked("big") == []


def test_another_programs_finding_cannot_turn_a_no_into_a_keep(home, set_up):
    set_up()
    evidence = [{"source": 1, "quote": "The cache was installed on Monday."}]
    finding = {"claim": "The cache was removed.", "disputes": True, "evidence": evidence}
    report = {"lane": "other", "sources": [{"id": 1, "path": "Agents/a.md"}], "findings": [finding]}

    result = home.run("review", home.write("other.json", json.dumps(report)))

    assert findings(result)[0]["verdict"] == "REJECT"


def test_claims_that_a_small_worker_skipped_go_to_a_capable_one(home, set_up):
    set_up(grade="small")
    assert verdict(home.run("lane", "report-qa")) == "PASS"
    assert home.run("lane", "report-qa").reports == []

    set_up(grade="capable")

    assert len(findings(home.run("lane", "report-qa"))) == 1


def test_a_doubt_that_only_code_had_makes_a_report_doubtful_at_worst(home, set_up):
    set_up(grade="small", report="The bill came to 40 euros.\n\n> The bill was paid in cash.\n")
    home.run("lane", "report-qa")

    assert verdict(home.run("review")) == "DOUBTFUL"
