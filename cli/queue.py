"""`queue`, `approve`, `done` and `dismiss`."""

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


def show(name: str, config_file: Path | None) -> Outcome:
    return execute(load(config_file), Step(name, "cli.queue:list_items", one_off=True))


def change(name: str, config_file: Path | None, ids: list[str], before: str | None = None) -> Outcome:
    if not (ids or before):
        raise UsageError(f"Give the ids to {name}, or --before DATE.")
    try:
        day = dt.date.fromisoformat(before) if before else None
    except ValueError:
        raise UsageError(f"--before {before}: write the date as YYYY-MM-DD.") from None
    return execute(load(config_file), Step(name, "cli.queue:change_items", one_off=True), ids=ids, before=day)


def list_items(run: Run) -> str:
    checklist.sync(run)
    items = queue.items(run.db, run.config, "open", "waiting")
    fields = ("id", "claim", "detail", "state", "owner", "due", "flag", "lane", "quote", "path", "lines")
    run.outcome.extra["items"] = [{field: getattr(item, field) for field in fields} for item in items]
    listed = [_row(item) for item in items if item.state == "open"]
    waiting = [f"{_row(item)} ({item.flag})" for item in items if item.state == "waiting"]
    lines = listed or ["Nothing is open."]
    if waiting:
        lines += ["", "Waiting for `nightlanes approve ID`:", *waiting]
    run.outcome.text = "\n".join(lines)
    return f"{len(listed)} open, {len(waiting)} waiting for approval"


def _row(item: queue.Item) -> str:
    return f"{item.id}  {item.due or ''!s:10}  {one_line(item.claim)}"


def change_items(run: Run, ids: list[str], before: dt.date | None) -> str:
    checklist.sync(run)
    items = [queue.find(run.db, item_id) for item_id in ids]
    if before:
        items += [
            item for item in queue.items(run.db, run.config, "open", "waiting") if item.source_date < before
        ]
    with transaction(run.db):
        for item in items:
            if run.step.name == "approve":
                queue.approve(run.db, item)
            else:
                queue.set_state(run.db, item, "done" if run.step.name == "done" else "dismissed")
    checklist.sync(run)
    verb = {"approve": "approved", "done": "ticked off", "dismiss": "dismissed"}[run.step.name]
    return f"{count(len(items), 'item')} {verb}"
