import pytest

from tests.support.models import pointing_at, use_pair
from tests.support.server import last_message

OPENING = "Omar: Let us go through the list.\nLukas: Fine by me.\nPriya: Ready when you are.\n"


@pytest.fixture
def findings(home, server, monkeypatch):
    """Read one text. The default worker is small, and repeats the draft that code gives it."""

    def read(
        text, name="2027-01-04 sync.txt", worker=lambda body: {"claim": last_message(body)}, grade="small"
    ):
        use_pair(home, server, monkeypatch, {}, lanes={"action-items": {"sources": ["Meetings"]}})
        home.configure(models={"big": server.model("big", worker, grade=grade)}, roles={})
        home.write(f"Meetings/{name}", text)
        return home.run("lane", "action-items").reports[0]["findings"]

    return read


@pytest.mark.parametrize(
    ("talk", "claim", "owner", "due"),
    [
        (
            "Dana: Um, I'll, uh, just send the the budget to Omar by Friday, so that he can check it.",
            "Dana will send the budget to Omar by Friday.",
            "Dana",
            "2027-01-08",
        ),
        (
            "Omar: Lukas, can you send me the bracket drawings tomorrow?\nLukas: Sure.",
            "Lukas is to send Omar the bracket drawings.",
            "Lukas",
            "2027-01-05",
        ),
        (
            "Omar: Could you update the price list by Wednesday?\nPriya: Will do.",
            "Priya is to update the price list by Wednesday.",
            "Priya",
            "2027-01-06",
        ),
        ("Priya: I need to send Omar the manual.", "Priya has to send Omar the manual.", "Priya", None),
        ("Priya: What I'll do is send Omar the manual.", "Priya will send Omar the manual.", "Priya", None),
        (
            "Omar: Priya, please send me the manual when you can.",
            "Priya is to send Omar the manual.",
            "Priya",
            None,
        ),
        ("Omar: Priya will write the manual.", "Priya will write the manual.", "Priya", None),
        (
            "Lukas: I'll delete the drafts from the shared drive on Thursday.",
            "Lukas will delete the drafts from the shared drive on Thursday.",
            "Lukas",
            "2027-01-07",
        ),
    ],
)
def test_who_what_and_by_when(findings, talk, claim, owner, due):
    found = [
        (each["claim"], each["owner"], each["due"], each["tentative"]) for each in findings(OPENING + talk)
    ]
    assert found == [(claim, owner, due, False)]


@pytest.mark.parametrize(
    "talk",
    [
        "Dana: I already sent the budget to Omar last week.",
        "Omar: Priya, could you book the trade fair stand?\nPriya: No, I can't take that on.",
        "Dana: I won't send the budget this week.",
        "Lukas: I'll believe that when I see it.",
        "Dana: Someday we should just move the company to Lisbon.",
        "Omar: I'll just share my screen.",
        "Lukas: I'll send the drawings to the factory on Friday. Actually no, never mind, they have them.",
    ],
)
def test_remarks_refusals_and_finished_work_are_not_queued(findings, talk):
    assert [each for each in findings(OPENING + talk) if not each["tentative"]] == []


def test_a_task_with_no_owner_is_tentative(findings):
    (finding,) = findings(OPENING + "Omar: Someone needs to renew the domain by Friday.")
    assert (finding["owner"], finding["tentative"]) == (None, True)


def test_a_task_that_leaves_out_its_subject_is_tentative(findings):
    (finding,) = findings(OPENING + "Dana: I'll send a mail to Ruth and ask her.")
    assert (finding["owner"], finding["tentative"]) == ("Dana", True)


def test_no_owner_and_no_object_is_no_finding(findings):
    worker = pointing_at({"that": "Someone will think about that."})
    assert findings(OPENING + "Omar: Someone should think about that.", worker=worker, grade="capable") == []


def test_a_notes_list_gives_its_open_items(findings):
    note = (
        "# Sync\n\n## Action items\n\n- [ ] Dana: file the test report by Tuesday\n"
        "- [x] Omar: ship the samples\n- TODO Ruth: new rota by Friday\n"
    )
    assert {each["claim"]: each["evidence"][0]["lines"] for each in findings(note, "sync.md")} == {
        "Dana will file the test report by Tuesday.": [5, 5],
        "Ruth will handle new rota by Friday.": [7, 7],
    }


def test_a_request_in_a_mail_is_the_addressees(findings):
    mail = (
        "From: Ines <ines@example.com>\nTo: Omar <omar@example.org>\nDate: Mon, 4 Jan 2027 09:00:00 +0000\n"
        "Subject: Prices\n\nCould you send me the price list by Thursday?\n\n"
        "On 3 Jan 2027, Omar wrote:\n> I will drop off the display by Friday.\n"
    )
    (finding,) = findings(mail, "prices.eml")
    assert finding["claim"] == "Omar is asked to send Ines the price list by Thursday."
    assert finding["evidence"][0]["quote"] == "Could you send me the price list by Thursday?"


@pytest.mark.parametrize(
    "wording", ["I will send the budget.", "Dana will burn the budget.", "Dana will.", ""]
)
def test_a_small_workers_wording_is_used_only_if_it_is_true_to_the_line(findings, wording):
    found = findings(OPENING + "Dana: I'll send the budget to Omar.", worker={"claim": wording})
    assert [each["claim"] for each in found] == ["Dana will send the budget to Omar."]


def test_a_capable_worker_cannot_overrule_a_refusal(findings):
    talk = OPENING + "Omar: Priya, could you book the stand?\nPriya: No, sorry."
    assert findings(talk, worker=pointing_at({"stand": "Priya will book the stand."}), grade="capable") == []
