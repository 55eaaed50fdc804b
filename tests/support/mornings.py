"""Run records and findings as nights leave them, for tests of the brief."""

import datetime as dt
import time

from core.report import Evidence, Finding, Meeting, Report, ReportSource
from core.schedule import steps
from review import queue
from review.queue.admission import admit
from review.reports import store
from tests.support.calendars import calendar

SATURDAY = dt.datetime(2027, 1, 16, 8, 55)


class Mornings:
    def __init__(self, home, clock):
        self.home = home
        self.clock = clock
        self.now = SATURDAY
        self.wait()

    def wait(self, **span):
        self.now += dt.timedelta(**span)
        self.clock.move_to(self.now.timestamp())

    def ran(self, step, status="ok", summary="Done.", notes=(), one_off=False):
        with self.home.open_run() as run:
            now = time.time()
            row = run.db.execute(
                """INSERT INTO runs (step, started, finished, status, summary, one_off)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                (step, now, None if status == "running" else now, status, summary, one_off),
            )
            run.db.executemany(
                "INSERT INTO run_facts (run, name, level, text) VALUES (?, ?, ?, ?)",
                [(row.lastrowid, *note) for note in notes],
            )

    def night(self, without=()):
        """Record a good run of every step."""
        for step in steps.night(self.home.config)[:-1]:
            if step.name not in without:
                self.ran(step.name)

    def next_night(self, without=()):
        self.wait(days=1)
        self.night(without)

    def found(self, *findings, lane="action-items", source=None, **fields):
        source = source or ReportSource(id=1, path=str(self.home.vault / "Meetings" / "Weekly sync.md"))
        with self.home.open_run() as run:
            stored = store.create(run, Report(lane=lane, sources=[source], findings=list(findings), **fields))
            admit(run.db, run.config, stored)
            store.save(run.db, stored)

    def meeting(self, title="Weekly sync", days_ago=1, people=("Dana Reyes", "Omar Haddad")):
        """Return the source of a meeting, as a lane lists it."""
        day = self.now.date() - dt.timedelta(days_ago)
        path = self.home.vault / "Meetings" / f"{day} {title}.md"
        meeting = Meeting(title=title, date=day, people=list(people))
        return ReportSource(id=1, path=str(path), sha256=path.name, meeting=meeting)

    def decided(self, source, *claims, detail="decision", first=900):
        points = [finding(first + n, claim, owner=None, detail=detail) for n, claim in enumerate(claims)]
        self.found(*points, lane="knowledge-distiller", source=source, queued=False)

    def calendar(self, *events):
        self.home.write("work.ics", calendar(*events))
        self.home.configure(calendar={"sources": ["work.ics"]})

    def change(self, number, action, *values):
        """Apply a function of `review.queue` to the item of a finding."""
        with self.home.open_run() as run:
            action(run.db, queue.find(run.db, f"{number:08x}"), *values)

    def probe(self, code, text="text", name="RAID"):
        self.home.configure(probes=[command_probe(name, code, text)])

    def brief(self):
        self.result = self.home.run("brief")
        (report,) = self.result.reports
        return report


def command_probe(name, code, text):
    return {"kind": "command", "name": name, "run": ["sh", "-c", f'printf "%s\\n" "$0"; exit {code}', text]}


def finding(number, claim=None, quote="I'll get the budget to Omar", speaker="Dana", **fields):
    evidence = Evidence(source=1, quote=quote, lines=(41, 41), speaker=speaker)
    fields = {"verdict": "KEEP", "owner": f"Owner{number}", "evidence": [evidence]} | fields
    return Finding(id=f"{number:08x}", claim=claim or f"Owner{number}: Write the budget", **fields)


def fact(report, name):
    return next((each for each in report["facts"] if each["name"] == name), None)
