"""The tasks that reach the queue, and the decisions that reach the brief, with the builtin pair."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import labelled, scoring
from benchmarks.home import NO_HURRY, Home
from benchmarks.labelled import Document
from benchmarks.settings import Row, Settings
from benchmarks.tables import table

# The oldest minutes must be queued like yesterday's.
FIRST_LOOK = "36500d"
# A source that the worker could not answer for is a loss like any other, and is counted as unread.
DONE_OR_HELD = (0, 75)


def home_with(root: Path, lane: str, documents: Sequence[Document], **config: Row) -> Home:
    lanes = {lane: {"sources": ["Meetings"], **NO_HURRY}}
    home = Home(root, lanes=lanes, queue={"first_look": FIRST_LOOK}, **config)
    for document in documents:
        document.copy_to(root / "Meetings")
    return home


def measure(settings: Settings) -> list[Row]:
    return _scored(settings, "tasks", "action-items", lambda report: report)


def decisions(settings: Settings) -> list[Row]:
    return _scored(settings, "decisions", "knowledge-distiller", _briefed_decisions)


def _scored(settings: Settings, kind: str, lane: str, delivered: Callable[[Row], Row]) -> list[Row]:
    """Run a lane over each set, and score what `delivered` leaves of its reports against labels of a kind."""
    rows = []
    for name, documents in labelled.sets(settings).items():
        home = home_with(settings.lasting(f"{kind}-{name}"), lane, documents)
        spent = read_and_review(home, lane)
        reports = [delivered(report) for report in home.reports()]
        rows.append({"set": name, **spent, **scoring.score(settings, reports, documents, kind)})
    return rows


def _briefed_decisions(report: Row) -> Row:
    """The scorer counts kept findings that have an item, so each firm decision is given one."""
    firm = [each for each in report["findings"] if each["detail"] == "decision" and not each["tentative"]]
    return report | {"findings": [each | {"item": each["id"]} for each in firm]}


def read_and_review(home: Home, lane: str) -> Row:
    """Do what is still to be done in this home, and return what all its runs have spent."""
    log, start = home.root / "seconds.txt", time.monotonic()
    try:
        steps = [home.run("lane", lane, codes=DONE_OR_HELD), home.run("review", codes=DONE_OR_HELD)]
    finally:
        with log.open("a") as file:
            print(time.monotonic() - start, file=file)
    with home.state() as db:
        query = """SELECT total(prompt_tokens) FILTER (WHERE step != 'review'),
                          total(output_tokens) FILTER (WHERE step != 'review'), total(seconds) FROM calls"""
        prompt, output, in_models = db.execute(query).fetchone()
    return {
        "home": str(home.root),
        "sources": len(list((home.root / "Meetings").iterdir())),
        "held": [step.printed["summary"] for step in steps if step.printed["status"] != "ok"],
        "seconds": sum(map(float, log.read_text().split())),
        "model_seconds": in_models,
        "prompt_tokens": prompt,
        "output_tokens": output,
        "megabytes": max(step.megabytes for step in steps),
    }


def tables(rows: list[Row]) -> str:
    spent = {
        "seconds": "Seconds",
        "model_seconds": "In models",
        "prompt_tokens": "Prompt tokens",
        "output_tokens": "Output tokens",
        "megabytes": "Peak MB",
    }
    lines = [
        [row["set"].capitalize(), row["sources"], *scoring.cells(row), *(f"{row[key]:,.0f}" for key in spent)]
        for row in rows
    ]
    return "\n\n".join([table(["", "Sources", *scoring.COLUMNS, *spent.values()], lines), *remarks(rows)])


def remarks(rows: list[Row]) -> list[str]:
    held = [f"Not finished, {row['set']}: {summary}" for row in rows for summary in row["held"]]
    return [*held, f"The reports are in {' and '.join(row['home'] for row in rows)}."]
