import pytest

from core import state
from core.models.grades import save_grade
from core.models.types import ModelUnavailable, Prompt
from tests.support.server import ScriptedServer

PROMPT = Prompt("Count.", "How many?")


def outage(_):
    return lambda handler: handler.send_json({"error": "gone"}, 503)


def test_the_first_live_model_runs_and_is_recorded(home, router, server, shape):
    stopped = ScriptedServer()
    stopped.stop()
    opened = router(
        off=stopped.model("off", {"number": 1}),
        failing=server.model("failing", outage),
        up=server.model("up", {"number": 3}),
        spare=server.model("spare", {"number": 4}),
    )
    assert [opened.ask("worker", PROMPT, shape)[1].number for _ in range(2)] == [3, 3]
    calls = [tuple(row.values()) for row in home.query("SELECT model, outcome FROM calls")]
    assert calls == [("failing", "down"), ("up", "ok"), ("up", "ok")]
    assert "nothing answers" in opened.why_not("worker")[0]


def test_a_model_that_was_down_is_tried_again_next_run(router, server, shape):
    with pytest.raises(ModelUnavailable, match=r"No worker is available \(m: HTTP 503"):
        router(m=server.model("m", outage)).ask("worker", PROMPT, shape)
    assert router(m=server.model("m", {"number": 7})).ask("worker", PROMPT, shape)[1].number == 7


def test_grades_decide_the_roles_and_the_config_overrules(home, router, server):
    with home.open_run() as run:
        save_grade(run.db, "inventor", worker="demoted", reviews=True, threshold=0.8)
        save_grade(run.db, "stamp", worker="capable", reviews=False)
    opened = router(**{name: server.model(name, "") for name in ("inventor", "stamp", "new")})
    assert [(model.name, model.capable) for model in opened.live("worker")] == [
        ("stamp", True),
        ("new", False),
    ]
    assert [(m.name, m.grade.threshold) for m in opened.live("reviewer")] == [("inventor", 0.8), ("new", 0.7)]
    assert router(m=server.model("inventor", "", grade="capable")).pick("worker").capable


def test_steps_take_turns_at_the_models(home, router, server):
    with state.lock(home.state, "models"), pytest.raises(ModelUnavailable, match="another step"):
        router(m=server.model("m", "")).pick("worker")
    assert router(m=server.model("m", "")).pick("worker").name == "m"
