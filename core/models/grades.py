"""What the bench has decided about a model."""

import sqlite3
from dataclasses import dataclass
from typing import Literal

WorkerGrade = Literal["capable", "small", "demoted"]


@dataclass(frozen=True)
class Grade:
    """The defaults are for an unbenched model: a few lines at a time, and reviews only under canaries."""

    worker: WorkerGrade = "small"
    reviews: bool = True
    # The probability of yes from which a finding is kept.
    threshold: float = 0.7


def grade_of(db: sqlite3.Connection, identity: str) -> Grade:
    row = db.execute(
        "SELECT worker, reviews, threshold FROM grades WHERE identity = ?", (identity,)
    ).fetchone()
    if row is None:
        return Grade()
    return Grade(row["worker"] or Grade.worker, row["reviews"] != 0, row["threshold"] or Grade.threshold)


def save_grade(
    db: sqlite3.Connection,
    identity: str,
    *,
    worker: WorkerGrade | None = None,
    reviews: bool | None = None,
    threshold: float | None = None,
) -> None:
    """Store what was measured, and keep the earlier result for what was not."""
    db.execute(
        """INSERT INTO grades (identity, worker, reviews, threshold)
           VALUES (?, ?, ?, ?) ON CONFLICT (identity) DO UPDATE SET
               worker = coalesce(excluded.worker, worker),
               reviews = coalesce(excluded.reviews, reviews),
               threshold = coalesce(excluded.threshold, threshold)""",
        (identity, worker, reviews, threshold),
    )
