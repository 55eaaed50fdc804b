import datetime as dt
import random
from pathlib import Path

import pytest
import time_machine

from core import state
from core.errors import Held
from facts.words import overlap
from lanes.bench import history, scoring, step, suite
from lanes.bench.result import Rate, Result, Speed
from tests.support.models import honest_reviewer, pointing_at
from tests.support.server import last_message

SUITE = suite.load()
TASKS = {
    meeting.text.splitlines()[task.lines[0] - 1].partition(": ")[
        2
    ]: f"{task.owner} will see to the {task.words[0]}."
    for meeting in SUITE.reading
    for task in meeting.tasks
}
UNOWNED = {line: f"Someone {claim.partition(' ')[2]}" for line, claim in TASKS.items()}
BAIT = {
    "already tested": "Anton will test the thermostat.",
    "second oven": "Maeve will get a second oven.",
    "rewrite the gateway": "Wale will rewrite the gateway.",
    "get the invoice": "Caleb will send the invoice.",
    "printed the tickets": "Renzo will print the tickets.",
    "finished cleaning": "Ngozi will clean the data.",
}


def made_up(body):
    claim = "Zed will wire 9000 euros to Panama."
    return {"claim": claim, "items": [{"line": 1, "claim": claim}]}


def outage(status):
    return lambda _: lambda handler: handler.send_json({"error": "out of memory"}, status)


@pytest.fixture
def use(home, server, monkeypatch):
    """Configure a model that does each part of the suite well, unless told another way to answer it."""

    def use(name="m", **parts):
        well = {
            "read": pointing_at(TASKS),
            "word": lambda body: {"claim": last_message(body)},
            "review": honest_reviewer(monkeypatch),
        }

        def model(body):
            shape = str(body.get("response_format", ""))
            part = "review" if body.get("logprobs") else "read" if "'line'" in shape else "word"
            answer = (well | parts)[part]
            return answer(body) if callable(answer) else answer

        home.configure(models=home.settings["models"] | {name: server.model(name, model)})

    return use


def bench(home, *flags):
    return {model["model"]: model for model in home.run("bench", *flags).reports[0]["models"]}


def facts(home):
    rows = home.query("SELECT level, text FROM run_facts WHERE run = (SELECT max(id) FROM runs)")
    return "\n".join(f"{row['level']} {row['text']}" for row in rows)


def grades(home):
    return [(row["worker"], row["reviews"]) for row in home.query("SELECT * FROM grades")]


def test_a_good_model_earns_both_roles_and_a_stamped_report(home, use):
    use()
    result = home.run("bench")
    (model,) = result.reports[0]["models"]
    assert (result.code, result.json["summary"]) == (0, "m: capable worker, may review.")
    assert model["extraction"] == {"count": 10, "of": 10, "rate": 1}
    assert model["invention"] == {"count": 0, "of": 10, "rate": 0}
    assert model["reviewing"] == {"count": 40, "of": 40, "rate": 1}
    assert model["schema_compliance"] == {"count": 15, "of": 15, "rate": 1}
    assert min(model[speed]["per_second"] for speed in ("prompt_speed", "output_speed")) > 0
    assert (model["identity"], model["server"], model["suite"]) == ("m", "OpenAI-compatible", SUITE.stamp)
    assert model["product"].startswith("nightlanes 0.")
    assert "| Tasks found | 100% (10 of 10) |" in Path(result.json["note"]).read_text()
    assert facts(home) == ""
    with home.open_run() as run:
        assert run.router.pick("worker").capable


@pytest.mark.parametrize(
    ("parts", "grade"),
    [
        ({"read": {"items": []}}, "small"),
        ({"read": made_up}, "small"),
        ({"read": pointing_at(TASKS | BAIT)}, "small"),
        ({"read": pointing_at(UNOWNED)}, "small"),
        ({"read": made_up, "word": made_up}, "demoted"),
        ({"read": "Certainly!", "word": "Certainly!"}, "demoted"),
    ],
    ids=["finds nothing", "invents in passages", "takes the bait", "no owners", "invents", "no JSON"],
)
def test_a_worse_worker_gets_a_lower_grade(home, use, parts, grade):
    use(**parts)
    assert bench(home)["m"]["grade"] == grade
    with home.open_run() as run:
        assert bool(list(run.router.live("worker"))) == (grade != "demoted")


@pytest.mark.parametrize("says", ["KEEP", "no", "", "It depends."])
def test_a_model_that_cannot_discriminate_cannot_review(home, use, says):
    use(review=says)
    home.configure(roles={"reviewer": ["m"]})
    assert bench(home)["m"]["reviews"] is False
    assert "INFO Listed as reviewer, but passed over" in facts(home)
    with home.open_run() as run:
        assert "cannot tell true from false" in run.router.why_not("reviewer")[0]


def qualifies(scores):
    _, kept, rejected = scoring.score_reviewing(list(SUITE.cases().values()), scores)
    return scoring.may_review(Rate(count=kept.count + rejected.count, of=len(scores)), kept, rejected)


def test_neither_guessing_nor_word_matching_qualifies():
    rng = random.Random(1)
    assert sum(qualifies([rng.random() for _ in SUITE.cases()]) for _ in range(500)) <= 5
    assert not qualifies([overlap(case.claim, case.evidence) for case in SUITE.cases()])


@pytest.mark.parametrize(
    ("true", "false", "threshold"), [(0.99, 0.75, 0.8), (0.25, 0.01, 0.2), (0.9, 0.1, 0.7)]
)
def test_the_threshold_moves_only_as_far_as_it_must(true, false, threshold):
    assert scoring.score_reviewing([True, False] * 20, [true, false] * 20)[0] == threshold


@pytest.mark.parametrize("status", [503, 500, 404])
def test_a_failing_server_demotes_nothing(home, use, status):
    use()
    home.run("bench")
    use(read=outage(status), word=outage(status), review=outage(status))
    result = home.run("bench")
    assert (result.code, grades(home)) == (75, [("capable", 1)])
    assert "not measured in full" in result.json["summary"]


def test_a_model_that_is_down_keeps_its_grade_and_is_tried_again(home, server, use):
    use("m")
    use("other")
    home.run("bench")
    del server.script["m"]
    assert bench(home)["m"]["available"] is False
    assert "WARN Not available" in facts(home)
    assert grades(home) == [("capable", 1)] * 2
    assert home.run("bench", "--due").json["reports"] == []
    use("m")
    assert bench(home, "--due")["m"]["grade"] == "capable"


def test_with_every_model_down_it_is_held(home, server, use):
    use()
    server.script.clear()
    assert [home.run("bench", "--due").code for _ in range(2)] == [75, 75]


def test_due_skips_a_fresh_result_until_the_next_night_or_another_model(home, server, use):
    use()
    home.run("bench", "--due")
    server.prompts.clear()
    assert home.run("bench", "--due").json["reports"] == server.prompts == []
    with time_machine.travel(dt.datetime.now(dt.UTC) + dt.timedelta(hours=23)):
        assert home.run("bench", "--due").reports
        server.pages["/v1/models"] = {"data": [{"id": "m", "root": "swapped"}]}
        assert bench(home, "--due")["m"]["identity"] == "swapped"


def test_a_regression_reaches_the_brief_and_the_history(home, server, use):
    use()
    home.run("bench")
    use(read={"items": []}, review="yes")
    server.pages["/v1/models"] = {"data": [{"id": "m", "root": "swapped"}]}
    note = Path(home.run("bench").json["note"]).read_text()
    (warning,) = [fact for fact in home.run("brief").reports[0]["facts"] if fact["name"] == "Model m"]
    assert warning["level"] == "WARN"
    for said in ("capable to small", "no longer review", "100% (10 of 10) to 0%", "from m to swapped"):
        assert said in warning["text"]
        assert said in note
    assert "| capable worker, may review |" in note


@pytest.mark.parametrize(
    ("changes", "flagged"),
    [
        ({"output_speed": Speed(tokens=32, seconds=8)}, True),
        ({"output_speed": Speed(tokens=32, seconds=1.5)}, False),
        ({"reviewing": Rate(count=34, of=40)}, True),
        ({"reviewing": Rate(count=37, of=40)}, False),
        ({"reviewing": Rate(count=34, of=40), "suite": "another"}, False),
        ({"reviewing": None, "output_speed": None}, False),
    ],
)
def test_only_a_clear_fall_is_a_regression(changes, flagged):
    was = Result(model="m", measured=dt.datetime.now(), product="p", suite="s", available=True)
    was.output_speed, was.reviewing = Speed(tokens=32, seconds=1), Rate(count=38, of=40)
    assert bool(history.regressions(was.model_copy(update=changes), [was])) == flagged


def test_the_budget_ends_it_and_the_next_run_starts_with_who_waited(home, server, use):
    use("slow", review=lambda _: server.stopping.wait(60))
    use("quick")
    home.configure(steps={"bench": {"budget": "3s"}})
    result = home.run("bench", "--due")
    assert (result.code, grades(home)) == (75, [])
    assert "time budget ran out before quick" in result.json["summary"]
    use("slow")
    server.prompts.clear()
    home.configure(steps={})
    assert home.run("bench", "--due").code == 0
    assert (server.prompts[0]["model"], server.prompts[-1]["model"]) == ("quick", "slow")


def test_the_part_that_was_cut_short_goes_first_next_time(home, use):
    use(word=outage(503))
    home.run("bench", "--due")
    assert grades(home) == [(None, 1)]
    use(review=outage(503))
    home.run("bench", "--due")
    assert grades(home) == [("capable", 1)]


def test_a_busy_night_is_not_taken_for_an_outage(home, use):
    use()
    with state.lock(home.state, "models"), home.open_run() as run, pytest.raises(Held, match="another"):
        step.bench(run)
    assert home.query("SELECT * FROM bench") == []
