"""Calls the scorer that comes with the labels: `tools/score.py`, beside the folder of public data."""

import runpy
from collections.abc import Sequence
from typing import Any

from benchmarks.labelled import Document
from benchmarks.settings import Row, Settings
from benchmarks.tables import share

WRONG = ("no task", "vague", "wrong owner", "repeat")
COLUMNS = ["Precision", "Recall", "F1", f"Wrong: {', '.join(WRONG)}"]


def scorer(settings: Settings) -> dict[str, Any]:
    return runpy.run_path(str(settings.dataset("../tools/score.py")))


def score(
    settings: Settings, reports: Sequence[Row], documents: Sequence[Document], kind: str = "tasks"
) -> Row:
    """Return the scorer's counts, and its outcome for each queued item."""
    rule = scorer(settings)
    labels = {document.name: document.labels[kind] for document in documents}
    items = [item for report in reports for item in rule["items_of"](report) if item.source in labels]
    counts, outcomes = rule["score"](items, labels)
    judged = [item._asdict() | {"outcome": outcome} for item, outcome in zip(items, outcomes, strict=True)]
    return {"counts": dict(counts), "items": judged}


def cells(row: Row) -> list[str]:
    right, items, found, must = (row["counts"].get(key, 0) for key in ("right", "items", "found", "must"))
    f1 = 2 / (items / right + must / found) if found else 0
    wrong = ", ".join(str(row["counts"].get(kind, 0)) for kind in WRONG)
    return [share(right, items), share(found, must), f"{f1:.2f}", wrong]
