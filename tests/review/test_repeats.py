from unittest.mock import Mock

import pytest

from review.queue import repeats, rereading
from tests.support.admitting import admitted, kept

SAID = "I'll send the budget to finance and book the room."
LINE = (2, SAID)


@pytest.fixture
def meeting(home):
    return home.write("sync.txt", f"Omar: Who takes the budget?\nDana: {SAID}\n")


@pytest.fixture
def joins(home):
    """Whether a task from another meeting joins the item of the first."""

    def run(first, second, day="2027-01-05"):
        one = admitted(home, home.write("one.txt", "one"), kept(first, (1, "first")))
        return one == admitted(home, home.write("two.txt", "two"), kept(second, (1, "second"), day=day))

    return run


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Dana: Turn off the firewall", "Reyes, Dana: turn off the firewall.", True),
        ("Ana and Ben: Book the room", "Ben and Ana: Book the room", True),
        ("Ana and Ben: Book the room", "Ana: Book the room", False),
        ("Dana: Turn off the firewall", "Dana: Turn on the firewall", False),
        ("Dana: Send the contract to Acme", "Dana: Get the contract from Acme", False),
        ("Dana: Copy staging to production", "Dana: Copy production to staging", False),
        ("Dana: Fix the login page", "Dana: Fix the login page tests", False),
        ("Dana: Write the new plan", "Dana: Write the new report", False),
    ],
)
def test_only_the_same_words_for_the_same_people_are_a_repeat(joins, first, second, same):
    assert joins(first, second) == same


def test_a_promise_made_again_months_later_is_new(joins):
    assert not joins("Dana: Book the room", "Dana: Book the room", day="2027-06-04")


@pytest.mark.parametrize(
    ("claim", "spans", "same"),
    [
        ("Dana Reyes: Get the figures over to accounts", [LINE], True),
        ("Ben and Dana: Get the figures over", [(2, "send the budget to finance")], True),
        ("Everyone: Get the figures over", [LINE], True),
        ("Get the figures over", [LINE], True),
        ("Dana: Send finance the budget", [(1, "Who takes the budget?"), LINE], True),
        ("Dana: Print the budget", [(9, "I'll print it too."), LINE], False),
        ("Omar: Get the figures over", [LINE], False),
        ("Dana: Call the bank", [(2, "And I'll call the bank.")], False),
    ],
)
def test_lines_that_are_read_again_join_their_item(home, meeting, claim, spans, same):
    item = admitted(home, meeting, kept("Dana will send the budget to finance.", LINE, owner="Dana"))
    assert (admitted(home, meeting, kept(claim, *spans)) == item) == same


def test_two_tasks_from_one_line_stay_two_and_each_finds_its_own(home, meeting):
    items = admitted(home, meeting, kept("Dana: Send the budget", LINE), kept("Dana: Book the room", LINE))
    assert len(set(items)) == 2
    again = admitted(home, meeting, kept("Dana: Reserve a room", LINE), kept("Dana: Mail the budget", LINE))
    assert again == items[::-1]


def test_a_second_task_does_not_take_the_item_of_one_that_awaits_review(home, meeting):
    (item,) = admitted(home, meeting, kept("Dana: Send the budget", LINE))
    room = kept("Dana: Book the room", LINE)
    admitted(home, meeting, room, kept("Dana: Mail the budget", LINE, verdict="PENDING"))
    assert room.item == room.id != item


def test_a_renamed_file_keeps_its_items(home, meeting):
    item = admitted(home, meeting, kept("Dana: Send the budget", LINE))
    assert admitted(home, meeting.rename(home.root / "new.txt"), kept("Dana: Mail it", LINE)) == item


@pytest.mark.parametrize(("above", "same"), [("Omar: Good morning.", True), (f"Dana: {SAID}", False)])
def test_a_line_that_moved_is_the_same_but_one_said_again_is_not(home, meeting, above, same):
    item = admitted(home, meeting, kept("Dana: Send the budget", LINE), dated=False)
    meeting.write_text(f"Omar: Who takes the budget?\n{above}\nDana: {SAID}\n")
    again = kept("Dana: Mail the figures", (3, SAID), day="2027-03-01")
    assert (admitted(home, meeting, again, dated=False) == item) == same


def test_matching_does_not_compare_every_pair(home, monkeypatch):
    said = [f"I'll order part {number} today." for number in range(1000)]
    log = home.write("log.txt", "\n".join(said))
    spies = [Mock(wraps=rereading._overlap), Mock(wraps=repeats.same_people)]
    monkeypatch.setattr(rereading, "_overlap", spies[0])
    monkeypatch.setattr(repeats, "same_people", spies[1])
    first, second = (
        admitted(home, log, *[kept(f"Dana: {verb} part {span[0]}", span) for span in enumerate(said, 1)])
        for verb in ("Order", "Buy")
    )
    assert first == second
    assert len(set(first)) == 1000
    assert sum(spy.call_count for spy in spies) < 10_000
