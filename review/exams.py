"""A reviewer's answers to the canaries, and its latest pass."""

import sqlite3
import time
from dataclasses import dataclass

from core.clock import DAY
from core.models.model import Model
from core.models.types import HIDDEN, ModelError, ModelUnavailable
from review.canaries import PASS_MARK, PLANTED, Canary

Score = float | ModelError


@dataclass
class Exam:
    right: int = 0
    wrong: int = 0

    @property
    def passed(self) -> bool:
        return self.right >= PASS_MARK

    @property
    def failed(self) -> bool:
        return self.wrong > PLANTED - PASS_MARK

    def mark(self, canary: Canary, score: Score, threshold: float) -> None:
        if isinstance(score, ModelUnavailable):
            return
        if not isinstance(score, ModelError) and (score >= threshold) == canary.true:
            self.right += 1
        else:
            self.wrong += 1

    def __str__(self) -> str:
        return f"got {self.right} of {self.right + self.wrong} planted findings right"


def remember(db: sqlite3.Connection, model: Model, exam: Exam) -> None:
    if exam.failed:
        db.execute("DELETE FROM passed_exams WHERE identity = ?", (model.about.identity,))
    # A server that hides its model may run another by the next question.
    elif exam.passed and HIDDEN not in model.about.marks:
        db.execute(
            """REPLACE INTO passed_exams (identity, threshold, right_answers, wrong_answers, at)
               VALUES (?, ?, ?, ?, ?)""",
            (model.about.identity, model.grade.threshold, exam.right, exam.wrong, time.time()),
        )


def recent_pass(db: sqlite3.Connection, model: Model) -> Exam | None:
    """Return the exam that it passed within a day, at its present threshold."""
    row = db.execute(
        """SELECT right_answers, wrong_answers FROM passed_exams
           WHERE identity = ? AND threshold = ? AND at BETWEEN ? AND ?""",
        (model.about.identity, model.grade.threshold, time.time() - DAY, time.time()),
    ).fetchone()
    return Exam(*row) if row else None
