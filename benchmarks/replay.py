"""The labels' own answers in a strong model's place: how many our code queues, and why it loses the rest."""

import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import labelled, scoring
from benchmarks.home import Home
from benchmarks.labelled import Document
from benchmarks.meter import serving
from benchmarks.replay_models import CONTEXT, Replay
from benchmarks.settings import Broken, Row, Settings
from benchmarks.tables import grouped, share, table
from benchmarks.tasks import home_with, read_and_review
from core.config.models import BUILTIN_JUDGE
from facts.dates import deadline
from facts.readers import read_source
from facts.words import words

STOPPED = {"DROP": "dropped", "REJECT": "rejected", "HELD": "held", "PENDING": "not reviewed"}


def measure(settings: Settings) -> list[Row]:
    rows = []
    rule = scoring.scorer(settings)
    for name, documents in labelled.sets(settings).items():
        root = settings.lasting(f"replay-{name}")
        shutil.rmtree(root, ignore_errors=True)
        paths = [document.copy_to(root / "Meetings") for document in documents]
        with serving(Replay(documents, paths).answer) as server:
            home = home_with(root, "action-items", documents, **_config(server.url, settings))
            if held := read_and_review(home, "action-items")["held"]:
                raise Broken(f"The replay in {root} did not finish: {held[0]}")
        for document, path in zip(documents, paths, strict=True):
            rows += [{"set": name, **row} for row in _fates(rule, home, document, path)]
    return rows


def _config(url: str, settings: Settings) -> dict[str, Row]:
    worker = {"url": url, "name": "worker", "grade": "capable", "context": CONTEXT}
    reviewer = {"url": url, "name": "reviewer"} if settings.scripted_reviewer else {"builtin": BUILTIN_JUDGE}
    return {
        "models": {"worker": worker, "reviewer": reviewer},
        "roles": {"worker": ["worker"], "reviewer": ["reviewer"]},
    }


def _fates(rule: dict[str, Any], home: Home, document: Document, path: Path) -> Iterator[Row]:
    """Yield for each labelled task what became of it. A queue item stands for one task at most."""
    found = [
        (report, finding)
        for report in home.reports()
        for source in report["sources"]
        for finding in report["findings"]
        if Path(source["path"]).name == path.name and finding["evidence"][0]["source"] == source["id"]
    ]

    def outcome(report: Row, finding: Row, label: Row) -> str:
        as_queued = report | {"findings": [finding | {"verdict": "KEEP", "item": "any"}]}
        return str(rule["score"](rule["items_of"](as_queued), {document.name: [label]})[1][0])

    source, taken = read_source(path), set()
    text = " ".join(words(" ".join(line.text for line in source.lines)))
    tasks = document.labels["tasks"]
    for label in tasks:
        # Code may give a task its author's own words, so a finding that is no other label's may be this one.
        own = [each for each in found if each[1]["claim"].endswith(label["task"])]
        reworded = [
            each
            for each in found
            if each[1]["evidence"][0]["lines"][0] in label["lines"]
            and not any(each[1]["claim"].endswith(other["task"]) for other in tasks)
        ]
        fits = [(outcome(report, finding, label), finding) for report, finding in own or reworded]
        fit, finding = max(fits, key=lambda f: (f[0] == "right", f[1]["item"] not in taken), default=("", {}))
        said = label.get("due") or ""
        is_said = said and " ".join(words(said)) in text
        due = deadline(said, source.date, said) if is_said and source.dated else None
        loss, reason = _loss(finding, fit, due and str(due), taken)
        if not loss:
            taken.add(finding["item"])
        place = f"{document.name}:{label['lines'][0]}"
        yield {"place": place, **label, "date": due and str(due), "loss": loss, "reason": reason}


def _loss(finding: Row, fit: str, due: str | None, taken: set[str]) -> tuple[str, str]:
    if not finding:
        return "no finding", "Nothing is recorded."
    if finding["verdict"] != "KEEP":
        return STOPPED[finding["verdict"]], finding["reason"]
    if not finding["item"]:
        return "not queued", finding["not_queued"] or "It is only suggested."
    if finding["item"] in taken:
        return "joined to another task", f"Item {finding['item']}."
    if fit != "right":
        return f"scored as {fit}", f"Queued as: {finding['claim']}"
    if due and finding["due"] != due:
        return "wrong date", f"Due {finding['due']}, not {due}."
    return "", ""


def tables(rows: list[Row]) -> str:
    def queued(some: list[Row]) -> str:
        return share(sum(not row["loss"] for row in some), len(some))

    lines = []
    for some in grouped(rows, lambda row: row["set"]):
        must, dated = ([row for row in some if row[key]] for key in ("must", "date"))
        kinds = Counter(row["loss"] for row in some if row["loss"])
        losses = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
        lines.append([some[0]["set"].capitalize(), queued(some), queued(must), queued(dated), losses])
    header = ["", "Queued with the right owner and date", "Of the must-find", "Of those with a date", "Lost"]
    lost = sorted((row for row in rows if row["loss"]), key=lambda row: row["loss"])
    each = "\n".join(f"- {row['loss']}, {row['place']}, “{row['task']}”: {row['reason']}" for row in lost)
    return f"{table(header, lines)}\n\n{each}".strip()
