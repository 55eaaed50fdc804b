"""Finds the known task that a statement carries over from another day. If unsure, none."""

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING

from facts.names import same_people
from facts.words import content_words
from lanes.runner import reconcile
from lanes.runner.citing import due_of, said_at
from lanes.runner.job import Job
from lanes.runner.known_tasks import KnownTasks, Task, gist
from lanes.runner.statement import Statement
from review.queue import history
from review.queue.history import Citation
from review.queue.repeats import GIVEN_AGAIN

if TYPE_CHECKING:
    from core.models.model import Model

# Long enough for a monthly meeting. A task that went unmentioned for longer is given anew.
LONGEST_GAP = dt.timedelta(days=45)
# The weighted share of each wording's words that the other must have, for the worker to be asked.
REWORDED = 0.5
# So many words of a line are not repeated by chance.
COPIED_WORDS = 4
MOST_COMPARED = 20


def mark_carried_over(job: Job, worker: "Model", known: KnownTasks, statements: Sequence[Statement]) -> None:
    """Set `carries_on` for the statements of one source. Raises ModelUnavailable."""
    known.catch_up()
    # Two tasks of one meeting are never the same earlier one.
    taken: set[tuple[str, dt.date]] = set()
    for statement in statements:
        if statement.dropped:
            continue
        new = _as_task(statement)
        alike = [
            task for task in known.sharing(new.subject)[:MOST_COMPARED] if _may_carry(job, known, task, new)
        ]
        # The exact words go first, and then the nearest in time.
        alike.sort(key=lambda task: (-_likeness(known, task, new), abs(task.said.date - new.said.date)))
        candidates = {
            task.first_id: task for task in reversed(alike) if (task.first_id, new.said.date) not in taken
        }
        for task in [task for task in alike if candidates.get(task.first_id) is task][: reconcile.MOST_ASKED]:
            if is_same_work(worker, known, task, new):
                statement.carries_on = task.first_id
                taken.add((task.first_id, new.said.date))
                break


def is_same_work(worker: "Model", known: KnownTasks, one: Task, other: Task) -> bool:
    """Whether two tasks name the same work, whoever is to do it and by when. Raises ModelUnavailable."""
    earlier, later = sorted((one, other), key=lambda task: task.said.date)
    first, second = gist(earlier.words, earlier.owner), gist(later.words, later.owner)
    if first == second:
        return True
    if _likeness(known, one, other) < REWORDED or _numbers(first) != _numbers(second):
        return False
    line, later_line = gist(earlier.said.quote, earlier.owner), gist(later.said.quote, later.owner)
    is_copied = len(content_words(earlier.said.quote)) >= COPIED_WORDS and later_line[: len(line)] == line
    if is_copied:
        return True
    # One word changed in its place is a contrast more often than a rewording, and a small model misses it.
    if len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1:
        return False
    return reconcile.mean_the_same(worker, earlier.words, later.words)


def _as_task(statement: Statement) -> Task:
    source, line = statement.source, statement.source.lines[statement.index]
    said = Citation(quote=said_at(source, statement.index), date=source.date_of(line), path=source.path)
    return Task("", "", statement.words, statement.owner, due_of(statement)[0], said, statement.sure)


def _may_carry(job: Job, known: KnownTasks, task: Task, new: Task) -> bool:
    day, item = new.said.date, task.item
    # With two deadlines, it may be this week's report and the next's.
    if task.said.date == day or (task.due and new.due and new.due not in (task.due, item and item.said_due)):
        return False
    owners = (task.owner, item.said_owner if item else None)
    if task.owner and new.owner and not any(same_people(owner, new.owner) for owner in owners):
        return False
    if known.series(task.said.path) != known.series(new.said.path):
        return False
    if item and item.closed and item.state == "done" and day - item.closed > GIVEN_AGAIN:
        return False
    if item and item.closed_by == "expiry":
        return False
    events = history.events(job.run.db, item.id) if item else []
    days = [task.said.date, *(event.day for event in events if event.citation)]
    return any(abs(day - each) <= LONGEST_GAP for each in days)


def _likeness(known: KnownTasks, one: Task, other: Task) -> float:
    shared = sum(map(known.weight, one.subject & other.subject))
    return shared / max(
        sum(map(known.weight, one.subject)), sum(map(known.weight, other.subject)), shared, 1e-9
    )


def _numbers(said: Sequence[str]) -> set[str]:
    return {word for word in said if word.isdecimal()}
