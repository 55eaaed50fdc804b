"""`ask` with a worker that calls tools, a reviewer that cannot read questions, and a recent exam."""

import contextlib
import dataclasses
import io
import re
import time

import pytest
import time_machine

from assistant.ask import loop, restating
from cli.main import main
from core.models.router import Router
from tests.support.models import honest_reviewer
from tests.support.server import last_message

MEETING = """\
Dana: I'll send the revised budget to Omar by Friday.
Lukas: There is a risk that the strap supplier misses our deadline.
"""
BUDGET, BY_FRIDAY = "When is the budget due?", "Dana will send the budget by Friday."


def saying(text, **more):
    return {"sentences": [{"text": text, "passage": "A"}], "answered": True, **more}


def calling(tool, **arguments):
    return {"call": {"tool": tool, "arguments": arguments}}


@pytest.fixture
def replies(home, server, monkeypatch):
    """Have the worker give these replies in turn, and the last from then on."""
    home.write("Meetings/sync.txt", MEETING)

    def use(*said, grade="capable", refused="nothing at all"):
        waiting = list(said)
        reviewer = honest_reviewer(monkeypatch, lambda case: "no" if f"Claim: {refused}" in case else "yes")
        models = {
            "big": server.model("big", lambda _: waiting.pop(0) if waiting[1:] else waiting[0], grade=grade),
            "judge": server.model("judge", reviewer),
        }
        roles = {"worker": ["big"], "reviewer": ["judge"]}
        home.configure(models=models, roles=roles, lanes={"action-items": {"sources": ["Meetings"]}})

    return use


def test_a_capable_worker_mends_its_call_and_answers_from_what_it_found(home, server, replies):
    replies(calling("search", query="budget"), calling("search", words="budget"), saying(BY_FRIDAY))
    result = home.run("ask", "When do the finances arrive?").json
    assert (result["answer"], result["calls"][1]) == (BY_FRIDAY, 'search {"words": "budget"}')
    first, second, third = server.asked("big")
    assert "[A]" not in first and "Error: search takes" in second and "`query`" in second
    assert "Gave A." in third and "sync.txt, line: 1" in third


def test_a_worker_that_never_stops_calling_is_stopped(home, server, replies):
    replies(calling("tasks"))
    result = home.run("ask", BUDGET)
    assert (result.code, len(result.json["calls"])) == (75, loop.MOST_CALLS)
    assert len(server.asked("big")) == loop.MOST_CALLS + 1
    assert "made this call before" in server.asked("big")[-1] and "No more calls" in server.asked("big")[-1]
    assert "revised budget" in result.json["passages"][0]["text"]


@pytest.mark.parametrize("cap", ["TIME_FOR_CALLS", "CONTEXT_FOR_CALLS"])
def test_no_call_is_offered_past_a_cap(home, server, replies, monkeypatch, cap):
    monkeypatch.setattr(loop, cap, 0)
    replies(saying(BY_FRIDAY))
    assert home.run("ask", BUDGET).json["answer"] == BY_FRIDAY
    assert "No more calls" in server.asked("big")[0]


def test_an_empty_reply_is_not_taken_for_no_answer(home, replies):
    replies({})
    assert home.run("ask", BUDGET).code == 75


def test_a_small_worker_gets_no_tools(home, server, replies):
    replies(saying(BY_FRIDAY) | calling("tasks"), grade="small")
    assert home.run("ask", BUDGET).json["calls"] == []
    assert '"call"' not in str(server.prompts)


def test_the_first_passages_show_before_any_model_is_asked(home, server, replies):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    replies()
    shown, terminal = [], Terminal()
    server.script["big"] = lambda _: shown.append(terminal.getvalue()) or saying("No.", answered=False)
    with contextlib.redirect_stderr(terminal):
        main(["--config", str(home.file), "ask", BUDGET])
    assert "revised budget" in shown[0]


@pytest.mark.parametrize(
    ("notes", "is_list", "partial"), [(9, True, True), (9, False, False), (2, True, False)]
)
def test_a_list_from_some_of_the_passages_may_be_partial(home, replies, notes, is_list, partial):
    for number in range(notes):
        home.write(f"vault/{number}.md", f"Lamps are sold in the shop at pier {number}.")
    replies(saying("Lamps are sold in a shop.", is_list=is_list))
    result = home.run("ask", "Where are lamps sold?").json
    assert (result["partial"], "may be partial" in result["summary"]) == (partial, partial)


def test_ask_reuses_a_pass_for_a_day_and_review_never_does(home, server, replies):
    def cases(*command):
        server.prompts.clear()
        home.run(*command)
        return len(server.asked("judge"))

    replies(saying(BY_FRIDAY))
    assert cases("ask", BUDGET) > 15
    assert cases("ask", BUDGET) == 2
    with time_machine.travel(time.time() + 25 * 3600):
        assert cases("ask", BUDGET) > 15
    assert cases("ask", BUDGET) > 15
    report = home.write(
        "report.json",
        '{"lane": "x", "sources": [{"id": 1, "path": "Meetings/sync.txt"}], "findings": [{"claim": '
        '"A budget is revised.", "evidence": [{"source": 1, "quote": "send the revised budget"}]}]}',
    )
    server.script["judge"] = "yes"
    assert cases("review", report) > 5
    assert home.run("ask", BUDGET).code == 75


@pytest.fixture
def blind_reviewer(monkeypatch):
    """The scripted reviewer, described as the entailment model is."""
    opened = Router._open

    def open_model(router, name):
        model = opened(router, name)
        model.about = dataclasses.replace(model.about, chats=name != "judge")
        return model

    monkeypatch.setattr(Router, "_open", open_model)


def test_a_blind_reviewer_judges_the_restated_question(home, server, replies, blind_reviewer):
    replies(
        saying(BY_FRIDAY),
        {"statement": "The budget is due ___."},
        {"gap": "by Friday", "told": True},
        grade="small",
    )
    assert home.run("ask", BUDGET).json["answer"] == BY_FRIDAY
    assert server.asked("big")[1] == BUDGET
    assert "Claim: The budget is due by Friday.\n" in server.asked("judge")[-1]


@pytest.mark.parametrize(
    "gap", ["Lukas", None, "the strap supplier", "risk " * (restating.MOST_GAP_WORDS + 1)]
)
def test_a_true_sentence_that_misses_the_question_is_no_answer(home, replies, blind_reviewer, gap):
    copied = saying("There is a risk that the strap supplier misses the deadline.")
    restated = {"statement": "The strap supplier is ___."}
    replies(
        copied,
        restated,
        {"gap": gap or "a risk", "told": bool(gap)},
        grade="small",
        refused="The strap supplier is Lukas",
    )
    result = home.run("ask", "Who is the strap supplier?")
    assert (result.code, result.json["answer"]) == (0, None)
    assert re.search(r"“The strap supplier is (___|Lukas)\.”", result.json["dropped"][0]["reason"])


def test_a_copied_line_gives_way_to_the_restated_question(home, replies, blind_reviewer):
    copied = saying(MEETING.splitlines()[0])
    replies(copied, {"statement": "___ sends the budget."}, {"gap": "Dana", "told": True}, grade="small")
    assert home.run("ask", "Who sends the budget?").json["answer"] == "Dana sends the budget."


def test_a_restatement_must_keep_the_person_asked_about(home, server, replies, blind_reviewer):
    replies(saying(BY_FRIDAY), {"statement": "The budget is sent ___."}, grade="small")
    result = home.run("ask", "When will Lukas send the budget?")
    assert (result.code, result.json["answer"]) == (75, None)
    assert "keep the name Lukas" in last_message(server.prompts[-1])
