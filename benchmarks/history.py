"""Fills a home with the state that many nights leave: runs, model calls, reports and queue items."""

import random
import time
from dataclasses import replace

import time_machine

from benchmarks.home import Home
from benchmarks.inputs import SPEAKERS, sentence
from core import clock
from core.config.load import load
from core.execute import execute
from core.report import Evidence, Finding, Report, ReportSource
from core.run import Run
from core.schedule import steps
from core.state import transaction
from review.queue import checklist
from review.queue.admission import admit
from review.reports import store
from review.reports.publish import publish

FINDINGS, FIRM, CALLS = 10, 3, 50
# Of every ten queue items, so many are ticked off; the rest pile up.
DONE_IN_TEN = 9


def live_through(home: Home, nights: int) -> None:
    config, now = load(home.root / "nightlanes.yaml"), time.time()
    lane = replace(steps.lane_step(config, "action-items"), work=f"{__name__}:_night")
    for ago in reversed(range(nights)):
        with time_machine.travel(now - ago * 86400 - 600):
            outcome = execute(config, lane)
            assert outcome.status == "ok", outcome.summary
    execute(config, replace(steps.named_step(config, "review"), work=f"{__name__}:_sync"))


def _sync(run: Run) -> str:
    checklist.sync(run)
    return "Done"


def _night(run: Run) -> str:
    chance = random.Random(run.id)
    findings = []
    for number in range(FINDINGS):
        owner, said = chance.choice(SPEAKERS), sentence(chance)
        findings.append(
            Finding(
                id=chance.randbytes(4).hex(),
                claim=f"{owner} will {said.lower()}",
                owner=owner,
                evidence=[Evidence(source=1, quote=said, lines=(number + 1, number + 1), speaker=owner)],
                verdict="KEEP",
                tentative=number >= FIRM,
            )
        )
    source = ReportSource(id=1, path=str(run.config.vault / f"{clock.today()} sync.md"))
    report = Report(lane=run.step.name.removeprefix("lane "), sources=[source], findings=findings)
    with transaction(run.db):
        run.db.execute(
            "UPDATE queue SET state = 'done', closed = ? WHERE state = 'open' AND rowid % 10 < ?",
            (str(clock.today()), DONE_IN_TEN),
        )
        stored = store.create(run, report)
        admit(run.db, run.config, stored)
        store.save(run.db, stored)
        run.db.executemany(
            """INSERT INTO calls (at, run, step, model, identity,
                   requests, prompt_tokens, output_tokens, estimated, seconds, outcome)
               VALUES (?, ?, ?, 'worker', 'worker', 1, 900, 60, 0, 2.5, 'ok')""",
            [(time.time(), run.id, run.step.name)] * CALLS,
        )
        run.db.executemany(
            "INSERT INTO runs (step, started, finished, status) VALUES (?1, ?2, ?2, 'ok')",
            [(step.name, time.time()) for step in steps.night(run.config) if step.name != run.step.name],
        )
    publish(run)
    return "Done"
