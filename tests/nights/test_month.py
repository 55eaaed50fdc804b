"""A month of bad nights. NIGHTS_SEEDS="1 2 3" runs all 30 for each seed; without it, a short run goes."""

import datetime as dt
import os
from contextlib import ExitStack

import pytest

from tests.nights import faults, promises
from tests.nights.household import household

SEEDS = [int(seed) for seed in os.environ.get("NIGHTS_SEEDS", "").split()]
CLOCK_CHANGES = [dt.date(2027, 3, 28), dt.date(2027, 10, 31)]
GOOD = ()
MONTH = [
    faults.kills,
    faults.kills_again_and_again,
    faults.brief_killed,
    faults.disk_fills,
    faults.disk_fills_again_and_again,
    faults.disk_full,
    faults.two_at_once,
    faults.step_overruns,
    faults.model_hangs,
    faults.model_drips,
    faults.model_floods,
    faults.model_loops,
    faults.model_talks_junk,
    faults.model_dies,
    faults.reviewer_approves_all,
    faults.models_turn_remote,
    faults.mail_down,
    faults.git_locked,
    faults.notes_edited,
    faults.vault_unmounted,
    faults.three_nights_asleep,
]
# So that the month has room for them, these share a night with a fault that cannot hide them.
ALONGSIDE = {
    faults.mail_down: (faults.queue_note_stale,),
    faults.git_locked: (faults.queue_note_reformatted,),
    faults.step_overruns: (faults.source_moved,),
    faults.models_turn_remote: (faults.source_folder_empty,),
}


def live_through(house, plan):
    for troubles in plan:
        house.live_a_day()
        with ExitStack() as stack:
            print(house.now.date(), *(fault.__name__ for fault in troubles))
            for fault in troubles:
                stack.enter_context(fault(house))
            # With no database, the brief speaks of nothing else.
            if house.now.date() in CLOCK_CHANGES and faults.disk_full not in troubles:
                house.night.named.append("Daylight saving")
            if not troubles:
                house.cron(until=dt.time(6, 12))
                house.catch_up(6, 12)
            house.cron()
        try:
            promises.after_any_night(house)
            if not troubles:
                promises.after_a_good_night(house)
        except AssertionError:
            for name, result in house.night.results.items():
                print(name, result and (result.code, result.json["summary"]))
            print(house.brief())
            raise


def test_a_short_run(home, server):
    plan = [
        GOOD,
        (faults.kills,),
        (faults.disk_fills, faults.brief_killed),
        (faults.model_talks_junk, faults.step_overruns, faults.git_locked, faults.mail_down),
        (faults.vault_unmounted,),
        (faults.two_at_once, faults.notes_edited),
        (faults.three_nights_asleep,),
        GOOD,
    ]
    with household(home, server) as house:
        live_through(house, plan)


@pytest.mark.parametrize(
    "bad_nights",
    [
        [
            (faults.queue_note_reformatted, faults.queue_note_stale, faults.source_moved),
            (faults.source_folder_empty,),
        ],
        [(faults.database_lost,)],
        [(faults.clock_wrong,)],
        [(faults.three_weeks_asleep,)],
    ],
    ids=["files meddled with", "database lost", "clock wrong", "three weeks asleep"],
)
def test_the_next_good_night_is_whole(home, server, bad_nights):
    with household(home, server) as house:
        live_through(house, [GOOD, *bad_nights, GOOD])


@pytest.mark.parametrize("seed", SEEDS)
def test_thirty_nights(home, server, seed):
    first_day = CLOCK_CHANGES[seed % 2] - dt.timedelta(days=2 + seed % 27)
    with household(home, server, seed, first_day) as house:
        bad = [(fault, *ALONGSIDE.get(fault, ())) for fault in house.random.sample(MONTH, len(MONTH))]
        # Four or five bad nights in a row, then a good one. With the three asleep, that makes 30.
        live_through(house, [*(night for at in range(5) for night in (GOOD, *bad[at::5])), GOOD])
    assert (house.now.date() - first_day).days == 30
