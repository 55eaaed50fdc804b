"""The gate on the labels' own tasks, and on the same tasks with another owner or another task."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import labelled
from benchmarks.home import Home
from benchmarks.labelled import Document, owner_of
from benchmarks.settings import Row, Settings
from benchmarks.tables import grouped, share, table
from facts.names import EVERYONE
from facts.readers import read_source
from facts.words import content_words
from lanes.runner.citing import MOST_SPANS

OWN, OTHER_OWNER, OTHER_TASK = "Own task", "Swapped owner", "Swapped task"
# Lines between two tasks, so that the reviewer is not shown the other one's evidence too.
APART = 5


def measure(settings: Settings) -> list[Row]:
    rows = []
    for name, documents in labelled.sets(settings).items():
        home = Home(settings.lasting(f"gate-{name}"))
        paths = [document.copy_to(home.root / "Meetings") for document in documents]
        made = [each for at, path in enumerate(paths) for each in findings_of(documents[at], path, at)]
        for alike in grouped(made, lambda each: each[0]):
            kind = alike[0][0]
            report = home.root / f"{kind}.json"
            sources = [{"id": at, "path": str(path)} for at, path in enumerate(paths)]
            findings = [finding for _, finding in alike]
            report.write_text(json.dumps({"lane": "action-items", "sources": sources, "findings": findings}))
            home.run("review", report)
            rows += [
                {"set": name, "kind": kind} | {key: each.get(key) for key in ("claim", "verdict", "reason")}
                for each in json.loads(report.read_bytes())["findings"]
            ]
    return rows


def findings_of(document: Document, path: Path, source: int) -> Iterator[tuple[str, Row]]:
    """Yield each task as it is labelled, and with each swap that its own source has the makings of."""
    chance, tasks, lines = random.Random(document.name), document.labels["tasks"], read_source(path).lines
    said = {line.number: line.text for line in lines if line.text.strip()}
    people = sorted({*map(owner_of, tasks), *(line.speaker for line in lines)} - {"", EVERYONE})
    for label in tasks:
        quoted = [number for number in label["lines"] if number in said][:MOST_SPANS]
        evidence = [{"source": source, "quote": said[at], "lines": [at, at]} for at in quoted]
        owner = owner_of(label)
        yield OWN, _finding(owner, label["task"], evidence)
        accepted = content_words(" ".join(label["owner"]))
        others = [name for name in people if not accepted & content_words(name)]
        # Where nobody or everybody owns a task, no name is plainly wrong.
        if others and owner not in ("", EVERYONE):
            yield OTHER_OWNER, _finding(chance.choice(others), label["task"], evidence)
        if elsewhere := [other for other in tasks if _is_elsewhere(other, label)]:
            yield OTHER_TASK, _finding(owner, chance.choice(elsewhere)["task"], evidence)


def _is_elsewhere(other: Row, label: Row) -> bool:
    same_subject = all(any(word in other["task"].casefold() for word in group) for group in label["about"])
    near = any(abs(one - two) <= APART for one in other["lines"] for two in label["lines"])
    return not (same_subject or near)


def _finding(owner: str, task: str, evidence: Sequence[Row]) -> Row:
    return {"claim": f"{owner}: {task}" if owner else task, "owner": owner or None, "evidence": evidence}


def _heading(row: Row) -> tuple[str, str]:
    return row["set"], row["kind"]


def tables(rows: list[Row]) -> str:
    lines = []
    for alike in grouped(sorted(rows, key=_heading), _heading):
        verdicts = [row["verdict"] for row in alike]
        dropped, rejected = verdicts.count("DROP"), verdicts.count("REJECT")
        shares = share(verdicts.count("KEEP"), len(alike)), share(dropped + rejected, len(alike))
        lines.append([alike[0]["set"].capitalize(), alike[0]["kind"], *shares, dropped, rejected])
    return table(["", "Finding", "Kept", "Stopped", "By the filter", "By the judge"], lines)
