"""A small worker is asked about the places that structure and the ranker propose."""

import pytest

from lanes.runner import reconcile
from lanes.runner.spec import builtin_spec
from tests.support.models import use_pair
from tests.support.ranking import stating, use_ranker
from tests.support.server import last_message

BUDGET = {"I'll send the budget": "Dana: Send the budget by Friday"}
PROMISE = "Omar: Where are we with the money?\nDana: I'll send the budget by Friday.\n"


def chatter(turns):
    return "".join(f"Omar: Point {n} is about colours.\nMei: Colour {n} suits it.\n" for n in range(turns))


@pytest.fixture
def read(home, server, monkeypatch):
    """Run the lane. The lines in `claims` are ranked high; `answers` are for the questions that reconcile."""

    def run(text, claims, name="2027-01-04 sync.txt", ranks=None, changes=(), answers=None):
        def worker(body):
            for key, answer in (answers or {}).items():
                if body["messages"][0]["content"].startswith(key.instructions):
                    return answer
            return stating(claims)(body)

        use_pair(home, server, monkeypatch, {}, lanes={"action-items": {"sources": ["Meetings"]}})
        home.configure(models=home.settings["models"] | {"big": server.model("big", worker, grade="small")})
        use_ranker(monkeypatch, dict.fromkeys(claims, 0.95) | (ranks or {}), changes)
        home.write(f"Meetings/{name}", text)
        return home.run("lane", "action-items")

    return run


def findings(result):
    assert result.code == 0, result.out
    return result.reports[-1]["findings"]


def lines(finding):
    return [evidence["lines"][0] for evidence in finding["evidence"]]


def change(now, owner="", due=""):
    return {reconcile.CHANGE: {"now": now, "owner": owner, "due": due}}


def broken(request):
    request.send_json({"error": "out of memory"}, 500)


def test_only_a_likely_line_is_asked_about_in_a_window_around_it(read, server):
    result = read(f"Mei: Good morning all.\n{chatter(40)}{PROMISE}{chatter(40)}Mei: Goodbye all.", BUDGET)
    (prompt,) = server.asked("big")
    assert prompt.endswith("The line: Dana: I'll send the budget by Friday.")
    assert "Where are we with the money?" in prompt and "Point 0 " in prompt
    assert "Good morning" not in prompt and "Goodbye" not in prompt
    assert [(each["claim"], each["due"]) for each in findings(result)] == [
        ("Dana: Send the budget", "2027-01-08")
    ]
    assert result.reports[0]["coverage"]["words_skipped"] > 0


def test_a_request_beside_its_likelier_acceptance_is_one_place(read, server):
    read(PROMISE, BUDGET, ranks={"with the money": 0.6})
    assert len(server.asked("big")) == 1


def test_a_second_task_of_one_person_in_one_exchange_is_suggested_and_not_lost(read):
    talk = (
        "Omar: The venue is not booked.\nDana: I will see to that.\n"
        "Omar: And we lack badges.\nDana: Those are mine as well.\n"
    )
    claims = {"see to that": "Dana: Book the venue", "mine as well": "Dana: Order badges"}
    found = findings(read(talk, claims))
    assert sorted((each["claim"], each["tentative"]) for each in found) == [
        ("Dana: Book the venue", False),
        ("Dana: Order badges", True),
    ]


def test_a_less_likely_place_gives_a_tentative_finding(read):
    kind = builtin_spec("action-items").kinds["task"]
    (finding,) = findings(read(PROMISE, BUDGET, ranks=dict.fromkeys(BUDGET, kind.ask_from)))
    assert finding["tentative"]


def test_the_deadline_the_owner_and_the_subject_are_cited_in_four_spans(read, home):
    talk = (
        "Mei: The harbour brochure has outdated photos.\nOmar: That is a pity.\n"
        "Mei: It goes to print on Thursday.\nOmar: I see, I see.\n"
        "Mei: Lukas knows how that works.\nOmar: Then he should take care of it.\n"
    )
    claims = {"take care": "Lukas: Replace the outdated photos in the harbour brochure by Thursday"}
    (finding,) = findings(read(talk, claims))
    assert (lines(finding), finding["due"]) == ([6, 3, 5, 1], "2027-01-07")
    assert findings(home.run("review"))[0]["verdict"] == "KEEP"


@pytest.mark.parametrize(("same", "cited"), [(True, [[2, 23]]), (False, [[2], [23]])])
def test_a_recap_joins_its_task_if_the_worker_says_they_are_the_same(read, same, cited):
    talk = f"{PROMISE}{chatter(10)}Omar: To recap, Dana mails the budget."
    claims = BUDGET | {"To recap": "Dana: Mail the budget"}
    found = findings(read(talk, claims, answers={reconcile.SAME: {"same": same}}))
    assert [lines(finding) for finding in found] == cited


@pytest.mark.parametrize("now", ["done", "called off"])
def test_a_task_that_a_later_line_ends_is_dropped_with_that_quote(read, home, now):
    talk = f"{PROMISE}{chatter(10)}Omar: Forget the budget, Dana, we have it."
    (finding,) = findings(read(talk, BUDGET, changes=["Forget"], answers=change(now)))
    assert (finding["verdict"], lines(finding)) == ("DROP", [2, 23])
    assert f'{now}: "Forget the budget, Dana, we have it."' in finding["reason"]
    home.run("review")
    assert home.run("queue").json["items"] == []


@pytest.mark.parametrize(
    ("later", "answer", "owner", "due"),
    [
        (
            "Dana: Actually the budget comes on Wednesday.",
            ("moved", "", "on Wednesday"),
            "Dana",
            "2027-01-06",
        ),
        ("Mei: Actually I'll take the budget over, Dana.", ("handed on", "I"), "Mei", "2027-01-08"),
        ("Mei: Actually Dana's budget is a nice read.", ("handed on", "I"), "Dana", "2027-01-08"),
        ("Mei: Actually Dana's budget is a nice read.", ("unchanged",), "Dana", "2027-01-08"),
    ],
)
def test_a_later_line_moves_a_task_or_hands_it_on(read, home, later, answer, owner, due):
    talk = PROMISE + chatter(10) + later
    findings(read(talk, BUDGET, ranks={"I'll take": 0.6}, changes=["Actually"], answers=change(*answer)))
    (finding,) = findings(home.run("review"))
    assert (finding["owner"], finding["due"], finding["verdict"]) == (owner, due, "KEEP")


def test_the_next_mail_of_a_thread_calls_a_task_off(read, home):
    mail = (
        "From: {} <a@example.com>\nTo: {} <b@example.com>\nDate: {} Jan 2027 09:00 +0000\nSubject: {}\n\n{}\n"
    )
    home.write(
        "Meetings/a.eml", mail.format("Omar", "Dana", 5, "Re: Money", "Forget the budget, we have it.")
    )
    home.write(
        "Meetings/c.eml", mail.format("Mei", "Dana", 6, "Lunch", "Forget the budget menu at the canteen.")
    )
    first = mail.format("Dana", "Omar", 4, "Money", "I'll send the budget by Friday.")
    (finding,) = findings(read(first, BUDGET, "b.eml", changes=["Forget"], answers=change("called off")))
    assert finding["verdict"] == "DROP"
    assert finding["evidence"][-1]["quote"] == "Forget the budget, we have it."


def test_a_neighbours_deadline_is_not_borrowed(read):
    claims = BUDGET | {"order brackets": "Lukas: Order brackets by Friday"}
    found = findings(read(PROMISE + "Lukas: I will order brackets.", claims))
    assert {each["owner"]: each["due"] for each in found} == {"Dana": "2027-01-08", "Lukas": None}


def test_an_action_list_raises_a_lines_odds_and_a_full_box_needs_no_worker(read, server):
    note = "# Sync\n\n## Actions\n\n- Priya\n  - book the venue\n\n- [ ] Hire a van (@tom) 📅 2027-01-12\n"
    result = read(note, {"venue": "Book the venue"}, "2027-01-04 sync.md", ranks={"venue": 0.2})
    assert [each["claim"] for each in findings(result)] == ["Priya: Book the venue", "@tom: Hire a van"]
    assert len(server.asked("big")) == 1


def test_an_outage_half_way_loses_nothing_and_repeats_nothing(read, home, server):
    claims = BUDGET | {"order brackets": "Lukas: Order brackets"}
    talk = f"{PROMISE}{chatter(40)}Lukas: I will order brackets.\n"
    read("Omar: Hello there.", claims)
    worker = server.script["big"]
    server.script["big"] = lambda body: broken if "brackets" in last_message(body) else worker(body)
    home.write("Meetings/2027-01-04 sync.txt", talk)
    assert home.run("lane", "action-items").code == 75
    server.script["big"] = worker
    assert home.run("lane", "action-items").code == 0
    reports = home.run("review").reports
    assert sorted(each["owner"] for report in reports for each in report["findings"]) == ["Dana", "Lukas"]


def test_an_outage_while_reconciling_queues_no_task_that_was_called_off(read, home):
    talk = f"{PROMISE}{chatter(10)}Omar: Forget the budget, Dana, we have it."
    held = read(talk, BUDGET, changes=["Forget"], answers={reconcile.CHANGE: broken})
    assert (held.code, held.reports[0]["findings"]) == (75, [])
    (finding,) = findings(read(talk, BUDGET, changes=["Forget"], answers=change("called off")))
    assert finding["verdict"] == "DROP"


def test_the_worker_is_told_the_language_of_the_source(read, server):
    talk = (
        "Omar: Wie steht es mit dem Geld für die neue Lampe?\nDana: Ich schicke dir das überarbeitete Budget."
    )
    read(talk, {"Budget": "Dana: Das Budget schicken"})
    assert server.asked("big")[0].endswith("Write in German.")
