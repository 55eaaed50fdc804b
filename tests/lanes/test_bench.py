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
from tests.support.models import honest_reviewer
from tests.support.server import last_message

SUITE = suite.load()
MINUTES, BAKERY = SUITE.reading[:2]


def item(owner, task, *lines):
    return {"lines": list(lines), "owner": owner, "task": task, "due": ""}


def right_items(meeting):
    return [item(task.owner, f"See to the {task.subject[0]}", *task.lines) for task in meeting.tasks]


def listing(change=lambda meeting, items: items):
    """A worker that lists the labels, as `change` leaves them."""

    def worker(body):
        (meeting,) = [each for each in SUITE.reading if each.source().lines[-1].text in last_message(body)]
        return {"items": change(meeting, right_items(meeting))}

    return worker


def adding(to, *more):
    return listing(lambda meeting, items: [*items, *more] if meeting is to else items)


def wording(body):
    asked = last_message(body).rpartition("The line: ")[2]
    (task,) = [
        task
        for meeting in SUITE.reading
        for task in meeting.placed_tasks()
        if [line for line in meeting.source().lines if line.number == task.place][-1].text.strip() in asked
    ]
    return {"items": [item(task.owner, f"See to the {task.subject[0]}")]}


def made_up(body):
    return {"items": [item("Zed", "Wire 9000 euros to Panama", 1)]}


def outage(status):
    return lambda _: lambda handler: handler.send_json({"error": "out of memory"}, status)


@pytest.fixture
def use(home, server, monkeypatch):
    """Configure a model that does each part of the suite well, unless told another way to answer it."""

    def use(name="m", **parts):
        well = {
            "read": listing(),
            "word": wording,
            "review": honest_reviewer(monkeypatch),
        }

        def model(body):
            shape = str(body.get("response_format", ""))
            if not (shape or body.get("logprobs")):
                return "Once upon a time"
            part = "review" if body.get("logprobs") else "read" if "'lines'" in shape else "word"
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
    assert model["extraction"] == {"count": 12, "of": 12, "rate": 1}
    assert model["invention"] == {"count": 0, "of": 12, "rate": 0}
    assert model["reviewing"] == {"count": 32, "of": 32, "rate": 1}
    assert model["schema_compliance"] == {"count": 4, "of": 4, "rate": 1}
    assert min(model[speed]["per_second"] for speed in ("prompt_speed", "output_speed")) > 0
    assert (model["identity"], model["server"], model["suite"]) == ("m", "OpenAI-compatible", SUITE.stamp)
    assert model["product"].startswith("nightlanes 0.")
    assert "| Tasks found | 100% (12 of 12) |" in Path(result.json["note"]).read_text()
    assert facts(home) == ""
    with home.open_run() as run:
        assert run.router.pick("worker").capable


@pytest.mark.parametrize(
    ("parts", "grade"),
    [
        ({"read": adding(BAKERY, item("Maeve", "Book the van", 15))}, "capable"),
        ({"read": {"items": []}}, "small"),
        ({"read": made_up}, "small"),
        ({"read": listing(lambda _, items: [each | {"owner": "Someone"} for each in items])}, "small"),
        ({"read": listing(lambda _, items: [each | {"task": "Do it"} for each in items])}, "small"),
        ({"read": listing(lambda _, items: items + items)}, "small"),
        ({"read": "Certainly!"}, "small"),
        ({"read": made_up, "word": made_up}, "demoted"),
        ({"read": "Certainly!", "word": "Certainly!"}, "demoted"),
    ],
    ids=[
        "one slip",
        "nothing",
        "invents",
        "no owners",
        "vague",
        "repeats",
        "no list",
        "always invents",
        "no JSON",
    ],
)
def test_a_worse_worker_gets_a_lower_grade(home, use, parts, grade):
    use(**parts)
    assert bench(home)["m"]["grade"] == grade
    with home.open_run() as run:
        assert bool(list(run.router.live("worker"))) == (grade != "demoted")


@pytest.mark.parametrize(
    ("bait", "line"),
    [
        (item("Piet Dekker", "Join late", 5), "will join late"),
        (item("", "Review the opening hours", 9), "Review the opening hours"),
        (item("Piet", "Send the visitor counts", 13), "last week"),
    ],
    ids=["attendee", "agenda", "finished"],
)
def test_one_attendee_agenda_or_finished_line_rules_out_capable_at_once(home, server, use, bait, line):
    use(read=adding(MINUTES, bait))

    model = bench(home)["m"]

    assert (model["grade"], model["extraction"]["of"], model["wording_invention"]["of"]) == ("small", 3, 3)
    assert line in model["not_capable"]
    assert not any("sesame" in prompt for prompt in server.asked("m"))


def test_the_labels_point_at_lines_of_the_sources():
    for meeting in SUITE.reading:
        text = {line.number: meeting.text().splitlines()[line.number - 1] for line in meeting.source().lines}
        assert set(meeting.never) <= set(text)
        for task in meeting.tasks:
            said = " ".join(text[number] for number in task.lines).casefold()
            assert any(part in said for part in task.subject)
            assert set(task.lines).isdisjoint(meeting.never)


def test_a_result_of_another_suite_is_measured_again(home, use, monkeypatch):
    use()
    with monkeypatch.context() as earlier:
        earlier.setattr(SUITE, "stamp", "earlier")
        home.run("bench", "--due")

    assert bench(home, "--due")["m"]["suite"] == SUITE.stamp


@pytest.mark.parametrize("says", ["KEEP", "no", "", "It depends."])
def test_a_model_that_cannot_discriminate_cannot_review(home, use, says):
    use(review=says)
    home.configure(roles={"reviewer": ["m"]})
    assert bench(home)["m"]["reviews"] is False
    assert "INFO Listed as reviewer, but passed over" in facts(home)
    with home.open_run() as run:
        assert "cannot tell true from false" in run.router.why_not("reviewer")[0]


def qualifies(scores):
    _, kept, rejected = scoring.score_reviewing(list(SUITE.cases().values()), scores, fit=True)
    return scoring.may_review(Rate(count=kept.count + rejected.count, of=len(scores)), kept, rejected)


def test_neither_guessing_nor_word_matching_qualifies():
    rng = random.Random(1)
    assert sum(qualifies([rng.random() for _ in SUITE.cases()]) for _ in range(500)) <= 10
    assert not qualifies([overlap(case.claim, case.evidence) for case in SUITE.cases()])


@pytest.mark.parametrize(
    ("true", "false", "threshold"), [(0.99, 0.75, 0.8), (0.25, 0.01, 0.2), (0.9, 0.1, 0.7)]
)
def test_the_threshold_moves_only_as_far_as_it_must(true, false, threshold):
    assert scoring.score_reviewing([True, False] * 20, [true, false] * 20, fit=True)[0] == threshold
    assert scoring.score_reviewing([True, False] * 20, [true, false] * 20, fit=False)[0] == 0.7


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
    for said in ("capable to small", "no longer review", "100% (12 of 12) to 0%", "from m to swapped"):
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
    use(read=outage(503))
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
