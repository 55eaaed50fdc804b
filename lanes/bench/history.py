"""Earlier results, and what has become worse since."""

import sqlite3
import statistics

from core.models.grades import save_grade
from core.state import transaction
from lanes.bench.result import LABELS, Rate, Result, Speed

KEPT = 400
# A fall in a rate that one or two changed answers cannot explain.
FALL, FEWEST_ANSWERS = 0.1, 3
USUAL_OF = 5
# A shorter timing is mostly noise.
TIMED_SECONDS = 1
GRADES = ["demoted", "small", "capable"]


def earlier(db: sqlite3.Connection, model: str) -> list[Result]:
    """Return the results under a configured name, newest first."""
    rows = db.execute("SELECT result FROM bench WHERE model = ? ORDER BY id DESC LIMIT 30", (model,))
    return [Result.model_validate_json(row["result"]) for row in rows]


def save(db: sqlite3.Connection, result: Result) -> None:
    with transaction(db):
        db.execute(
            "INSERT INTO bench (model, result) VALUES (?, ?)", (result.model, result.model_dump_json())
        )
        db.execute(
            """DELETE FROM bench WHERE id IN
               (SELECT id FROM bench WHERE model = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            (result.model, KEPT),
        )
        if result.identity and (result.grade or result.reviews is not None):
            save_grade(
                db, result.identity, worker=result.grade, reviews=result.reviews, threshold=result.threshold
            )


def regressions(now: Result, past: list[Result]) -> list[str]:
    if not now.available:
        return ["it was available at the last bench"] if past and past[0].available else []
    found = []
    grade = next((each.grade for each in past if each.grade), None)
    if grade and now.grade and GRADES.index(now.grade) < GRADES.index(grade):
        found.append(f"its grade fell from {grade} to {now.grade}")
    if now.reviews is False and next((each.reviews for each in past if each.reviews is not None), False):
        found.append("it may no longer review")
    for name, label in LABELS.items():
        before = [getattr(each, name) for each in past if each.suite == now.suite and getattr(each, name)]
        if before and (change := _worse(name, getattr(now, name), before)):
            found.append(f"{label.lower()} {change}")
    last = next((each for each in past if each.available), now)
    changes = [
        f"the {what} changed from {was} to {current}"
        for what, was, current in (
            ("model", last.identity, now.identity),
            ("server", last.server, now.server),
            ("product", last.product, now.product),
            ("suite", last.suite, now.suite),
        )
        if was != current
    ]
    return found + changes if found else []


def _worse(name: str, now: Rate | Speed | None, before: list[Rate | Speed]) -> str:
    if isinstance(now, Speed):
        usual = statistics.median(each.per_second for each in before[:USUAL_OF] if isinstance(each, Speed))
        if now.seconds >= TIMED_SECONDS and now.per_second < usual / 2:
            return f"fell from a usual {usual:,.0f} to {now}"
    # The two halves of the reviewing accuracy would only repeat it.
    elif now and isinstance(was := before[0], Rate) and name not in ("true_kept", "false_rejected"):
        sign = -1 if name.endswith("invention") else 1
        loss = round(sign * (was.rate - now.rate), 3)
        if loss >= FALL and round(loss * now.of) >= FEWEST_ANSWERS:
            return f"{'fell' if sign > 0 else 'rose'} from {was} to {now}"
    return ""
