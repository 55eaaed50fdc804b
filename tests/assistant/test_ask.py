import dataclasses
import os
import re
import time

import pytest

from cli import steps
from review import queue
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
BY_FRIDAY = "Dana will send the budget by Friday."
OWED = "Dana: Send the revised budget to Omar"
SILENT = {"sentences": [{"text": "The passages do not say.", "passage": "A"}], "answered": False}


def answering(sentences):
    """A worker: `sentences` maps each of its sentences to words of the passages that it cites."""

    def worker(body):
        shown = re.findall(r"(?ms)^\[([A-Z])\] (.*?)\n\n", last_message(body))
        said = []
        for text, words in sentences.items():
            first, *also = [letter for letter, passage in shown if re.search(words, passage)] or ["Z"]
            said.append({"passage": first, "text": text, "also": next(iter(also), None)})
        return {"sentences": said, "answered": True}

    return worker


@pytest.fixture(autouse=True)
def meeting(home):
    home.configure(me="Omar", lanes={"action-items": {"sources": ["Meetings"]}})
    return home.write("Meetings/sync.txt", MEETING)


@pytest.fixture
def pair(home, server, monkeypatch):
    def use(worker=None, says=lambda prompt: "yes", reviewer=None):
        models = {
            "big": server.model("big", worker or answering({BY_FRIDAY: "Friday"})),
            "judge": server.model("judge", reviewer or honest_reviewer(monkeypatch, says)),
        }
        home.configure(models=models, roles={"worker": ["big"], "reviewer": ["judge"]})

    return use


def texts(home, question):
    return " ".join(passage["text"] for passage in home.run("ask", question).json["passages"])


def test_an_answer_comes_with_its_quote_and_location(home, pair, meeting, server):
    pair()
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (0, BY_FRIDAY)
    (sentence,) = result.json["sentences"]
    assert (sentence["claim"], sentence["quote"]["path"]) == (BY_FRIDAY, str(meeting))
    shown = home.cli("ask", *BUDGET.split()).out
    assert "Dana: I'll send the revised budget to Omar by Friday." in shown
    assert f"{meeting}, line" in shown
    assert not any("tools" in body for body in server.prompts)


def test_the_worker_sees_source_date_and_speaker_and_the_question_last(home, pair, server):
    home.write("Meetings/2026-03-02 Straps.txt", "Lukas: The buckle is made of brass.\nOmar: Good to know.")
    pair(SILENT)
    home.run("ask", "What is the buckle made of?")
    (prompt,) = server.asked("big")
    assert "Straps, 2026-03-02\nLukas: The buckle is made of brass." in prompt
    assert prompt.endswith("Omar asks: What is the buckle made of?")


def test_a_sentence_may_rest_on_several_passages(home, pair):
    home.write("vault/Money.md", "The revised budget comes to 4,000 euros.")
    said = "Dana will send a budget of 4,000 euros by Friday."
    pair(answering({said: "budget"}))
    (sentence,) = home.run("ask", BUDGET).json["sentences"]
    assert (sentence["text"], len(sentence["quotes"])) == (said, 2)


def test_a_worker_that_finds_no_answer_costs_no_review(home, pair, server):
    pair(SILENT)
    result = home.cli("ask", "Who is the strap supplier?")
    assert result.out.startswith("Nothing that was searched supports an answer. The closest passages:")
    assert "misses our deadline" in result.out
    assert (result.code, server.asked("judge")) == (0, [])


@pytest.mark.parametrize(
    ("said", "citing", "verdict"),
    [
        ("The budget is 900 euros.", "Friday", "DROP"),
        ("The budget is revised.", "no such passage", "DROP"),
        ("The budget is late.", "Friday", "REJECT"),
    ],
)
def test_each_sentence_is_judged_and_a_loss_is_recorded(home, pair, said, citing, verdict):
    pair(
        answering({said: citing, BY_FRIDAY: "Friday"}),
        says=lambda prompt: "no" if "The budget is late" in prompt else "yes",
    )
    result = home.run("ask", BUDGET).json
    (loss,) = result["dropped"]
    assert (result["answer"], loss["text"], loss["verdict"]) == (BY_FRIDAY, said, verdict)
    assert loss["reason"]
    shown = home.cli("ask", BUDGET).out
    assert "Left out: 1 sentence" in shown and said not in shown


def test_an_unusable_reply_is_not_taken_for_no_answer(home, pair):
    pair("junk")
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)


def test_the_next_worker_answers_when_one_goes_down(home, pair, server):
    pair()
    home.settings["models"]["down"] = server.model("down", lambda _: lambda reply: reply.send_json({}, 503))
    home.configure(roles={"worker": ["down", "big"], "reviewer": ["judge"]})
    assert home.run("ask", BUDGET).json["answer"] == BY_FRIDAY


def test_a_reviewer_that_approves_everything_gives_no_answer(home, pair):
    pair(reviewer="yes")
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)
    assert "voided" in result.json["summary"]


def test_the_worker_does_not_review_itself(home, pair):
    pair()
    home.configure(roles={"worker": ["big"], "reviewer": ["big"]})
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)


def test_with_no_model_up_the_passages_are_listed(home, pair, server):
    pair()
    server.stop()
    result = home.cli("ask", BUDGET)
    assert result.code == 75
    assert result.out.startswith("No answer could be checked: No worker is available")
    assert "revised budget" in result.out


def test_calls_are_capped_however_many_notes_match(home, pair, server):
    for number in range(40):
        home.write(f"vault/{number}.md", f"The budget of project {number} is large.")
    pair(SILENT)
    assert len(home.run("ask", BUDGET).json["passages"]) == 5
    (prompt,) = server.asked("big")
    assert len(re.findall(r"(?m)^\[[A-Z]\] ", prompt)) == 5


def test_at_the_time_cap_it_gives_the_passages(home, pair, server, monkeypatch):
    pair(lambda _: server.stopping.wait(30))
    monkeypatch.setattr(steps, "ASK", dataclasses.replace(steps.ASK, budget=4))
    result = home.run("ask", BUDGET)
    assert (result.code, result.json["answer"]) == (75, None)
    assert "revised budget" in result.json["passages"][0]["text"]


def test_a_notes_title_backs_the_answer(home, pair):
    home.write("vault/Firefly.md", "It is a lamp.\n\nThe warranty runs for two years.")
    said = "The Firefly warranty runs for two years."
    pair(answering({said: "warranty"}))
    assert home.run("ask", "How long is the Firefly warranty?").json["answer"] == said


def test_a_notes_properties_can_answer(home, pair):
    home.write(
        "vault/Alien.md", '---\nyear:\ndirector:\n  - "[[Ridley Scott]]"\npassword: |\n  x7Gq29zLp\n---\n'
    )
    pair(answering({"Ridley Scott directed Alien.": "Ridley"}))
    result = home.run("ask", "Who is the director of Alien?")
    assert result.json["answer"] == "Ridley Scott directed Alien."
    assert "x7Gq29zLp" not in result.out


@pytest.fixture
def queued(home, server, monkeypatch):
    use_pair(home, server, monkeypatch, {"budget": f"{OWED}."})
    home.run("lane", "action-items")
    home.run("review")
    server.prompts.clear()


@pytest.mark.parametrize(
    "question", ["what does Dana owe me?", "what's on our plate?", "what do we have to do?"]
)
def test_a_queue_item_answers_in_its_own_words(home, server, queued, pair, question):
    pair(answering({"Dana owes 12 walruses.": "Open task"}))
    (sentence,) = home.run("ask", question).json["sentences"]
    assert sentence["text"].startswith(OWED)
    assert (sentence["quote"]["kind"], sentence["claim"], server.asked("judge")) == ("queue", None, [])


def test_a_list_from_a_longer_queue_is_said_to_be_partial(home, queued, pair, monkeypatch):
    pair(answering({"Dana owes it.": "Open task"}))
    assert "nightlanes queue" not in home.cli("ask", "what does Dana owe?").out
    items = queue.items
    monkeypatch.setattr(queue, "items", lambda *given: items(*given) * 6)
    assert "the queue has more items than were read" in home.cli("ask", "what does Dana owe?").out


def test_with_no_model_up_the_queue_item_is_listed_first(home, queued):
    home.configure(models={}, roles={})
    assert home.run("ask", "what does Dana owe me?").json["passages"][0]["task"].startswith(OWED)
    assert OWED in home.cli("ask", "list open tasks").out


def test_the_worker_is_told_of_a_task_that_was_ticked_off(home, server, queued, pair):
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text(note.read_text().replace("[ ]", "[x]"))
    pair(SILENT)
    home.run("ask", "what does Dana owe me?")
    (prompt,) = server.asked("big")
    assert "Open task" not in prompt and f"marked done: {OWED}" in prompt


def test_a_probe_that_the_question_names_is_run_and_offered(home, pair):
    os.utime(home.write("nas.tar", "data"), (time.time() - 5 * 3600,) * 2)
    home.configure(probes=[{"kind": "freshness", "name": "NAS backup", "path": "*.tar", "max_age": "26h"}])
    question = "when did the NAS backup last run?"
    assert "nas.tar is 5 hours old" in texts(home, question)
    assert "nas.tar" not in texts(home, BUDGET)
    pair(answering({"It ran a year ago.": "NAS"}))
    assert "nas.tar is 5 hours old" in home.run("ask", question).json["answer"]


def test_the_run_records_say_when_a_step_ran(home, pair):
    home.run("filter")
    pair(answering({"Just now.": "filter"}))
    assert home.run("ask", "when did the filter last run?").json["answer"].startswith("filter: last started")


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
    pair()
    result = home.cli("ask", BUDGET)
    assert result.code == 1
    assert "Unmounted: does not exist" in result.err
    assert result.out.startswith(BY_FRIDAY)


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
    pair(SILENT)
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


@pytest.mark.parametrize("question", ['budget" OR (NEAR * -', "budget 预算 é\x1b[2J", "words:budget^"])
def test_a_question_is_never_query_syntax(home, question):
    assert "budget" in texts(home, question)


@pytest.mark.parametrize("question", ["", "what is it?", "word " * 200])
def test_an_empty_or_overlong_question_is_bad_usage(home, question):
    assert home.run("ask", question).code == 2
