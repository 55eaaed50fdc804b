"""`queue`, `approve`, `done`, `dismiss` and `reopen`."""

import datetime as dt
from pathlib import Path

from core.config.load import load
from core.errors import UsageError
from core.execute import execute
from core.run import Outcome, Run
from core.schedule.steps import Step
from core.state import transaction
from core.text.phrases import count, one_line
from review import queue
from review.queue import checklist
from review.reports.publish import publish

FIELDS = (
    *("id", "claim", "detail", "state", "owner", "due", "flag", "lane", "quote", "path", "lines"),
    *("looks", "snoozed", "priority", "closed", "closed_by"),
)
TITLES: dict[queue.State, str] = {
    "open": "",
    "waiting": "Waiting for `nightlanes approve ID`:",
    "suggested": "Suggested, best first. `nightlanes approve ID` accepts one:",
    "done": "Done:",
    "dismissed": "Dismissed. `nightlanes reopen ID` brings one back:",
}
LISTED: list[queue.State] = ["open", "waiting"]
VERBS = {"approve": "approved", "done": "ticked off", "dismiss": "dismissed", "reopen": "reopened"}


def show(name: str, config_file: Path | None, everything: bool = False) -> Outcome:
    return execute(load(config_file), Step(name, "cli.queue:list_items", one_off=True), everything=everything)


def change(name: str, config_file: Path | None, ids: list[str], before: str | None = None) -> Outcome:
    if not (ids or before):
        raise UsageError(f"Give the ids to {name}, or --before DATE.")
    try:
        day = dt.date.fromisoformat(before) if before else None
    except ValueError:
        raise UsageError(f"--before {before}: write the date as YYYY-MM-DD.") from None
    return execute(load(config_file), Step(name, "cli.queue:change_items", one_off=True), ids=ids, before=day)


def list_items(run: Run, everything: bool = False) -> str:
    _sync(run)
    states = list(TITLES) if everything else LISTED
    groups = {state: _items(run, state) for state in TITLES if state in (*states, "suggested")}
    listed = [item for state in TITLES if state in states for item in groups[state]]
    run.outcome.extra["items"] = [{field: getattr(item, field) for field in FIELDS} for item in listed]
    lines = [_row(item) for item in groups["open"]] or ["Nothing is open."]
    for state, items in groups.items():
        if items and state != "open" and state in states:
            lines += ["", TITLES[state], *map(_row, items)]
    if groups["suggested"] and not everything:
        lines += ["", f"`nightlanes queue --all` also lists {count(len(groups['suggested']), 'suggestion')}."]
    run.outcome.text = "\n".join(lines)
    counts = [f"{len(groups['open'])} open", f"{len(groups['waiting'])} waiting for approval"]
    counts += [f"{len(items)} {state}" for state, items in groups.items() if items and state not in LISTED]
    return ", ".join(counts)


def _items(run: Run, state: queue.State) -> list[queue.Item]:
    return (
        queue.suggestions(run.db, run.config)
        if state == "suggested"
        else queue.items(run.db, run.config, state)
    )


def _row(item: queue.Item) -> str:
    remarks = [
        item.flag if not item.approved else None,
        item.priority and f"{item.priority} priority",
        f"snoozed until {item.snoozed}" if item.is_snoozed else None,
        f"looks {item.looks}" if item.looks and item.state not in queue.CLOSED else None,
    ]
    claim = f"{item.owner}: {item.claim}" if item.owner and item.owner not in item.claim else item.claim
    row = f"{item.id}  {item.due or ''!s:10}  {one_line(claim)}"
    return f"{row} ({', '.join(filter(None, remarks))})" if any(remarks) else row


def change_items(run: Run, ids: list[str], before: dt.date | None) -> str:
    checklist.sync(run)
    named = {item.id: item for item in (queue.find(run.db, item_id) for item_id in ids)}
    unfinished = queue.items(run.db, run.config, "open", "waiting", "suggested") if before else []
    old = [item for item in unfinished if before and item.source_date < before and item.id not in named]
    with transaction(run.db):
        for item in named.values():
            _change(run, item, "command")
        for item in old:
            _change(run, item, "cutoff")
    _sync(run)
    return f"{count(len(named) + len(old), 'item')} {VERBS[run.step.name]}"


def _change(run: Run, item: queue.Item, by: queue.ClosedBy) -> None:
    if run.step.name == "approve":
        queue.approve(run.db, item)
    elif run.step.name == "reopen":
        queue.accept(run.db, item)
        queue.clear_looks(run.db, item)
    else:
        queue.set_state(run.db, item, "done" if run.step.name == "done" else "dismissed", by)


def _sync(run: Run) -> None:
    checklist.sync(run)
    # An accepted suggestion is named in its report.
    if run.db.execute("SELECT 1 FROM reports WHERE stale").fetchone():
        publish(run)
