"""Short cases on the builtin worker's weights. On two cores it reads about 30 tokens a second."""

import datetime as dt

import pytest

from core.config.models import BUILTIN_JUDGE
from core.models.types import BadReply, Case

pytestmark = pytest.mark.real

MEETING = """\
Attendees:
- Dana
- Lukas
- Priya

Priya: The insurance form still has not gone to the broker.
Dana: Oh, right. I'll send it by Friday.
Lukas: Good. I already renewed the domain last week.
"""


@pytest.mark.parametrize("worker", ["builtin_worker", "ollama", "llama_server"])
def test_a_task_gets_its_subject_owner_and_date_and_attendees_get_none(home, request, judge_folder, worker):
    home.configure(
        models={"worker": request.getfixturevalue(worker), "judge": {"builtin": BUILTIN_JUDGE}},
        roles={"worker": "worker", "reviewer": "judge"},
        lanes={"action-items": {"sources": "meetings"}},
    )
    monday = dt.date.today() - dt.timedelta(days=dt.date.today().weekday())
    home.write(f"meetings/{monday} sync.txt", MEETING)

    def read_and_review():
        for result in (home.run("lane", "action-items"), home.run("review")):
            assert result.code == 0, result.out
        return home.query("SELECT * FROM calls")

    calls = read_and_review()
    items = home.run("queue", "--all").json["items"]
    friday = str(monday + dt.timedelta(days=4))
    assert [(item["owner"], item["due"], item["state"]) for item in items] == [("Dana", friday, "open")]
    assert "insurance form" in items[0]["claim"].lower()
    assert {(call["model"], call["estimated"]) for call in calls} == {("worker", 0), ("judge", 0)}
    assert read_and_review() == calls


def test_the_same_weights_under_three_runtimes_are_one_model(home, builtin_worker, ollama, llama_server):
    home.configure(models={"a": builtin_worker, "b": ollama, "c": llama_server})
    with home.open_run() as run:
        models = [run.router.model(name) for name in "abc"]
        assert all(first.is_same(second.about.marks) for first in models for second in models)


@pytest.mark.parametrize("kind", ["ollama", "llama_server"])
def test_a_prompt_that_overflows_unforeseen_is_an_error(home, request, kind):
    home.configure(models={"m": request.getfixturevalue(kind) | {"context": 4096}})
    with home.open_run(budget=120) as run:
        # A token a character, which is four times the estimate.
        (score,) = run.router.model("m").judge([Case("1,2,3,4,5," * 600, "It is a number.", "True?")])
    assert isinstance(score, BadReply)
    assert "HTTP 400" in str(score)
