import dataclasses
import os
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli import steps
from core.models.model import Model
from lanes.ask.question import read_question
from lanes.ask.statement import statement
from tests.support.home import git
from tests.support.models import honest_reviewer, use_pair
from tests.support.server import last_message

MEETING = """\
Omar: We decided to use the larger battery in every lamp.
Dana: I'll send the revised budget to Omar by Friday.
Lukas: There is a risk that the strap supplier misses our deadline.
Priya: One open question is whether we sell a rear light in June.
"""
BUDGET = "When is the budget due?"


@pytest.fixture(autouse=True)
def meeting(home):
    home.configure(me="Omar", lanes={"action-items": {"sources": ["Meetings"]}})
    return home.write("Meetings/sync.txt", MEETING)


@pytest.fixture
def pair(home, server, monkeypatch):
    def use(answer, says=lambda prompt: "yes", reviewer=None):
        models = {
            "big": server.model("big", answer if callable(answer) else {"answer": answer}, grade="capable"),
            "judge": server.model("judge", reviewer or honest_reviewer(monkeypatch, says)),
        }
        home.configure(models=models, roles={"worker": ["big"], "reviewer": ["judge"]})

    return use


def texts(home, question):
    return " ".join(passage["text"] for passage in home.run("ask", question).json["passages"])


def test_an_answer_comes_with_its_quote_and_location(home, pair, meeting, server):
    pair("by Friday")
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (0, "By Friday.")
    (sentence,) = result.json["sentences"]
    assert sentence["claim"] == "the budget is due by Friday."
    assert (sentence["quote"]["path"], sentence["quote"]["lines"]) == (str(meeting), [2, 2])
    shown = home.cli("ask", *BUDGET.split()).out
    assert "Dana: “I'll send the revised budget to Omar by Friday.”" in shown
    assert f"{meeting}, line 2" in shown
    assert not any("tools" in body for body in server.prompts)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (BUDGET, "none"),
        (BUDGET, "by Monday"),
        (BUDGET, "to Omar"),
        ("Where is the strap supplier?", "There is a risk"),
        ("How big is the revised budget?", "I'll send the revised budget to Omar by Friday."),
        ("Who is the strap supplier?", "the strap supplier"),
        ("When do we sell a rear light?", "in June"),
        ("When is the battery delivered?", "by Friday"),
        ("What did we decide about the strap?", "We decided to use the larger battery in every lamp."),
        (
            "What did we decide about the strap?",
            "There is a risk that the strap supplier misses our deadline.",
        ),
    ],
)
def test_code_refuses_what_does_not_answer_even_if_the_reviewer_would_keep_it(home, pair, question, said):
    pair(said)
    result = home.run("ask", question)
    assert (result.code, result.json["answer"]) == (0, None)
    assert result.json["passages"]


def test_the_reviewer_judges_the_answer_inside_the_question(home, pair):
    pair("Lukas", says=lambda prompt: "no" if "Claim: the strap supplier is Lukas." in prompt else "yes")
    out = home.cli("ask", "Who is the strap supplier?").out
    assert out.startswith("Nothing that was searched supports an answer. The closest passages:")
    assert "misses our deadline" in out


def test_a_reviewer_that_approves_everything_gives_no_answer(home, pair):
    pair("by Friday", reviewer="yes")
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)
    assert "voided" in result.json["summary"]


def test_the_worker_does_not_review_itself(home, pair):
    pair("by Friday")
    home.configure(roles={"worker": ["big"], "reviewer": ["big"]})
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)


def test_with_no_model_up_the_passages_are_listed(home, pair, server):
    pair("by Friday")
    server.stop()
    result = home.cli("ask", BUDGET)
    assert result.code == 75
    assert result.out.startswith("No answer could be checked: No worker is available")
    assert "revised budget" in result.out


def test_calls_are_capped_however_many_notes_match(home, pair, server):
    for number in range(40):
        home.write(f"vault/{number}.md", f"The budget of project {number} is large.")
    pair("none")
    assert len(home.run("ask", BUDGET).json["passages"]) == len(server.asked("big")) == 5


def test_at_the_time_cap_it_gives_what_it_has(home, pair, server, monkeypatch):
    home.write("vault/Old.md", "An old budget was lost.")

    def worker(body):
        if "Friday" not in last_message(body):
            server.stopping.wait(30)
        return {"answer": "by Friday"}

    pair(worker)
    monkeypatch.setattr(steps, "ASK", dataclasses.replace(steps.ASK, budget=5))
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, "By Friday.")


def test_a_notes_title_backs_the_answer(home, pair):
    home.write("vault/Firefly.md", "It is a lamp.\n\nThe warranty runs for two years.")
    pair("two years")
    assert home.run("ask", "How long is the Firefly warranty?").json["answer"] == "Two years."


def test_a_notes_properties_can_answer(home, pair):
    home.write(
        "vault/Alien.md", '---\nyear:\ndirector:\n  - "[[Ridley Scott]]"\npassword: |\n  x7Gq29zLp\n---\n'
    )
    pair("Ridley Scott")
    result = home.run("ask", "Who is the director of Alien?")
    assert result.json["answer"] == "Ridley Scott."
    assert result.json["sentences"][0]["quote"]["lines"] == [3, 3]
    assert "x7Gq29zLp" not in result.out


def test_a_hesitant_yes_gives_no_answer(home, pair, monkeypatch):
    pair("by Friday")
    judge = Model.judge
    monkeypatch.setattr(Model, "judge", lambda *given: [min(score, 0.8) for score in judge(*given)])
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (0, None)


def test_a_small_worker_chooses_among_whole_phrases_of_the_passage(home, pair, server):
    home.write("vault/Lamp.md", "The lamp costs twenty five euros.")
    pair("twenty five euros")
    del home.settings["models"]["big"]["grade"]
    home.configure()
    assert home.run("ask", "How much does the lamp cost?").json["answer"] == "Twenty five euros."
    assert str(["twenty five", "twenty five euros", "none"]) in str(server.prompts[0])


def test_a_decision_is_answered_in_a_sentence(home, pair):
    pair("We decided to use the larger battery.")
    answer = home.run("ask", "what did we decide about the battery?").json["answer"]
    assert answer == "We decided to use the larger battery."


def test_what_is_owed_comes_from_the_queue_until_it_is_ticked_off(home, server, monkeypatch, pair):
    claim = "Dana will send the revised budget to Omar"
    use_pair(home, server, monkeypatch, {"budget": f"{claim}."})
    home.run("lane", "action-items")
    home.run("review")
    pair(claim)
    (sentence,) = home.run("ask", "what does Dana owe me?").json["sentences"]
    assert sentence["text"].startswith(claim)
    assert sentence["quote"]["kind"] == "queue"
    for question in (
        "what's on Dana's plate?",
        "who owes me?",
        "what is due in two weeks?",
        "list open tasks",
    ):
        assert home.run("ask", question).json["answer"].startswith(claim)
    for question in ("what do I owe Dana?", "what does Lukas owe me?", "what is overdue?"):
        assert home.run("ask", question).json["answer"] is None
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text(note.read_text().replace("[ ]", "[x]"))
    assert home.run("ask", "what does Dana owe me?").json["answer"] is None


def test_a_promise_that_no_lane_has_read_is_owed_too(home, pair):
    pair("Dana will send the revised budget to Omar.")
    assert "revised budget" in home.run("ask", "what does Dana owe me?").json["answer"]
    assert home.run("ask", "what do I owe Dana?").json["answer"] is None


@pytest.mark.parametrize(
    ("question", "answered"),
    [
        ("when did the NAS backup last run?", True),
        ("is the backup ok?", True),
        ("how big is the NAS backup?", True),
        ("when did the photo backup last run?", False),
        ("when will the NAS backup run?", False),
        ("when did the NAS backup last fail?", False),
        ("who runs the NAS backup?", False),
        ("is the NAS backup encrypted?", False),
        ("how long does the NAS backup run?", False),
    ],
)
def test_a_probe_answers_only_what_it_knows(home, question, answered):
    os.utime(home.write("nas.tar", "data"), (time.time() - 5 * 3600,) * 2)
    home.configure(probes=[{"kind": "freshness", "name": "NAS backup", "path": "*.tar", "max_age": "26h"}])
    assert ("nas.tar is 5 hours old" in (home.run("ask", question).json["answer"] or "")) == answered


def test_the_run_records_say_when_a_step_ran(home):
    home.run("filter")
    assert home.run("ask", "when did the filter last run?").json["answer"].startswith("filter: last started")
    assert home.run("ask", "is the filter working?").json["answer"] is None


def test_changed_and_deleted_files_leave_the_index(home):
    note = home.write("vault/Door.md", "The door is painted green.")
    assert "green" in texts(home, "door")
    note.write_text("The door is painted blue now.")
    assert texts(home, "door") == "The door is painted blue now."
    assert texts(home, "green") == ""
    note.unlink()
    assert texts(home, "door") == ""
    assert home.query("SELECT * FROM index_stems('door')") == []


def test_an_unchanged_file_is_not_read_again(home, monkeypatch):
    texts(home, "budget")
    monkeypatch.setattr("facts.readers.read_source", None)
    assert "budget" in texts(home, "budget")


def test_a_missing_folder_is_said_and_the_rest_is_searched(home, pair):
    home.configure(lanes={"action-items": {"sources": ["Meetings", "Unmounted"]}})
    pair("by Friday")
    result = home.cli("ask", BUDGET)
    assert result.code == 1
    assert "Unmounted: does not exist" in result.err
    assert result.out.startswith("By Friday.")


def test_an_unreadable_file_is_named_every_time(home):
    home.write("vault/scan.pdf", "not a PDF")
    assert all("scan.pdf" in home.cli("ask", BUDGET).out for _ in range(2))


def test_files_left_unindexed_are_counted(home, monkeypatch):
    monkeypatch.setattr(steps, "ASK", dataclasses.replace(steps.ASK, budget=0))
    result = home.run("ask", BUDGET)
    assert result.code == 75
    assert "1 older file, still to be indexed" in result.json["summary"]


def test_secrets_reach_neither_the_index_nor_the_output(home, pair, server):
    secret = "ghp_" + "a1b2c3d4e5f6" * 3
    home.write("vault/Deploy.md", f"# Key {secret}\n\nThe deploy token is {secret} for now.")
    pair("none")
    out = home.run("ask", f"Is the deploy token {secret}?").out
    assert "deploy token" in out
    stored = b"".join(path.read_bytes() for path in home.state.rglob("*") if path.is_file())
    assert secret[4:] not in f"{out} {server.prompts} {stored}"


def test_generated_notes_and_untracked_files_are_not_searched(home):
    home.write("vault/Moved.md", "---\ngenerated_by: nightlanes\n---\nThe walrus is invented.")
    home.write("shop/README.md", "The walrus is documented.")
    git(home.root / "shop", "init")
    git(home.root / "shop", "add", ".")
    home.write("shop/venv/notes.txt", "The walrus is installed.")
    home.configure(lanes={"codebase-sentinel": {"sources": ["shop"]}})
    assert texts(home, "walrus") == "The walrus is documented."


def test_other_words_for_the_same_thing_are_found(home):
    assert "larger battery" in texts(home, "which is the big one we picked?")


@pytest.mark.parametrize("question", ['budget" OR (NEAR * -', "budget 预算 é\x1b[2J", "words:budget^"])
def test_a_question_is_never_query_syntax(home, question):
    assert "budget" in texts(home, question)


@pytest.mark.parametrize("question", ["", "what is it?", "word " * 200])
def test_an_empty_or_overlong_question_is_bad_usage(home, question):
    assert home.run("ask", question).code == 2


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Who's writing the manual?", "Priya", "Priya is writing the manual."),
        ("Who is the photographer?", "Omar", "the photographer is Omar."),
        ("What colour is my bike?", "red", "the colour of Omar's bike is red."),
        ("How many samples will Lukas print?", "three", "Lukas will print three samples."),
        ("Why can't Mei come?", "she is ill", "Mei can not come because she is ill."),
        ("Has the parcel arrived?", "no", "the parcel has not arrived."),
    ],
)
def test_an_answer_fills_the_gap_in_its_question(question, answer, expected):
    assert statement(read_question(question), answer, "Omar") == expected


WORDS = "who what how much is did not the lab to I open ? , 's by whom"


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_question_can_be_read_and_filled(words):
    question = read_question(" ".join(words))
    assert "Zed" in statement(question, "Zed", "") or question.kind == "yes-no"
