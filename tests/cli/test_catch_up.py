"""`night` and `night --catch-up`. The brief is real; the other steps only leave their records."""

from dataclasses import replace

import pytest

from cli import catch_up, running
from core import state
from core.execute import execute
from tests.support.crontab import fake_crontab
from tests.support.mailbox import Mailbox
from tests.support.mornings import Mornings

LANES = {"action-items": {"sources": ["vault"]}, "opportunity-miner": {"sources": ["vault"]}}
NIGHTLY = ["bench", "garden", "lane action-items", "filter", "review", "doctor", "autocommit", "brief"]


@pytest.fixture
def given_steps(monkeypatch):
    given = []

    def run_briefly(config, step, **options):
        given.append(step)
        if step.name == "brief":
            return execute(config, step)
        return execute(config, replace(step, work="builtins:id"))

    monkeypatch.setattr(running, "execute", run_briefly)
    return given


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture
def mornings(home, mailbox, time_machine, monkeypatch, given_steps):
    """Saturday at 09:12, after a whole night."""
    home.configure(lanes=LANES, mail=mailbox.settings())
    fake_crontab(home, monkeypatch)
    mornings = Mornings(home, time_machine)
    mornings.wait(minutes=17)
    home.cli("schedule", "--install")
    home.cli("night")
    mailbox.messages.clear()
    given_steps.clear()
    return mornings


def ran(home, *options):
    return [step["step"] for step in home.run("night", *options).json["steps"]]


def test_with_nothing_missed_it_does_and_says_nothing(home, mornings, given_steps):
    mornings.wait(hours=6)
    result = home.cli("night", "--catch-up")
    assert (result.code, result.out, result.err, given_steps) == (0, "", "", [])


def test_a_slept_night_runs_once_in_order_within_the_budget(home, mailbox, mornings, given_steps):
    mornings.wait(days=1, hours=2)
    assert ran(home, "--catch-up") == NIGHTLY
    assert sum(step.budget for step in given_steps) < catch_up.BUDGET * 1.05
    mornings.wait(minutes=30)
    assert ran(home, "--catch-up") == []
    (message,) = mailbox.messages
    assert "ALL CLEAR" in message["Subject"]


def test_a_week_away_is_one_night_with_its_weekly_lane(home, mornings):
    mornings.wait(days=6)
    assert ran(home, "--catch-up") == [*NIGHTLY[:3], "lane opportunity-miner", *NIGHTLY[3:]]


def test_waking_in_the_night_leaves_the_rest_to_cron(home, mornings):
    mornings.wait(hours=21)
    assert ran(home, "--catch-up") == NIGHTLY[:3]


def test_a_late_lane_is_reviewed_committed_and_told(home, mornings):
    mornings.next_night(without=["lane action-items"])
    mornings.brief()
    assert ran(home, "--catch-up") == ["lane action-items", "filter", "review", "autocommit", "brief"]


def test_a_step_that_failed_is_not_tried_all_day(home, mornings):
    mornings.next_night(without=["garden"])
    mornings.ran("garden", "failed")
    mornings.brief()
    assert ran(home, "--catch-up") == []


@pytest.mark.parametrize("lock", ["night", "review"])
def test_it_stands_back_while_a_step_is_at_work(home, mornings, lock):
    mornings.wait(days=1)
    with state.lock(home.state, lock):
        assert ran(home, "--catch-up") == []


def test_a_brief_that_could_not_be_mailed_is_tried_again(home, mailbox, mornings):
    mornings.wait(days=1)
    mailbox.answer = "451 Try later"
    ran(home, "--catch-up")
    mailbox.answer = "250 OK"
    assert [ran(home, "--catch-up") for _ in range(2)] == [["brief"], []]
    assert len(mailbox.messages) == 1


def test_a_server_that_keeps_refusing_is_left_alone_until_tomorrow(home, mailbox, mornings):
    mornings.wait(days=1)
    mailbox.answer = "554 No"
    assert sum("brief" in ran(home, "--catch-up") for _ in range(6)) == catch_up.DELIVERY_TRIES


def test_a_broken_config_is_mailed_though_the_briefs_time_was_slept_through(home, mailbox, mornings):
    mornings.wait(days=1)
    home.configure(probes=[{"kind": "dsik"}])
    assert [home.cli("night", "--catch-up").code for _ in range(2)] == [0, 2]
    (message,) = mailbox.messages
    assert "ATTENTION: Config" in message["Subject"]


def test_a_damaged_database_is_mailed_once(home, mailbox, mornings):
    mornings.wait(days=1)
    home.write("state/state.db", "not a database" * 100)
    assert ran(home, "--catch-up") == ["brief"]
    assert "ATTENTION: Database" in mailbox.messages[0]["Subject"]


def test_a_night_by_hand_rests_a_weekly_lane_until_its_day(home, mornings):
    assert ran(home) == NIGHTLY
    assert "lane opportunity-miner" in ran(home, "--every-lane")
    mornings.wait(days=1, hours=16)
    assert "lane opportunity-miner" in ran(home)


def test_a_second_night_is_held(home, mornings):
    with state.lock(home.state, "night"):
        assert home.cli("night").code == 75


def test_a_weekly_lane_that_ended_badly_is_tried_again_each_night(home, mornings):
    mornings.ran("lane opportunity-miner", "held")
    assert ran(home, "--catch-up") == []
    mornings.wait(hours=21)
    mornings.night(without=["lane opportunity-miner"])
    assert ran(home, "--catch-up") == ["lane opportunity-miner"]
    assert ran(home, "--catch-up") == []
