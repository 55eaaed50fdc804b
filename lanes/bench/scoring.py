"""Turns answers into rates, and rates into roles. No model takes part."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.models.grades import Grade
from facts.names import EVERYONE
from facts.words import words
from lanes.bench.result import Rate
from lanes.bench.suite import Meeting, Task
from lanes.runner.citing import owner_named
from lanes.runner.statement import Statement

# The filter and the reviewer still stand behind a worker, so it need not be flawless.
FINDS_ENOUGH, INVENTS_TOO_MUCH = 0.75, 0.25
WORDS_ENOUGH = 0.5
# A coin reaches 24 of 32 on about one run in 300.
REVIEWS_WELL, EACH_SIDE = 0.75, 0.6
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
# On so small a suite, a smaller gain from moving the threshold is luck.
WORTH_MOVING = 3


@dataclass
class Listing:
    """The score of a model's lists so far, in a suite of so many tasks."""

    tasks: int
    found: int = 0
    missed: int = 0
    # Items that are no task, give one to the wrong person, or repeat one.
    invented: int = 0
    ruled_out: str = ""

    def add(self, meeting: Meeting, statements: Sequence[Statement] | None) -> None:
        """Score the list of one source. None is an unusable reply."""
        left = list(meeting.tasks)
        if statements is None:
            self.ruled_out = f"it gave no usable list for {meeting.file}"
        for statement in statements or ():
            about = [task for task in meeting.tasks if _is_about(statement, task)]
            if right := [task for task in about if task in left and _has_owner(statement, task)]:
                left.remove(right[0])
                self.found += 1
                continue
            self.invented += 1
            line = statement.source.lines[statement.index]
            if line.number in meeting.never and not about:
                self.ruled_out = f"it made a task of “{line.text.strip()}” in {meeting.file}"
        self.missed += len(left)

    def why_not_capable(self) -> str:
        """Empty while perfect lists of the remaining sources would still earn the grade."""
        at_best = self.tasks - self.missed
        if self.ruled_out:
            return self.ruled_out
        if at_best < FINDS_ENOUGH * self.tasks:
            return "it missed too many tasks"
        if self.invented > INVENTS_TOO_MUCH * (at_best + self.invented):
            return "too many of its items were wrong"
        return ""


def is_worded(task: Task, statements: Sequence[Statement]) -> bool:
    """Whether a reply about the task's place names its owner, and what is to be done or to what."""
    return any(_has_owner(each, task) and _holds(each, task.subject + task.action) for each in statements)


def _is_about(statement: Statement, task: Task) -> bool:
    cited = {statement.source.lines[index].number for index in (statement.index, *statement.others)}
    return not cited.isdisjoint(task.lines) and _holds(statement, task.subject)


def _holds(statement: Statement, parts: list[str]) -> bool:
    return any(part in statement.words.casefold() for part in parts)


def _has_owner(statement: Statement, task: Task) -> bool:
    owner = owner_named(statement.owner, statement.source, statement.index)
    is_several = " and " in owner
    if task.owner == EVERYONE:
        return owner == EVERYONE or is_several
    return task.owner.casefold() in words(owner) and not is_several


def score_reviewing(
    truths: Sequence[bool], scores: Sequence[float | None], *, fit: bool
) -> tuple[float, Rate, Rate]:
    """Return the threshold, and at it the true claims kept and the false ones rejected. None is wrong.

    Without `fit`, the threshold stays at the default.
    """

    def right(threshold: float, side: bool) -> Rate:
        own = [score for true, score in zip(truths, scores, strict=True) if true == side]
        return Rate(count=sum(s is not None and (s >= threshold) == side for s in own), of=len(own))

    totals = {each: right(each, True).count + right(each, False).count for each in THRESHOLDS}
    best = max(THRESHOLDS, key=lambda each: (totals[each], -abs(each - Grade.threshold)))
    threshold = best if fit and totals[best] - totals[Grade.threshold] >= WORTH_MOVING else Grade.threshold
    return threshold, right(threshold, True), right(threshold, False)


def may_review(reviewing: Rate, true_kept: Rate, false_rejected: Rate) -> bool:
    return reviewing.rate >= REVIEWS_WELL and min(true_kept.rate, false_rejected.rate) >= EACH_SIDE
