import pytest

from core.config.models import BUILTIN_JUDGE
from core.models.types import BadReply, Case
from tests.support.home import SHARED

pytestmark = pytest.mark.real

MEETING = """\
Dana: Right, the budget. Omar has been asking for it.
Dana: I'll send the revised budget to Omar by Friday.
Lukas: Good. I already renewed the domain last week.
Dana: Could you also repaint the office, Lukas?
Lukas: No, I won't do that.
Priya: A rooftop garden would be nice one day.
Lukas: I will order the replacement batteries from the supplier tomorrow.
Dana: Thanks, everyone.
"""


@pytest.fixture(params=["builtin_worker", "ollama", "llama_server"])
def pair(request, home):
    home.configure(
        models={"worker": request.getfixturevalue(request.param), "judge": {"builtin": BUILTIN_JUDGE}},
        roles={"worker": "worker", "reviewer": "judge"},
        lanes={"action-items": {"sources": "meetings"}},
    )


def read_and_review(home):
    lane = home.run("lane", "action-items")
    assert lane.code == 0, lane.out
    review = home.run("review")
    assert review.code == 0, review.out
    return [finding for finding in review.reports[0]["findings"] if finding["verdict"] == "KEEP"]


def test_true_items_are_kept_and_a_second_run_asks_nothing(home, pair):
    home.write("meetings/2027-01-04 sync.txt", MEETING)
    kept = read_and_review(home)
    assert sorted((item["owner"], item["due"]) for item in kept) == [
        ("Dana", "2027-01-08"),
        ("Lukas", "2027-01-05"),
    ]
    assert all(item["evidence"][0]["quote"] in MEETING for item in kept)
    calls = home.query("SELECT * FROM calls")
    assert {(call["model"], call["estimated"]) for call in calls} == {("worker", 0), ("judge", 0)}
    assert home.run("lane", "action-items").code == home.run("review").code == 0
    assert home.query("SELECT * FROM calls") == calls


def test_a_recorded_meeting_yields_findings(home, pair):
    meeting = SHARED / "ami/ES2002a.txt"
    if not meeting.exists():
        pytest.skip("the AMI meetings are not beside the checkout")
    home.write("meetings/meeting.txt", meeting.read_bytes())
    assert read_and_review(home)


def test_the_bench_qualifies_the_builtin_pair_but_not_its_worker_as_reviewer(home, weights):
    del home.settings["models"]
    home.configure()
    worker, judge = home.run("bench").reports[0]["models"]
    assert (worker["grade"], worker["reviews"], worker["error"]) == ("small", False, None)
    assert judge["reviews"]
    assert 0.2 <= judge["threshold"] <= 0.8


def test_the_same_weights_under_three_runtimes_are_one_model(home, builtin_worker, ollama, llama_server):
    home.configure(models={"a": builtin_worker, "b": ollama, "c": llama_server})
    with home.open_run() as run:
        models = [run.router.model(name) for name in "abc"]
        assert all(first.is_same(second.about.marks) for first in models for second in models)


@pytest.mark.parametrize("kind", ["ollama", "llama_server"])
def test_a_prompt_that_overflows_unforeseen_is_an_error(home, request, kind):
    home.configure(models={"m": request.getfixturevalue(kind) | {"context": 4096}})
    with home.open_run(budget=120) as run:
        # A token a digit, which is four times the estimate.
        (score,) = run.router.model("m").judge([Case("1234567890" * 600, "It is a number.", "True?")])
    assert isinstance(score, BadReply)
    assert "HTTP 400" in str(score)
