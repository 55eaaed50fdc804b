"""What the next meeting's minutes make of the tasks that the last one's queued, with the builtin pair."""

import json

from benchmarks import labelled, scoring, tasks
from benchmarks.labelled import Document
from benchmarks.settings import Broken, Row, Settings
from benchmarks.tables import share, table, targets

LANE = "action-items"
TARGET = 0.6
STATES = ("done", "dropped", "open")
OUTCOMES = ("not queued", "closed", "looks done", "looks dropped", "open")


def measure(settings: Settings) -> list[Row]:
    if not settings.held_out:
        raise Broken("Only the test set has labelled pairs. Leave out --tuning and --size smoke.")
    folder = settings.dataset("tasks") / "written"
    documents = {document.name: document for document in labelled.load(folder)}
    pairs = [
        (documents[entry["follows"]], documents[entry["name"]])
        for entry in json.loads((folder / "manifest.json").read_bytes())
        if entry.get("follows")
    ]
    return [_pair(settings, *pair) for pair in pairs[: settings.first]]


def _pair(settings: Settings, earlier: Document, later: Document) -> Row:
    """Read the two on successive nights."""
    home = tasks.home_with(settings.lasting(f"follow-{later.name}"), LANE, [earlier])
    tasks.read_and_review(home, LANE)
    later.copy_to(home.root / "Meetings")
    spent = tasks.read_and_review(home, LANE)
    with home.state() as db:
        items = {row["id"]: dict(row) for row in db.execute("SELECT id, claim, state, looks FROM queue")}
    queued = _items_by_label(settings, home.reports(), earlier)
    updates = []
    for update in later.labels["updates"]:
        item = items.get(queued.get(update["task"], ""))
        updates.append({"label": update["state"], "outcome": _outcome(item), "item": item})
    return {"set": later.name, **spent, "updates": updates}


def _items_by_label(settings: Settings, reports: list[Row], document: Document) -> dict[int, str]:
    """Pair items with labels one to one, by the scorer's rule for a right item."""
    rule = scoring.scorer(settings)
    found: dict[int, str] = {}
    for report in reports:
        for finding in report["findings"]:
            for item in rule["items_of"](report | {"findings": [finding]}):
                if item.source != document.name or finding["item"] in found.values():
                    continue
                for at, label in enumerate(document.labels["tasks"]):
                    if at not in found and rule["score"]([item], {item.source: [label]})[1] == ["right"]:
                        found[at] = finding["item"]
                        break
    return found


def _outcome(item: Row | None) -> str:
    if item is None:
        return "not queued"
    if item["state"] in ("done", "dismissed"):
        return "closed"
    return f"looks {item['looks']}" if item["looks"] else "open"


def tables(rows: list[Row]) -> str:
    updates = [update for row in rows for update in row["updates"]]

    def counted(label: str, *outcomes: str) -> int:
        return sum(each["label"] == label and each["outcome"] in outcomes for each in updates)

    lines = [[label.capitalize(), *(counted(label, outcome) for outcome in OUTCOMES)] for label in STATES]
    seen, finished = counted("done", "closed", "looks done"), counted("done", *OUTCOMES[1:])
    lost = counted("open", "closed")
    goals = [
        (
            f"{TARGET:.0%} of the queued and finished tasks closed or `looks: done`",
            share(seen, finished),
            seen >= TARGET * finished > 0,
        ),
        ("No task that is still open closed", str(lost), not lost),
    ]
    header = ["Labelled", *(outcome.capitalize() for outcome in OUTCOMES)]
    return "\n\n".join([table(header, lines), targets(goals), *tasks.remarks(rows)])
